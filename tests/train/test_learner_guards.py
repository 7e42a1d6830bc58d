"""What a learner's author may overlook doesn't pass in silence."""

import warnings
from pathlib import Path

import numpy as np
import pytest
import torch

import runnerup
from runnerup.train import League, Learner, resume_training, train_agent
from tests.train.learners import Imitator
from tests.train.runs import manifest, stopped, weights

GAME = runnerup.make_game("why_first", stages=1)
SMALL = {"hidden_layers": [4], "steps": 300, "evaluations": 0}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Anchored(Imitator):
    def setup(self):
        super().setup()
        self.anchor = self.new_network()  # It never changes, so it is not in the state.

    def update(self, rollout):
        for own, anchor in zip(self.average.parameters(), self.anchor.parameters(), strict=True):
            own.data.lerp_(anchor.data, 0.5)
        return super().update(rollout)


def test_setup_sees_init_again_when_it_resumes_even_if_that_is_gone():
    first = train_agent(GAME, "first", learner=Imitator, seed=9, **SMALL)
    settings = SMALL | {"learner": Anchored, "init": first}
    whole, broken = train_agent(GAME, "whole", **settings), stopped(GAME, "broken", 1, **settings)
    (first / "agent.npz").unlink()
    assert weights(resume_training(broken)) == weights(whole)


class Reclusive(Imitator):
    def play(self, league):
        rivals = {"first": self.actor.agent(), "second": self.settings.rival}
        rollout = Learner.play(self, League(self.game, rivals, weights=[1, 1]))
        assert {*rollout.line_ups.ravel()} == {"self", "first", "second"}
        return rollout


def test_a_run_that_never_meets_its_named_opponents_stops():
    with pytest.raises(ValueError, match="has not met random in 10 rollouts"):
        train_agent(GAME, "run", learner=Reclusive, opponents="random", **SMALL)


@pytest.mark.filterwarnings("ignore:.*is held out")
def test_held_out_opponents_of_its_own_league_are_refused_or_recorded_even_behind_a_run():
    settings = SMALL | {"learner": Reclusive, "steps": 1}
    allowed = settings | {"rival": "population@shadow", "allow_held_out": True}
    run = train_agent("why_first", "run", **allowed)
    assert manifest(run)["held_out"] == ["population@shadow"]
    with pytest.raises(ValueError, match="learn from population@shadow"):
        train_agent("why_first", "second", rival="run", **settings)


class Forgetful(Imitator):
    def load_state_dict(self, state):
        pass


class Silent(Imitator):
    def state_dict(self):
        super().state_dict()


class Scattered(Imitator):
    def state_dict(self):
        return {"buffer": [*np.zeros((10_000, 1))]}


class WithInit(Imitator):
    def __init__(self):
        pass


class Demanding(Imitator):
    class Settings(Imitator.Settings):
        rate: float


class Clashing(Imitator):
    class Settings(Imitator.Settings):
        trust: float = 0.5


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (Forgetful, "don't restore its agent"),
        (Silent, "state_dict must be a mapping, not None"),
        (Scattered, "Keep a buffer in a few large arrays"),
        (WithInit, "must define setup"),
        (Demanding, "rate of .* needs a default"),
        (Clashing, "can't have a setting trust"),
    ],
)
def test_a_learner_that_could_not_resume_is_refused_at_once(learner, message):
    with pytest.raises(ValueError, match=message):
        train_agent(GAME, "run", learner=learner, **SMALL)
    assert not Path("run/run.json").exists()


class Careless(Imitator):
    def load_state_dict(self, state):
        self.average.load_state_dict(state["parts"][1])

    def update(self, rollout):
        super().update(rollout)
        figures = {"kept": torch.ones(1), "flag": np.True_, "table": np.ones(2)}
        return figures | {"mean_return": 5, "return_against_pool": 5}


def test_lost_attributes_and_figures_are_named():
    rows = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        train_agent(GAME, "run", learner=Careless, on_log=rows.append, **SMALL | {"steps": 1})
    *figures, state = (str(each.message) for each in caught)
    assert [each.split("'")[1] for each in figures] == [
        "table",
        "mean_return",
        "return_against_pool",
    ]
    assert "don't restore actor, optimizer and buffer," in state
    assert [rows[0][name] for name in ("kept", "flag", "mean_return")] == pytest.approx(
        [1, 1, 0.25]
    )


class Greedy(Imitator):
    def agent(self):
        return self.average.agent(greedy=True)


def test_a_greedy_agent_stays_so_as_the_export_and_as_a_snapshot_that_is_restored():
    settings = SMALL | {"learner": Greedy, "opponents": "past", "steps": 100}
    whole, broken = train_agent(GAME, "whole", **settings), stopped(GAME, "broken", 1, **settings)
    assert runnerup.make_agent(whole, GAME).greedy
    assert weights(resume_training(broken)) == weights(whole)
