"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import GENERAL_RECIPE, Baselines
from runnerup.agents.games.pod_racing.features import PLAYS
from runnerup.agents.games.pod_racing.heuristic import HEURISTIC
from runnerup.agents.games.pod_racing.styles import STYLES
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.shipped import SHIPPED

_BASIC = {
    "hidden_layers": [128, 128],
    "games_per_rollout": 1024,
    "batch_size": 1024,
    "n_epochs": 2,
    "learning_rate": 0.001,
    "ent_coef": 0.005,
    "gae_lambda": 0.8,
}
_QUICK = {
    "policy": "plays",
    "hidden_layers": [48, 32],
    "games_per_rollout": 256,
    "batch_size": 2048,
    "n_epochs": 1,
    "optimizer": "soap",
    "learning_rate": 0.006,
    "warmup_rollouts": 3,
    "ent_coef": 0.08,
    "ent_decay": 0.25,
    "vf_coef": 1.0,
    "gae_lambda": 0.7,
}

BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"plays": PLAYS},
    recipes={"basic": _BASIC, "quick": _QUICK, "general": GENERAL_RECIPE | {"learning_rate": 0.01}},
    default_recipe="quick",
    weights=SHIPPED,
    search=SearchSettings(rollouts=240, candidates=4, temperature=0.005, horizon=3),
    styles=STYLES,
)
