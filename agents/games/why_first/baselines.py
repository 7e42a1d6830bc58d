"""What the game offers to agents and to training. Runs cite a recipe, so none ever changes."""

from runnerup.agents.baselines import GENERAL_RECIPE, Baselines, Recipe
from runnerup.agents.games.why_first import solver
from runnerup.agents.games.why_first.features import FIGURES
from runnerup.agents.games.why_first.heuristic import HEURISTIC
from runnerup.agents.games.why_first.one_hot import ONE_HOT, fits_one_hot
from runnerup.agents.games.why_first.retracing import retrace
from runnerup.agents.games.why_first.styles import STYLES
from runnerup.agents.games.why_first.tells import TELLS
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.shipped import SHIPPED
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
_BRISK = _QUICK | {
    "hidden_layers": [48, 16],
    "learning_rate": 0.02,
    "warmup_rollouts": 2,
    "ent_coef": 0.06,
    "clip_range": 0.4,
    "vf_coef": 0.5,
    "gae_lambda": 0.6,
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
_TINY = _MAGNET | {
    "magnet_travel": 12.0,
    "mmd": {"ent_coef": 0.5, "ent_decay": 0.35, "kl_coef": 1.0, "learning_rate": 0.003},
    "rnad": {
        "steps": 10_000_000,
        "eta": 0.06,
        "iterations": 4,
        "target_rate": 0.02,
        "gae_lambda": 1.0,
        "learning_rate": 0.004,
    },
    "nfsp": {
        "policy": "flat",  # It needs many steps, and these are cheaper.
        "steps": 12_000_000,
        # With little exploration, the response never finds out about a move that it once misjudged.
        "epsilon": 0.4,
        "imitate_greedy": True,
        "replay_size": 30_000,
        "reservoir_size": 400_000,
        "replay_ratio": 0.75,
        "learning_rate": 0.006,
        "average_learning_rate": 0.01,
    },
    "psro": {
        "steps": 5_000_000,
        "responses": 60,
        "payoff_deals": 2048,
        "warm_start": False,
        "ent_decay": 0.5,
        "gae_lambda": 1.0,
        "learning_rate": 0.015,
        "batch_size": 1024,
    },
}
_MOST_TINY_SEQUENCES = 100_000  # Of all seats' moves.


def _tiny(game: Game) -> Recipe:
    return _TINY | {"policy": "one_hot" if fits_one_hot(game) else "flat"}


def _defaults(game: Game) -> Recipe:
    options = game.options
    sequences = game.wait_action ** (game.num_players * (options["hand_size"] - 1))
    exact = {"nash_conv": True} if options["preset"] else {}
    if options["stages"] == 1 and sequences <= _MOST_TINY_SEQUENCES:
        return {"recipe": "tiny", **exact}
    return {"recipe": "annealed_long", **exact} if exact else {}


def _search(game: Game) -> SearchSettings:
    """The critic knows little of the cards in play, so it judges only between two stages."""
    stage = game.options["hand_size"]
    return SearchSettings(rollouts=240, draws=3, temperature=0.005, horizon=1, period=stage)


BASELINES = Baselines(
    heuristic=HEURISTIC,
    features={"figures": FIGURES, "tells": TELLS, "one_hot": ONE_HOT},
    recipes={
        "basic": _BASIC,
        "quick": _QUICK,
        "brisk": _BRISK,
        "general": _GENERAL,
        "low_entropy": _LOW_ENTROPY,
        "annealed": _ANNEALED,
        "magnet": _MAGNET,
        "annealed_long": _LONG,
        "tiny": _tiny,
    },
    default_recipe="brisk",
    defaults=_defaults,
    weights=SHIPPED,
    styles=STYLES,
    search=_search,
    retrace=retrace,
    solver=solver,
)
