"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import Baselines
from runnerup.agents.games.second_chance.features import PLACEMENTS
from runnerup.agents.games.second_chance.heuristic import HEURISTIC
from runnerup.agents.games.second_chance.lookahead import LOOKAHEAD
from runnerup.agents.games.second_chance.styles import STYLES
from runnerup.agents.policies.weights_file import SHIPPED

# A flat layer of 1,297 actions is slow, and learns little.
_BASIC = {
    "policy": "placements",
    "hidden_layers": [64, 64],
    "games_per_rollout": 256,
    "batch_size": 1024,
    "n_epochs": 2,
    "learning_rate": 0.002,
    "ent_coef": 0.003,
    "gae_lambda": 0.7,
}
_QUICK = {
    "policy": "lookahead",
    "hidden_layers": [48, 32],
    "games_per_rollout": 96,
    "batch_size": 1024,
    "n_epochs": 1,
    "optimizer": "soap",
    "learning_rate": 0.006,
    "warmup_rollouts": 3,
    "ent_coef": 0.03,
    "ent_decay": 0.1,
    "vf_coef": 1.0,
    "gae_lambda": 0.3,
}

BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"placements": PLACEMENTS, "lookahead": LOOKAHEAD},
    recipes={"basic": _BASIC, "quick": _QUICK},
    default_recipe="quick",
    weights=SHIPPED,
    styles=STYLES,
)
