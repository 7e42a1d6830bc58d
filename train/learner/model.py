"""Making a MaskablePPO model, and exporting its policy as plain arrays."""

from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from runnerup.agents.policies.network import FLAT, Layer, Network
from runnerup.base import checks
from runnerup.envs.core.game import Game
from runnerup.train.config import Config
from runnerup.train.placement_policy import PlacementPolicy
from runnerup.train.sb3.vec_env import make_vec_env

_STOCK_ENVS, _STOCK_STEPS = 512, 40
_LONGEST_CAUSE = 300


def new_model(game: Game, config: Config) -> MaskablePPO:
    """A stock model, whose own `learn` would go on against random players."""
    network: dict[str, Any] = {"net_arch": [*config.hidden_layers], "activation_fn": torch.nn.ReLU}
    if config.policy != FLAT:
        network |= {"game_name": game.name, "game_options": game.options}
    model = MaskablePPO(
        "MlpPolicy" if config.policy == FLAT else PlacementPolicy,
        make_vec_env(game.name, _STOCK_ENVS, seed=config.seed, skip_forced=True, **game.options),
        policy_kwargs=network,
        n_steps=_STOCK_STEPS,
        batch_size=config.batch_size,
        n_epochs=config.n_epochs,
        learning_rate=config.learning_rate,
        ent_coef=config.ent_coef,
        vf_coef=config.vf_coef,
        clip_range=config.clip_range,
        gae_lambda=config.gae_lambda,
        gamma=config.gamma,
        device=checked_device(config.device),
    )
    model.set_logger(Logger(None, []))  # The default one leaves a folder in the system's temp.
    return model


def checked_device(device: str) -> str:
    """SB3 would quietly fall back to the CPU, and the manifest would then be wrong."""
    if device != "auto":
        try:
            torch.zeros(1, device=device).cpu()
        except (RuntimeError, AssertionError, ImportError, UnicodeError) as error:
            cause = checks.shortened(str(error).splitlines()[0], _LONGEST_CAUSE)
            raise ValueError(f"the device {checks.shown(device)} can't be used: {cause}") from None
    return device


def export_network(model: MaskablePPO, config: Config) -> Network:
    policy = model.policy
    if isinstance(policy, PlacementPolicy):
        modules = [*policy.scorer]
    else:
        modules = [*policy.mlp_extractor.policy_net, policy.action_net]
    layers = [
        Layer(module.weight.numpy(force=True).T.copy(), module.bias.numpy(force=True).copy())
        for module in modules
        if isinstance(module, torch.nn.Linear)
    ]
    return Network(config.policy, layers)
