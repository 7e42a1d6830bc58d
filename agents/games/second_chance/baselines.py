"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import GENERAL_RECIPE, Baselines, Recipe
from runnerup.agents.games.second_chance.coverage import COVERAGE
from runnerup.agents.games.second_chance.features import PLACEMENTS
from runnerup.agents.games.second_chance.heuristic import HEURISTIC
from runnerup.agents.games.second_chance.lookahead import LOOKAHEAD
from runnerup.agents.games.second_chance.styles import STYLES
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.shipped import SHIPPED
from runnerup.envs.core.game import Game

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
_GENERAL = GENERAL_RECIPE | {"hidden_layers": [32, 24], "games_per_rollout": 48, "ent_decay": 0.1}
_ALONE = {
    "reward_scale": 0.2,
    "learning_rate": 0.01,
    "ent_coef": 0.015,
    "vf_coef": 1.0,
    "gae_lambda": 0.7,
}
# Only the win is rewarded, so the critic must tell far more of what a placement is worth.
_WITH_RIVALS = {
    "batch_size": 512,
    "learning_rate": 0.015,
    "ent_coef": 0.03,
    "vf_coef": 4.0,
    "gae_lambda": 0.3,
}


def _general(game: Game) -> Recipe:
    return _GENERAL | (_ALONE if game.num_players == 1 else _WITH_RIVALS)


def _search(game: Game) -> SearchSettings:
    """Alone, a return counts squares, and a rollout is cheaper."""
    if game.num_players == 1:
        return SearchSettings(rollouts=256, candidates=4, temperature=0.01, horizon=3)
    return SearchSettings(rollouts=128, candidates=4, temperature=0.005, horizon=2)


BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"placements": PLACEMENTS, "lookahead": LOOKAHEAD, "coverage": COVERAGE},
    recipes={"basic": _BASIC, "quick": _QUICK, "general": _general},
    default_recipe="quick",
    weights=SHIPPED,
    search=_search,
    styles=STYLES,
)
