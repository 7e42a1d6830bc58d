"""Helpers that tests of any game share."""

import functools
import importlib
import random
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.built_in import GAMES

TESTS = Path(__file__).parent
EXAMPLES = TESTS.parent / "examples"


def facts_of(game_name):
    """What the contract suite needs to know of a game: see CONTRIBUTING.md."""
    return importlib.import_module(f"tests.envs.{game_name}.facts")


@functools.cache
def every_game():
    """Each game in the catalogue with each of its option sets, by a readable name."""
    return {
        f"{name}-{label}": runnerup.make_game(name, **options)
        for name in (game.name for game in GAMES)
        for label, options in {"default": {}, **facts_of(name).OPTION_SETS}.items()
    }


def once_a_game(test):
    """For a contract test that no option bears on. Only `reroll` gives First to Reverse choices."""
    games = every_game()
    usual = {
        name: games.get(f"{name}-reroll", games[f"{name}-default"]) for name in runnerup.games()
    }
    return pytest.mark.parametrize("game", usual.values(), ids=usual)(test)


def random_moves(state, rng):
    return {seat: rng.choice(state.legal_actions(seat)) for seat in state.to_act}


def walk(game, seed):
    """A copy of every state of one random game, the last one included."""
    state, rng = game.new_state(seed), random.Random(seed)
    yield state.copy()
    while not state.done:
        state.step(random_moves(state, rng))
        yield state.copy()


def sample_states(game, count, games=2):
    """About `count` states, spread evenly from the start of a few games to their end."""
    states = [state for seed in range(games) for state in walk(game, seed)]
    return [states[round(index)] for index in np.linspace(0, len(states) - 1, count)]


def future_of(state):
    """The positions that follow when every seat always plays its lowest action."""
    state, positions = state.copy(), []
    while not state.done:
        state.step({seat: state.legal_actions(seat)[0] for seat in state.to_act})
        positions.append(state.position())
    return positions


def play(state, moves):
    """Step by move names: a mapping from seats, or a list in the order of `to_act`."""
    named = moves.items() if isinstance(moves, dict) else zip(state.to_act, moves, strict=True)
    return state.step({int(seat): state.action_from_name(int(seat), name) for seat, name in named})


def one_hot(index, size):
    return [float(index == entry) for entry in range(size)]


def assert_frequencies(counts, chances):
    """Each outcome's count lies within 4.5 standard deviations of what its chance predicts."""
    total = sum(counts.values())
    assert set(counts) <= set(chances)
    for outcome, chance in chances.items():
        spread = (total * chance * (1 - chance)) ** 0.5
        assert abs(counts[outcome] - total * chance) <= 4.5 * spread + 1e-9, outcome
