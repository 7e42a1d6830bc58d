"""The program that test_workers.py gives to torchrun. It writes what each worker found."""

import contextlib
import json
import os
from pathlib import Path

import torch

from runnerup.train import Learner, load_learner, resume_training, train_agent
from tests.train.runs import weights

SMALL = {"options": {"preset": "tiny2"}, "steps": 200, "games_per_rollout": 13, "workers": 2}
SMALL |= {"hidden_layers": [8], "batch_size": 16, "evaluations": 0, "nash_conv": False}
LEARNERS = {
    "ppo": {"opponents": ["self", "past", "random"], "snapshot_every": 2},
    "recurrent_ppo": {"memory_size": 4},
    "mmd": {},
    "rnad": {"iterations": 3},
    "nfsp": {"anticipatory": 0.5, "replay_size": 70, "reservoir_size": 40},
    "psro": {"responses": 3, "payoff_deals": 5},
}
IS_FIRST = os.environ.get("RANK") == "0"


class Counter(Learner):
    """The gradient of its one weight is 1 in the first worker, and 3 in the second."""

    saved, takes = ("weight", "seen"), ("workers",)

    def setup(self):
        self.network, self.seen = self.new_network(), []
        self.weight = torch.zeros(1, requires_grad=True)

    def act(self, decisions):
        return decisions.masks.argmax(axis=1)

    def update(self, rollout):
        self.seen = self.workers.gathered(rollout.observations.tolist())
        self.weight.grad = torch.tensor([1.0 + 2 * self.workers.rank])
        torch.optim.SGD([self.weight], lr=1).step()
        return {"rank": self.workers.rank}

    def agent(self):
        return self.network.agent()


class Private(Counter):
    def update(self, rollout):
        self.seen = rollout.observations.tolist()


class Uneven(Counter):
    def update(self, rollout):
        self.weight.grad = torch.ones(1)
        for _ in range(self.workers.rank):
            torch.optim.SGD([self.weight], lr=1).step()


class Diverging(Counter):
    def update(self, rollout):
        return {"loss": torch.nan if self.workers.rank else 0}


def stop(steps, *_):
    if steps > 80:
        raise KeyboardInterrupt


def resumes_exactly(learner):
    settings = SMALL | LEARNERS[learner] | {"learner": learner}
    whole = train_agent("why_first", f"{learner}-whole", **settings)
    with contextlib.suppress(KeyboardInterrupt, ChildProcessError):
        train_agent("why_first", learner, on_progress=stop, **settings)
    was_behind = IS_FIRST and weights(Path(learner)) != weights(whole)
    resume_training(learner, workers=2)
    resumed = resume_training(learner, workers=2)  # It is finished, and nobody must wait.
    return was_behind and weights(resumed) == weights(whole)


def outcome_of(name):
    rows, settings = [], {key: SMALL[key] for key in SMALL if key != "batch_size"} | {"steps": 1}
    learner = f"tests.train.under_torchrun:{name}"
    try:
        train_agent("why_first", name, learner=learner, on_log=rows.append, **settings)
    except ValueError as error:
        return str(error)
    if not IS_FIRST:
        return None
    trained = load_learner(name, trust=True)
    return {"weight": trained.weight.item(), "seen": trained.seen, **rows[0]}


if __name__ == "__main__":
    found = {learner: resumes_exactly(learner) for learner in LEARNERS}
    found |= {name: outcome_of(name) for name in ("Counter", "Private", "Uneven")}
    Path("found.json").write_text(json.dumps(found))
