"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import GENERAL_RECIPE, Baselines
from runnerup.agents.games.first_to_reverse import solver
from runnerup.agents.games.first_to_reverse.features import OUTCOMES
from runnerup.agents.games.first_to_reverse.heuristic import HEURISTIC
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.shipped import SHIPPED

_BASIC = {
    "hidden_layers": [128, 128],
    "games_per_rollout": 2048,
    "batch_size": 1024,
    "n_epochs": 2,
    "learning_rate": 0.001,
    "ent_coef": 0.003,
    "gae_lambda": 0.7,
}
_QUICK = {
    "policy": "outcomes",
    "hidden_layers": [48, 32],
    "games_per_rollout": 512,
    "batch_size": 4096,
    "n_epochs": 1,
    "optimizer": "soap",
    "learning_rate": 0.005,
    "warmup_rollouts": 3,
    "ent_coef": 0.05,
    "ent_decay": 0.1,
    "vf_coef": 1.0,
    "gae_lambda": 0.3,
}
_GENERAL = GENERAL_RECIPE | {
    "batch_size": 4096,
    "learning_rate": 0.005,
    "ent_coef": 0.05,
    "ent_decay": 0.1,
    "vf_coef": 1.0,
    "gae_lambda": 0.3,
}

BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"outcomes": OUTCOMES},
    solver=solver,
    recipes={"basic": _BASIC, "quick": _QUICK, "general": _GENERAL},
    default_recipe="quick",
    weights=SHIPPED,
    search=SearchSettings(rollouts=256, candidates=2, temperature=0.005),
)
