"""The official checkers of PettingZoo, Gymnasium and Stable-Baselines3."""

import functools
import types

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env as gymnasium_check_env
from pettingzoo import test as pettingzoo_test
from pettingzoo.test.state_test import state_test

import runnerup
from tests.support import once_a_game, walk

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning",
    "ignore:.*as there is no screen",
    "ignore:.*A random legal move is played instead",
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
)


@pytest.fixture(autouse=True)
def _windows_are_unseen_and_quick(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("runnerup.envs.adapters.spectator.STEPS_PER_SECOND", 1000)


@pytest.fixture
def module(game):
    return types.SimpleNamespace(
        env=functools.partial(runnerup.env, game.name, **game.options),
        parallel_env=functools.partial(runnerup.parallel_env, game.name, **game.options),
    )


def test_api(module):
    pettingzoo_test.api_test(module.env(illegal="raise"))


def test_parallel_api(module):
    pettingzoo_test.parallel_api_test(module.parallel_env(illegal="raise"))


@once_a_game
def test_seed(module):
    pettingzoo_test.seed_test(module.env)
    pettingzoo_test.parallel_seed_test(module.parallel_env)


@once_a_game
def test_state(module):
    state_test(module.env(), module.parallel_env())


@pytest.mark.parametrize("name", runnerup.games())
def test_render(name):
    pettingzoo_test.render_test(functools.partial(runnerup.env, name))


@once_a_game
def test_max_cycles(game, module):
    """The official test assumes that all seats act in each of its four steps."""
    openings = [list(walk(game, seed))[:4] for seed in range(30)]
    if any(len(state.to_act) < game.num_players for states in openings for state in states):
        pytest.skip("seats can be idle here: test_adapters.py tests truncation directly")
    pettingzoo_test.max_cycles_test(module)


def sb3_check_env(env):
    from stable_baselines3.common.env_checker import check_env

    check_env(env)


@pytest.mark.parametrize("check_env", [gymnasium_check_env, sb3_check_env], ids=["gym", "sb3"])
@once_a_game
def test_check_env(game, check_env):
    check_env(gymnasium.make(f"runnerup/{game.name}-v{game.version}", **game.options).unwrapped)
