"""Positions and options. `make test` and `make fuzz` run these with Numba's bounds checks on."""

import functools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import runnerup
from tests.faults import invariants
from tests.faults.damage import accepted, damaged, examples
from tests.faults.options import random_game
from tests.support import facts_of, sample_states

each_game = pytest.mark.parametrize("name", runnerup.games())


@functools.cache
def positions_of(name):
    option_sets = [{}, *facts_of(name).OPTION_SETS.values()]
    games = [runnerup.make_game(name, **options) for options in option_sets]
    return [(game, state.position()) for game in games for state in sample_states(game, 24)]


def check_traits(game):
    batch, traits = game.new_batch(8, seed=0, auto_reset=False), game.traits
    while not batch.done.all():
        batch.step(batch.random_actions())
    returns = batch.final.returns
    assert traits.min_return - 1e-9 <= returns.min() <= returns.max() <= traits.max_return + 1e-9
    assert batch._tables["steps"].max() <= (traits.max_steps or np.inf)
    assert traits.return_sum is None or np.allclose(returns.sum(axis=1), traits.return_sum)


def play_to_the_end(state):
    """From the state and from what each seat imagines, at random and by the heuristic."""
    game, seats = state.game, range(state.game.num_players)
    batch = game.batch_from([state, state, *(state.resample(seat, 0) for seat in seats)])
    heuristic = runnerup.make_agent("heuristic", game)
    invariants.check_bounds(game.state_layout, batch.global_states())
    for step in range(invariants.MOST_STEPS):
        if step < 4 or step % 5 == 0 or batch.done.all():
            invariants.check_batch(batch)
        if batch.done.all():
            break
        actions = batch.random_actions()
        for seat in seats if step < 3 else []:
            actions[1:, seat] = heuristic.act(batch.view(seat))[1:]
        batch.step(actions)
    assert batch.done.all()
    assert np.isfinite(batch.final.returns).all()


@each_game
@examples(3)
@given(st.data())
def test_a_position_is_refused_or_plays_to_the_end(name, data):
    some_position = st.integers(0, len(positions_of(name)) - 1)
    game, position = positions_of(name)[data.draw(some_position)]
    if data.draw(st.booleans()):
        key, (_, other) = (
            data.draw(st.sampled_from(list(position))),
            positions_of(name)[data.draw(some_position)],
        )
        position = position | {key: other.get(key)}
    position = data.draw(damaged(position, gently=data.draw(st.integers(0, 3)) < 3))
    state = accepted(lambda: game.state_from(position, seed=0))
    if state is not None:
        invariants.check_round_trip(state)
        play_to_the_end(state)


@each_game
@examples(1)
@given(st.integers(0, 2**16), st.data())
def test_options_are_refused_or_play_to_the_end(name, seed, data):
    options = random_game(name, random.Random(seed)).options
    options = data.draw(damaged(options, gently=data.draw(st.booleans())))
    options = options if isinstance(options, dict) else {"x": 1}
    game = accepted(lambda: runnerup.make_game(name, **options))
    if game is not None:
        assert runnerup.make_game(name, **game.options) == game
        play_to_the_end(game.new_state(seed))
        check_traits(game)


def test_a_race_with_the_most_cards_plays_to_the_end():
    game = runnerup.make_game("pod_racing", track="S" * 200)
    position = sample_states(game, 8, games=1)[2].position()
    for racer in range(8):
        held = len(
            position["hands"][racer] + position["decks"][racer] + position["discards"][racer]
        )
        position["discards"][racer] += [2] * (24 - held)
    for seed in range(5):
        play_to_the_end(game.state_from(position, seed))
