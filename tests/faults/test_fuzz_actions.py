"""Whatever is given as an action, a step is either made whole or not at all."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import runnerup
from runnerup.agents import SearchAgent
from runnerup.agents.match import play_match
from runnerup.train import make_vec_env
from tests.faults import invariants
from tests.faults.damage import JUNK, accepted, damaged, examples, like_array
from tests.faults.samples import GAME

pytestmark = pytest.mark.filterwarnings("ignore:.*random legal move")
NAMES = st.sampled_from(runnerup.games())
MODES = st.sampled_from(["raise", "substitute"])
HUGE = st.sampled_from([range(10**12), range(10**30), [range(10**12)] * 2, b"\0" * 10**6])


def like(actions):
    actions = np.asarray(actions)
    odd = st.sampled_from([np.uint64(2**64 - 1), np.float32("nan"), np.timedelta64(1, "D"), set()])
    return st.one_of(like_array(actions), like_array(actions), damaged(actions.tolist()), HUGE, odd)


def attempt(step, actions, snapshot):
    before = snapshot()
    was_played = accepted(lambda: [step(actions)])
    assert was_played or snapshot() == before


@examples(3)
@given(NAMES, st.data())
def test_a_batch(name, data):
    batch = runnerup.make_game(name).new_batch(2, seed=0)
    actions, where = batch.random_actions(), np.array([True, False])
    step, given_value = data.draw(
        st.tuples(st.just(batch.step), like(actions))
        | st.tuples(st.just(lambda rows: batch.step(actions, rows)), like(where))
        | st.tuples(st.just(batch.reset), like(where))
    )
    attempt(step, given_value, batch._tables.tobytes)
    invariants.check_batch(batch)
    invariants.check_tables(batch)


@examples(3)
@given(NAMES, MODES, st.sampled_from(["state", "record", "parallel", "aec"]), st.data())
def test_one_game(name, illegal, interface, data):
    env = (runnerup.env if interface == "aec" else runnerup.parallel_env)(name, illegal=illegal)
    env.reset(seed=0)
    state, record = env.game_state, runnerup.Record(env.game, 0)
    moves = {seat: state.legal_actions(seat)[0] for seat in state.to_act}
    if interface == "parallel":
        moves = {f"player_{seat}": action for seat, action in moves.items()}
    key, action = next(iter(moves.items()))
    odd_action = like(action).map(lambda odd: odd if interface == "aec" else moves | {key: odd})
    step = {"state": state, "record": record}.get(interface, env).step
    attempt(
        step,
        data.draw(odd_action | damaged(moves)),
        lambda: (state._tables.tobytes(), record.moves, copy.copy(getattr(env, "_chosen", None))),
    )
    invariants.check_tables(env.game.batch_from([state, record.state()]))


@examples(3)
@given(NAMES, MODES, st.sampled_from(["env", "vector", "reset_mask", "seeds", "sb3"]), st.data())
def test_a_single_seat(name, illegal, interface, data):
    if interface == "sb3":
        env = make_vec_env(name, 2, illegal=illegal, seed=0)
        env.reset()
    else:
        env_id = f"runnerup/{name}-v0"
        single = interface == "env"
        env = (gymnasium.make if single else gymnasium.make_vec)(
            env_id, illegal=illegal, **{} if single else {"num_envs": 2}
        ).unwrapped
        env.reset(seed=0)
    step, sound = {
        "reset_mask": (lambda mask: env.reset(options={"reset_mask": mask}), [True, False]),
        "seeds": (lambda seeds: env.reset(seed=0 if seeds is None else seeds), [4, 9]),
    }.get(interface, (env.step, env.action_masks().argmax(axis=-1)))
    attempt(step, data.draw(like(sound)), lambda: env._learner.batch._tables.tobytes())
    invariants.check_batch(env._learner.batch)


@examples(1)
@given(like([0, 1]) | JUNK)
def test_an_agents_answer(answer):
    class Careless:
        def act(self, view):
            return answer

    with pytest.raises(ValueError, match=r"^why_first: step \d.{0,500}$"):
        play_match(GAME, [Careless()] * 4, np.array([4, 9], np.uint64))


def test_an_agent_meets_a_view_of_another_game():
    other = runnerup.make_game("why_first", num_players=6)
    view = GAME.new_batch(50, seed=0).view(0)
    mine, others = (runnerup.make_agent("heuristic", game) for game in (GAME, other))
    assert others.act(view).tolist() == mine.act(view).tolist()
    with pytest.raises(ValueError, match=r"made for why_first-v0\(num_players=6"):
        SearchAgent(other).act(view)
    with pytest.raises(ValueError, match="not trained for why_first"):
        runnerup.make_agent("ppo", other).act(view)


@pytest.mark.parametrize("agent", ["heuristic", "ppo"])
def test_changed_observations_reach_no_kernel(agent):
    game = runnerup.make_game("second_chance")
    view = game.new_state(0).view(0)
    view.observations += 1e6
    with pytest.raises(ValueError, match="observations"):
        runnerup.make_agent(agent, game).act(view)
    with pytest.raises(ValueError, match="within its layout's bounds"):
        game.action_squares(view.observations)


def test_a_changed_mask_opens_no_move_to_the_heuristic():
    heuristic, view = runnerup.make_agent("heuristic", GAME), GAME.new_state(0).view(0)
    view.masks[:] = True
    with pytest.raises(ValueError, match="masks has been changed"):
        heuristic.act(view)


def test_the_sizes_that_kernels_trust_cannot_be_changed():
    with pytest.raises(AttributeError, match="num_players can't be changed"):
        pickle.loads(pickle.dumps(GAME)).num_players = 6
    batch, twin = (GAME.new_batch(2, seed=0) for _ in range(2))
    whole, batch.observations = batch.observations, np.zeros((1, 1, 1), np.float32)
    for each in (batch, twin):
        each.step(each.random_actions())
    assert np.array_equal(whole, twin.observations)
