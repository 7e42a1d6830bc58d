"""Making a run's MaskablePPO model."""

import warnings
from typing import Any

import torch
from sb3_contrib import MaskablePPO

from runnerup.base import checks
from runnerup.base.importing import imported, with_classes_imported
from runnerup.train.learner.magnet import MagnetPPO
from runnerup.train.learner.optimizers import with_optimizer
from runnerup.train.policies.architecture import Architecture
from runnerup.train.sb3.vec_env import make_vec_env
from runnerup.train.settings import Settings

_STOCK_ENVS, _STOCK_STEPS = 512, 40
_LONGEST_CAUSE = 300
_FROM_THE_SETTINGS = [
    *("batch_size", "n_epochs", "learning_rate", "ent_coef"),
    *("vf_coef", "clip_range", "gae_lambda", "gamma", "max_grad_norm"),
]
_NEVER_USED = ["policy", "env", "seed", "rollout_buffer_class", "rollout_buffer_kwargs"]


def new_model(architecture: Architecture, settings: Settings) -> MaskablePPO:
    """Our trainer fills its rollout buffer. Its environment is for whoever calls its `learn`."""
    game, algorithm = architecture.game, _algorithm_of(settings)
    policy_class, policy_kwargs = architecture.for_sb3()
    keywords: dict[str, Any] = {name: getattr(settings, name) for name in _FROM_THE_SETTINGS} | {
        "policy_kwargs": with_optimizer(policy_kwargs, settings.optimizer),
        "n_steps": _STOCK_STEPS,
        "device": checked_device(settings.device),
    }
    if clash := settings.algorithm_kwargs.keys() & {*keywords, *_NEVER_USED}:
        raise ValueError(f"algorithm_kwargs can't hold {min(clash)}, which the trainer decides")
    env = make_vec_env(game.id, _STOCK_ENVS, seed=settings.seed, skip_forced=True, **game.options)
    keywords |= with_classes_imported(settings.algorithm_kwargs)
    if settings.magnet_coef:
        keywords |= settings.model_dump(include={"magnet_coef", "magnet_rate"})
    try:
        return algorithm(policy_class, env, **keywords)
    except (TypeError, AssertionError) as error:
        cause = checks.shortened(str(error), _LONGEST_CAUSE)
        if "multiple values for keyword argument 'optimizer" in cause:
            cause += ". A policy that chooses its own optimizer needs the setting optimizer=adam"
        raise ValueError(
            f"{algorithm.__name__} can't be made with its keywords: {cause}"
        ) from error


def _algorithm_of(settings: Settings) -> type[MaskablePPO]:
    if not settings.algorithm:
        return MagnetPPO if settings.magnet_coef else MaskablePPO
    algorithm = imported("algorithm", settings.algorithm)
    if not (isinstance(algorithm, type) and issubclass(algorithm, MaskablePPO)):
        raise ValueError(f"the algorithm {settings.algorithm} must be a subclass of MaskablePPO")
    for name in ("learn", "collect_rollouts"):
        if getattr(algorithm, name) is not getattr(MaskablePPO, name):
            warnings.warn(
                f"{settings.algorithm} overrides {name}, but this trainer calls only its train",
                stacklevel=2,
            )
    return algorithm


def checked_device(device: str) -> str:
    """SB3 would quietly fall back to the CPU, and the manifest would then be wrong."""
    if device != "auto":
        try:
            torch.zeros(1, device=device).cpu()
        except (RuntimeError, AssertionError, ImportError, UnicodeError) as error:
            cause = checks.shortened(str(error).splitlines()[0], _LONGEST_CAUSE)
            raise ValueError(f"the device {checks.shown(device)} can't be used: {cause}") from None
    return device
