"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import Baselines
from runnerup.agents.games.why_first.features import FIGURES
from runnerup.agents.games.why_first.heuristic import HEURISTIC
from runnerup.agents.policies.weights_file import SHIPPED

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

BASELINES = Baselines(
    heuristic=HEURISTIC, features={"figures": FIGURES}, recipes={"basic": _BASIC}, weights=SHIPPED
)
