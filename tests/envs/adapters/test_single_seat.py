import copy
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

from runnerup.agents import AgentError
from tests.support import assert_frequencies

ID = "runnerup/why_first-v0"


class Spy:
    def __init__(self):
        self.views = []

    def act(self, view):
        self.views.append(view)
        return view.masks.argmax(axis=1)


def step_lowest(env):
    return env.step(env.unwrapped.action_masks().argmax(axis=-1))


def test_the_seat_is_drawn_evenly_for_each_game_unless_it_is_fixed():
    env = gymnasium.make_vec(ID, 2000)
    first, second = env.reset(seed=0)[1]["seat"], env.reset()[1]["seat"]
    assert_frequencies(Counter((4 * first + second).tolist()), dict.fromkeys(range(16), 1 / 16))
    assert set(gymnasium.make_vec(ID, 50, seat=2).reset()[1]["seat"]) == {2}


def test_a_list_of_opponents_fills_the_other_seats_in_order():
    spies = [Spy(), Spy(), Spy()]
    env = gymnasium.make(ID, opponents=spies, seat=1)
    env.reset(seed=0)
    step_lowest(env)
    assert [[view.seat for view in spy.views] for spy in spies] == [[0], [2], [3]]
    with pytest.raises(ValueError, match="opponents must have 3 entries"):
        gymnasium.make(ID, opponents=["random"])


def test_opponents_get_nothing_of_the_learners_seat():
    spy = Spy()
    env = gymnasium.make_vec(ID, 16, opponents=spy)
    seats = env.reset(seed=0)[1]["seat"]
    step_lowest(env)
    assert sum((~view.paused).sum() for view in spy.views) == 16 * 3
    for view in spy.views:
        learners = seats == view.seat
        assert view.paused[learners].all()
        assert not view.observations[learners].any()
        determinized = view.resample(1, seed=0).observations[learners, view.seat]
        assert len(np.unique(determinized, axis=0)) == 1


def test_an_opponent_with_memory_sees_each_step_of_a_game_once():
    spy = Spy()
    env = gymnasium.make_vec(ID, 2, opponents=spy, seat=0, num_players=2, stages=1)
    env.reset(seed=0)
    for _ in range(11):
        step_lowest(env)
    assert [view.first[1] for view in spy.views] == [1, 0, 0, 0, 0] * 2


def test_gymnasiums_vector_wrappers_work():
    env = RecordEpisodeStatistics(NormalizeObservation(gymnasium.make_vec(ID, 4)))
    assert env.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    env.reset(seed=np.int64(0))
    infos = [step_lowest(env)[4] for _ in range(51)]
    assert [index for index, info in enumerate(infos) if "episode" in info] == [24, 50]
    assert infos[50]["episode"]["l"].tolist() == [25] * 4


def test_without_auto_reset_the_caller_resets_rows():
    env = gymnasium.make_vec(ID, 2, autoreset_mode=AutoresetMode.DISABLED, stages=1)
    env.reset(seed=0)
    ended = [step_lowest(env)[2] for _ in range(5)][-1]
    with pytest.raises(ValueError, match="row 0 is over"):
        step_lowest(env)
    env.reset(options={"reset_mask": ended})
    assert not step_lowest(env)[2].any()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_and_the_opponents(clone):
    env = gymnasium.make(ID)
    env.reset(seed=0)
    step_lowest(env)
    twin = clone(env)
    for _ in range(24):
        np.testing.assert_equal(step_lowest(env), step_lowest(twin))


def test_the_vector_environment_answers_calls_and_takes_seeds_with_gaps():
    env = gymnasium.make_vec(ID, 2)
    observations, info = env.reset(seed=[1, None])
    assert np.array_equal(env.call("action_masks"), info["action_mask"])
    assert np.array_equal(observations[0], gymnasium.make(ID).reset(seed=1)[0])


def test_after_an_opponent_fails_between_turns_only_a_reset_goes_on():
    class Failing(Spy):
        is_broken = False

        def act(self, view):
            if self.is_broken and view.masks[:, :-1].any():
                raise ZeroDivisionError
            return super().act(view)

    opponent = Failing()
    env = gymnasium.make("runnerup/first_to_reverse-v0", opponents=opponent, seat=0)
    env.reset(seed=0)
    opponent.is_broken = True
    with pytest.raises(AgentError, match=r"Failing.* raised ZeroDivisionError"):
        step_lowest(env)
    opponent.is_broken = False
    with pytest.raises(ValueError, match=r"call reset\(\) first"):
        step_lowest(env)
    env.reset()
    assert not step_lowest(env)[4]["illegal_action"]
