"""Fit a critic to each policy of `selfplay-v0`, whose play stays as it is.

From the repository's root: python -m scripts.fit_critics [why_first-4p ...]
"""

import dataclasses
import sys
import tempfile
from pathlib import Path
from typing import Any

from torch import Tensor

import runnerup
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import FORMAT_VERSION, save_weights
from runnerup.agents.shipped import SHIPPED
from runnerup.base.archives import read_archive
from runnerup.train import Decisions, Descent, Learner, Rollout, compute_gae, train_agent

SETTINGS: dict[str, dict[str, Any]] = {
    "why_first-4p": {"steps": 8e6, "player_counts": [4, 2, 4, 6, 4, 3, 4, 5]},
    "pod_racing-4p": {"steps": 3e6},
    "pod_racing-any_track-4p": {"steps": 2e6},
    "second_chance-1p": {"steps": 2e6, "reward_scale": 0.2},
    "second_chance-4p": {"steps": 1e6},
    "first_to_reverse-4p": {"steps": 2e6},
}


class Evaluation(Learner):
    """TD(lambda) on the greedy self-play of `init`."""

    saved = "network", "descent"
    takes = ("player_counts",)

    def setup(self) -> None:
        network: Any = self.new_network()
        self.network, self.descent = network, Descent(network.critic, "soap")

    def act(self, decisions: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        policy, values = self.network.evaluate(decisions.observations, decisions.masks)
        return policy.logits.argmax(dim=1), {"values": values}

    def update(self, rollout: Rollout) -> dict[str, Tensor]:
        network, old = self.network, rollout.extras["values"]
        gae = compute_gae(rollout.rewards, old, rollout.episode_starts, gae_lambda=0.6)
        for rows in rollout.minibatches(2048):
            summary = network.summary(network.read(network.tensor(rollout.observations[rows])))
            errors = network.critic(summary)[:, 0] - network.tensor(old[rows] + gae[rows])
            loss = errors.square().mean()
            self.descent.step(loss, 0.004 * (1 - self.progress.fraction))
        return {"value_loss": loss}

    def agent(self) -> NetworkAgent:
        agent: NetworkAgent = self.network.agent(critic=True, greedy=True)
        return agent


def fit(name: str) -> None:
    path = SHIPPED / "selfplay-v0" / f"{name}.npz"
    header = read_archive(path, FORMAT_VERSION)[0]
    game = runnerup.make_game(header["game"], **header["options"])
    old: Any = runnerup.make_agent(path, game)
    policy = dataclasses.replace(old.network, critic=(), objective=None)
    with tempfile.TemporaryDirectory() as folder:
        start, run = Path(folder, "policy.npz"), Path(folder, "run")
        save_weights(start, old.twin(policy), game, header["made_by"])
        learner = "scripts.fit_critics:Evaluation"
        train_agent(game, run, learner=learner, init=start, evaluations=0, **SETTINGS[name])
        fitted: Any = runnerup.make_agent(run, game)
    save_weights(path, fitted, game, header["made_by"])


if __name__ == "__main__":
    for each in sys.argv[1:] or SETTINGS:
        fit(each)
