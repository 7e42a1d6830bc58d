"""Making a run's MaskablePPO model."""

import warnings
from typing import Any

from sb3_contrib import MaskablePPO

from runnerup.agents.naming.catalogue import built_in
from runnerup.base import checks
from runnerup.base.importing import imported, with_classes_imported
from runnerup.envs.core.game import Game
from runnerup.train.learners.ppo.magnet import MagnetPPO
from runnerup.train.learners.ppo.optimizers import with_optimizer
from runnerup.train.learners.ppo.policies import policy_for
from runnerup.train.learners.ppo.settings import PPOSettings
from runnerup.train.sb3.vec_env import make_vec_env

_STOCK_ENVS, _STOCK_STEPS = 512, 40
_LONGEST_CAUSE = 300
_FROM_THE_SETTINGS = [
    *("batch_size", "n_epochs", "learning_rate", "ent_coef"),
    *("vf_coef", "clip_range", "gae_lambda", "gamma", "max_grad_norm"),
]
_NEVER_USED = ["policy", "env", "seed", "rollout_buffer_class", "rollout_buffer_kwargs"]


def new_model(game: Game, settings: PPOSettings) -> MaskablePPO:
    """Our trainer fills its rollout buffer. Its environment is for whoever calls its `learn`."""
    algorithm = _algorithm_of(settings)
    policy_class, policy_kwargs = policy_for(game, settings)
    keywords: dict[str, Any] = {name: getattr(settings, name) for name in _FROM_THE_SETTINGS} | {
        "policy_kwargs": with_optimizer(policy_kwargs, settings.optimizer),
        "n_steps": _STOCK_STEPS,
        "device": settings.device,
    }
    if clash := settings.algorithm_kwargs.keys() & {*keywords, *_NEVER_USED}:
        raise ValueError(f"algorithm_kwargs can't hold {min(clash)}, which the trainer decides")
    env = make_vec_env(
        game.id,
        _STOCK_ENVS,
        opponents=built_in("random"),
        seed=settings.seed,
        skip_forced=True,
        **game.options,
    )
    keywords |= with_classes_imported(settings.algorithm_kwargs)
    if settings.magnet_coef:
        keywords |= settings.model_dump(include={"magnet_coef", "magnet_rate"})
    try:
        model = algorithm(policy_class, env, **keywords)
    except (TypeError, AssertionError) as error:
        cause = checks.shortened(str(error), _LONGEST_CAUSE)
        if "multiple values for keyword argument 'optimizer" in cause:
            cause += ". A policy that chooses its own optimizer needs the setting optimizer=adam"
        raise ValueError(
            f"{algorithm.__name__} can't be made with its keywords: {cause}"
        ) from error
    if hasattr(algorithm, "lr_schedule"):  # Stable-Baselines3's attribute would hide that method.
        del model.lr_schedule
    return model


def _algorithm_of(settings: PPOSettings) -> type[MaskablePPO]:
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
