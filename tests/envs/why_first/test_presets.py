import pytest

import runnerup
from runnerup.agents import DeclinedError
from runnerup.envs.why_first.presets import PRESETS
from tests.support import play, walk


def why_first(**options):
    return runnerup.make_game("why_first", **options)


@pytest.mark.parametrize("preset", ["small2", "small3", "printed2"])
def test_the_presets_that_the_contract_suite_leaves_out_pass_its_checks(preset):
    runnerup.testing.check_game(why_first(preset=preset), games=32)


def test_a_preset_stands_for_its_options_and_others_change_it():
    tiny = why_first(preset="Tiny2")
    assert tiny.options == PRESETS["tiny2"] | {"preset": "tiny2"}
    assert (
        tiny == why_first(**PRESETS["tiny2"] | {"deck": [2, -1] * 4}) == why_first(**tiny.options)
    )
    level = why_first(preset="tiny2", start_totals=[0, 0, 0])
    assert level.options == {
        "num_players": 2,
        "stages": 1,
        "deck": tiny.options["deck"],
        "hand_size": 3,
        "start_totals": None,
        "preset": None,
    }
    assert (tiny.traits.return_sum, level.traits.return_sum) == (1, None)


def test_the_printed_game_has_one_set_of_options_that_fits_any_number_of_players():
    game = why_first(hand_size=5, start_totals=[0] * 4)
    assert game == why_first()
    assert why_first(**game.options | {"num_players": 3}) == why_first(num_players=3)


def test_a_stage_of_three_cards():
    position = {"stage": 1, "figures": [0, 0, 0], "totals": [0, 0, 16], "leo_cards": [2, 2]}
    state = why_first(preset="tiny2").state_from(position | {"hands": [[-1, -1, 2], [-1, -1, 2]]})
    play(state, ["-1 on 1", "-1 on 1"])
    play(state, ["-1 on 1", "+2 on 1"])
    assert [state.action_name(0, action) for action in state.legal_actions(0)] == ["+2 on 0"]
    play(state, ["+2 on 0", "-1 on 1"])
    assert state.position()["figures"] == [2, -2, 4]
    assert state.result() == {"winners": [0], "returns": [1, 0], "totals": [2, 0, 16]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "tiny"}, "did you mean 'tiny"),
        ({"hand_size": 1}, "hand_size must be an integer from 2 to 5"),
        ({"num_players": 2, "start_totals": [0, 0]}, "start_totals must have 3 entries"),
        ({"start_totals": [0, 0, 0, 17]}, "from -12 to 16"),
        ({"preset": "tiny2", "hand_size": 4}, "deck has 8 cards, but 2 players need 11"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        why_first(**options)


@pytest.mark.parametrize("agent", ["ppo", "selfplay"])
@pytest.mark.parametrize("options", [{"hand_size": 4}, {"start_totals": [0, 0, 0, 1]}])
def test_weights_from_before_an_option_are_for_its_default(agent, options):
    with pytest.raises(DeclinedError, match=f"for {min(options)}=(5|None), not {min(options)}="):
        runnerup.make_agent(agent, why_first(**options))


def test_a_record_remembers_what_an_observation_has_forgotten():
    game, records = why_first(preset="tiny3", stages=2, deck=[1] * 6), []
    for first in (["+1 on 0", "+1 on 1", "+1 on 2"], ["+1 on 1", "+1 on 2", "+1 on 0"]):
        records.append(record := runnerup.Record(game, 0))
        for moves in (first, ["+1 on 0", "+1 on 1", "+1 on 2"]):
            record.step({s: record.state().action_from_name(s, m) for s, m in enumerate(moves)})
    assert len({record.state().observe(0).tobytes() for record in records}) == 1
    assert [len({each.information_state(0, step) for each in records}) for step in range(3)] == [
        1,
        2,
        2,
    ]


def test_an_information_state_keeps_no_secret():
    game = why_first(preset="tiny2")
    hands = {
        runnerup.Record(game, seed).information_state(1): next(walk(game, seed)).position()[
            "hands"
        ][1]
        for seed in range(100)
    }
    assert sorted(hands.values()) == [[-1, -1, -1], [-1, -1, 2], [-1, 2, 2], [2, 2, 2]]
