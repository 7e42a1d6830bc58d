"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from typing import Any

from runnerup.agents.baselines import GENERAL_RECIPE, Baselines
from runnerup.agents.games.why_first import solver
from runnerup.agents.games.why_first.features import FIGURES
from runnerup.agents.games.why_first.heuristic import HEURISTIC
from runnerup.agents.games.why_first.one_hot import ONE_HOT
from runnerup.agents.games.why_first.styles import STYLES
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
_GENERAL = GENERAL_RECIPE | {
    "hidden_layers": [64, 48],
    "learning_rate": 0.005,
    "ent_coef": 0.1,
    "vf_coef": 5.0,
    "gae_lambda": 0.7,
}
# For the presets. These three differ only in their regularisation.
_LOW_ENTROPY = _QUICK | {
    "steps": 3_000_000,
    "opponents": "self",
    "policy": "flat",
    "hidden_layers": [64, 64],
    "games_per_rollout": 1024,
    "learning_rate": 0.003,
    "gae_lambda": 0.6,
    "ent_coef": 0.01,
    "ent_decay": 1.0,
}
_ANNEALED = _LOW_ENTROPY | {"ent_coef": 0.5, "ent_decay": 0.3}
_MAGNET = _LOW_ENTROPY | {
    "ent_coef": 0.2,
    "ent_decay": 0.2,
    "magnet_coef": 1.0,
    "magnet_rate": 0.02,
}
# With a hundred thousand information states, what limits a run is its number of samples.
_LONG = _ANNEALED | {
    "steps": 16_000_000,
    "policy": "one_hot",
    "hidden_layers": [96, 64],
    "games_per_rollout": 2048,
    "batch_size": 4096,
    "ent_coef": 0.2,
    "ent_decay": 0.35,
}


def _defaults(game: Game) -> dict[str, Any]:
    if (preset := game.options.get("preset")) is None:
        return {}
    recipe = "magnet" if preset.startswith("tiny") else "annealed_long"
    return {"recipe": recipe, "nash_conv": True}


BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"figures": FIGURES, "one_hot": ONE_HOT},
    recipes={
        "basic": _BASIC,
        "quick": _QUICK,
        "general": _GENERAL,
        "low_entropy": _LOW_ENTROPY,
        "annealed": _ANNEALED,
        "magnet": _MAGNET,
        "annealed_long": _LONG,
    },
    default_recipe="quick",
    defaults=_defaults,
    weights=SHIPPED,
    styles=STYLES,
    solver=solver,
)
