import gymnasium
import pytest

import runnerup

ID = "runnerup/why_first-v0"
WAIT = runnerup.make_game("why_first").wait_action
SUBSTITUTED = "A random legal move is played instead"


def lowest_actions(env):
    return {agent: env.game_state.legal_actions(seat)[0] for seat, agent in enumerate(env.agents)}


def test_parallel_substitutes_a_seeded_move_flags_it_and_warns_once():
    positions = []
    for _ in range(2):
        env = runnerup.parallel_env("why_first")
        env.reset(seed=0)
        with pytest.warns(UserWarning, match=SUBSTITUTED) as caught:
            steps = [env.step(lowest_actions(env) | {"player_1": WAIT}) for _ in range(3)]
        assert len(caught) == 1
        assert [info["illegal_action"] for info in steps[-1][4].values()] == [0, 1, 0, 0]
        positions.append(env.game_state.position())
    assert positions[0] == positions[1]


def test_aec_keeps_the_flag_until_the_seats_next_move():
    env = runnerup.env("why_first")
    env.reset(seed=0)
    with pytest.warns(UserWarning, match=SUBSTITUTED):
        env.step(WAIT)
    flags = [env.infos["player_0"]["illegal_action"]]
    for _ in range(8):
        observation, *_, info = env.last()
        flags.append(info["illegal_action"])
        env.step(observation["action_mask"].argmax())
    assert flags == [1, 0, 0, 0, 1, 0, 0, 0, 0]


def test_gymnasium_substitutes():
    env = gymnasium.make(ID)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match=SUBSTITUTED):
        assert env.step(WAIT)[4]["illegal_action"]


@pytest.mark.parametrize(
    ("illegal", "action", "message"),
    [("raise", WAIT, "action 36 .wait. is illegal"), ("substitute", 99, "must be .*not 99")],
)
def test_an_error_leaves_no_half_made_step(illegal, action, message):
    aec = runnerup.env("why_first", illegal=illegal)
    parallel = runnerup.parallel_env("why_first", illegal=illegal)
    single = gymnasium.make(ID, illegal=illegal).unwrapped
    for env, bad in [(aec, action), (single, action), (parallel, None)]:
        env.reset(seed=0)
        with pytest.raises(ValueError, match=message):
            env.step(bad or lowest_actions(env) | {"player_3": action})
        assert env.game_state.position() == env.game.new_state(0).position()
    assert aec.agent_selection == "player_0"


def test_misuse_is_named():
    env = runnerup.parallel_env("why_first", max_cycles=1)
    with pytest.raises(ValueError, match="call reset"):
        env.step({})
    env.reset()
    with pytest.raises(ValueError, match="player_0 must act"):
        env.step({})
    with pytest.raises(ValueError, match="unknown agent 'player_9'"):
        env.step({"player_9": 0})
    env.step(lowest_actions(env))
    with pytest.raises(ValueError, match="the game is over"):
        env.step({})
    for setting in [{"illegal": "ignore"}, {"max_cycles": 0}, {"render_mode": "oil"}]:
        with pytest.raises(ValueError, match=next(iter(setting))):
            runnerup.env("why_first", **setting)
