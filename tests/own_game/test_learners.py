"""The standard learners on Kuhn poker, where uniform play has a NashConv of 0.917."""

import pytest

from runnerup.shims import to_openspiel, to_openspiel_policy
from tests.train.runs import trained

exploitability = pytest.importorskip("open_spiel.python.algorithms.exploitability")

SMALL = {"policy": "flat", "hidden_layers": [32], "games_per_rollout": 1024, "batch_size": 512}
SETTINGS = {
    "mmd": {
        "steps": 300_000,
        "ent_coef": 0.25,
        "ent_decay": 0.3,
        "kl_coef": 3,
        "n_epochs": 1,
        "learning_rate": 0.006,
    },
    "rnad": {"steps": 400_000, "eta": 0.2, "iterations": 2, "learning_rate": 0.01, "gae_lambda": 1},
    "nfsp": {
        "steps": 500_000,
        "epsilon": 0.1,
        "replay_size": 8000,
        "replay_ratio": 0.75,
        "learning_rate": 0.01,
        "average_learning_rate": 0.01,
    },
    "psro": {
        "steps": 400_000,
        "responses": 16,
        "ent_coef": 0.03,
        "gae_lambda": 1,
        "payoff_deals": 4096,
        "warm_start": False,
        "optimizer": "adam",
        "learning_rate": 0.04,
    },
}


@pytest.mark.parametrize("learner", SETTINGS)
def test_it_nears_the_equilibrium(game, learner):
    agent = trained(game, learner=learner, **SMALL | SETTINGS[learner]).agent()
    assert exploitability.nash_conv(to_openspiel(game), to_openspiel_policy(game, agent)) < 0.15
