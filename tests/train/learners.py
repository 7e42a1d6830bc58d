"""A user's learners, sound and not."""

import numpy as np
import torch
from pydantic import Field

import runnerup
from runnerup.train import League, Learner


class Imitator(Learner):
    """It acts by one network and exports another, from a buffer that spans rollouts.

    It meets opponents of its own choice, and draws from all three global generators.
    """

    class Settings(runnerup.train.Settings):
        capacity: int = Field(300, ge=1)
        rates: dict[str, float] = Field({"actor": 0.01, "average": 0.02})
        rival: str = "heuristic"
        games_per_rollout: int = 8

    def setup(self):
        self.actor, self.average = self.new_network(), self.new_network()
        self.optimizer = torch.optim.Adam(
            [
                {"params": getattr(self, name).parameters(), "lr": rate}
                for name, rate in self.settings.rates.items()
            ]
        )
        self.buffer = []

    def play(self, league):
        if self.progress.rollouts % 2:
            rivals = [self.settings.rival, self.average.agent()]
            league = League(self.game, rivals, weights=[3, 1], mixed=True)
        return super().play(league)

    def act(self, decisions):
        return self.actor.evaluate(decisions.observations, decisions.masks)[0].sample()

    def update(self, rollout):
        kept = np.random.permutation(len(rollout))[:50]  # noqa: NPY002
        self.buffer += [
            (rollout.observations[n], rollout.masks[n], rollout.actions[n]) for n in kept
        ]
        del self.buffer[: -self.settings.capacity]
        observations, masks, actions = map(np.array, zip(*self.buffer, strict=True))
        imitation = self.average.evaluate(observations, masks)[0].log_prob(torch.tensor(actions))
        policy, _ = self.actor.evaluate(rollout.observations, rollout.masks)
        gain = policy.log_prob(torch.tensor(rollout.actions)) * torch.tensor(rollout.rewards)
        self.optimizer.zero_grad()
        (loss := -imitation.mean() - gain.mean()).backward()
        self.optimizer.step()
        return {"loss": loss, "buffer": len(self.buffer)}

    def agent(self):
        return self.average.agent()

    def state_dict(self):
        parts = [each.state_dict() for each in (self.actor, self.average, self.optimizer)]
        return {"parts": parts, "buffer": self.buffer}

    def load_state_dict(self, state):
        for each, part in zip(
            (self.actor, self.average, self.optimizer), state["parts"], strict=True
        ):
            each.load_state_dict(part)
        self.buffer = state["buffer"]


class Unfinished(Learner):
    def setup(self):
        pass


class Unsaved(Imitator):
    load_state_dict = Learner.load_state_dict


class Hoarder(Imitator):
    def state_dict(self):
        return {"rng": np.random.default_rng(0)}


class Buggy(Imitator):
    def act(self, decisions):
        raise ValueError("my own bug")


class Unstable(Imitator):
    def update(self, rollout):
        return {"policy_loss": float("nan")}


class Unexportable(Imitator):
    def agent(self):
        return self.average


class Unstorable(Imitator):
    class Settings(Imitator.Settings):
        layers: frozenset[int] = frozenset([1])
