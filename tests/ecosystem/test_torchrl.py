"""TorchRL is imported inside the tests, so that they can be collected without it."""

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup.shims import for_torchrl

pytestmark = [
    pytest.mark.ecosystem,
    pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using"),
]
every_game = pytest.mark.parametrize("name", runnerup.games())
LONGER_THAN_ANY_GAME = 5000


@pytest.fixture
def envs():
    import torch
    import torchrl.envs

    torch.manual_seed(0)
    return torchrl.envs


@every_game
@pytest.mark.parametrize("make", [runnerup.env, runnerup.parallel_env])
def test_a_rollout_is_a_legal_game_with_every_seats_reward(envs, make, name):
    seats = for_torchrl(make(name, illegal="raise"))
    env = envs.PettingZooWrapper(
        seats, seed=0, use_mask=True, group_map={"player": seats.possible_agents}
    )
    envs.check_env_specs(env)
    rollout, state = env.rollout(LONGER_THAN_ANY_GAME), seats.unwrapped.game_state
    assert state.done
    rewards = rollout["next", "player", "reward"].sum(dim=0).flatten().tolist()
    assert rewards == pytest.approx(list(state.returns))
    last_seen = rollout["next", "player", "observation", "observation"][-1]
    assert np.array_equal(last_seen, [state.observe(seat) for seat in range(len(rewards))])


@every_game
def test_a_single_seat_plays_a_legal_game(envs, name):
    seat = for_torchrl(gymnasium.make(f"runnerup/{name}-v0", seat=1, illegal="raise"))
    wrapped = envs.GymWrapper(seat, categorical_action_encoding=True)
    env = envs.TransformedEnv(wrapped, envs.ActionMask())
    env.set_seed(0)
    rollout, state = env.rollout(LONGER_THAN_ANY_GAME), seat.unwrapped.game_state
    assert state.done
    assert rollout["next", "reward"].sum().item() == pytest.approx(state.returns[1])


def test_the_shim_is_still_needed(envs):
    env = envs.PettingZooWrapper(runnerup.parallel_env("why_first"), seed=0)
    with pytest.raises(TypeError, match="does not support item assignment"):
        env.reset()
