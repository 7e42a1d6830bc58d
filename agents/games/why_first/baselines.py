"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from typing import Any

from runnerup.agents.baselines import Baselines
from runnerup.agents.games.why_first import solver
from runnerup.agents.games.why_first.features import FIGURES
from runnerup.agents.games.why_first.heuristic import HEURISTIC
from runnerup.agents.games.why_first.one_hot import ONE_HOT
from runnerup.agents.policies.weights_file import SHIPPED
from runnerup.envs.core.game import Game

# Stable-Baselines3's defaults are still at chance after a minute of this game.
_BASIC = {
    "hidden_layers": [128, 128],
    "games_per_rollout": 1024,
    "batch_size": 2048,
    "n_epochs": 2,
    "learning_rate": 0.002,
    "ent_coef": 0.01,
    "gae_lambda": 0.8,
}
_QUICK = {
    "policy": "figures",
    "hidden_layers": [48, 32],
    "games_per_rollout": 256,
    "batch_size": 2048,
    "n_epochs": 1,
    "optimizer": "soap",
    "learning_rate": 0.008,
    "warmup_rollouts": 3,
    "ent_coef": 0.1,
    "ent_decay": 0.25,
    "vf_coef": 1.0,
    "gae_lambda": 0.5,
}
_NASH = _QUICK | {
    "policy": "flat",
    "hidden_layers": [64, 64],
    "games_per_rollout": 1024,
    "learning_rate": 0.003,
    "ent_coef": 0.4,
    "ent_decay": 0.25,
    "gae_lambda": 0.9,
}


def _defaults(game: Game) -> dict[str, Any]:
    """A deterministic policy is exploitable in every preset."""
    return (
        {"recipe": "nash", "greedy": False, "nash_conv": True} if "preset" in game.options else {}
    )


BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"figures": FIGURES, "one_hot": ONE_HOT},
    recipes={"basic": _BASIC, "quick": _QUICK, "nash": _NASH},
    default_recipe="quick",
    defaults=_defaults,
    weights=SHIPPED,
    solver=solver,
)
