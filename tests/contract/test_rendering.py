"""Every game can be shown and played, and a seat is shown only what it knows."""

import numpy as np

import runnerup
from runnerup.agents.naming.catalogue import built_in, resolve
from runnerup.console.opinions import opinions_along
from runnerup.console.playing import Sitting
from runnerup.console.screen import Screen
from runnerup.console.seating import agents_in
from runnerup.envs.render.pickers import picker_of
from runnerup.envs.render.scene import scene_of
from runnerup.envs.render.text import position_text
from runnerup.testing.samples import some_steps
from tests.seeing import as_determinized_for, first_steps, random_record, type_in
from tests.support import once_a_game


def test_with_nothing_hidden_the_secrets_do_show(game):
    """Also the control of check_game's: where resamples differ, so can what is shown."""
    state = random_record(game).state(2)
    other = state.resample(0, seed=1)
    has_secrets = not np.array_equal(state.global_state(), other.global_state())
    for render in (runnerup.render_text, runnerup.render_image):
        assert np.array_equal(render(state), render(other)) != has_secrets


@once_a_game
def test_play_tells_and_hints_nothing_that_the_seat_does_not_know(
    game, tmp_path, monkeypatch, capsys
):
    whole, seat = random_record(game), game.num_players - 1
    whole.players = ["random"] * game.num_players
    rivals = dict.fromkeys(range(seat), built_in("random"))
    turns = [step for step in range(whole.num_steps) if seat in whole.state(step).to_act]
    for step, adviser in [
        (turns[1], "search"),
        (turns[2], "search-16@selfplay-v0"),
        (turns[len(turns) // 2], "heuristic"),
    ]:
        record, transcripts = first_steps(whole, step), []
        for each in (record, as_determinized_for(seat, record)):
            type_in(monkeypatch, f"hint {adviser}", "hint random", "board", "nonsense", "down")
            Sitting(each, seat, Screen(), rivals).play(tmp_path / "game.json")
            transcripts.append(capsys.readouterr().out)
        assert f"{adviser} suggests" in transcripts[0]
        assert transcripts[0] == transcripts[1]


@once_a_game
def test_a_seats_viewer_holds_nothing_that_the_seat_does_not_know(game):
    record, seat = first_steps(random_record(game), 6), game.num_players - 1
    advisers = dict.fromkeys(range(game.num_players), resolve("search-16@selfplay"))
    own, determinized = (
        opinions_along(each, agents_in(game, advisers, 0), seat)
        for each in (record, as_determinized_for(seat, record))
    )
    assert own == determinized
    assert [each["seat"] for each in own] == [seat]
    assert any(step["moves"] and step["value"] is not None for step in own[0]["steps"])


def test_every_step_is_told_and_each_board_fits_a_terminal(game):
    record = random_record(game)
    record.players = ["a name that is far too long"] * game.num_players
    assert all(scene_of(record, step=step + 1).events() for step in range(record.num_steps))
    for step in some_steps(record, 6):
        _, *board = position_text(scene_of(record, step=step)).plain.splitlines()
        assert max(map(len, board)) <= 80
        assert all(line.isascii() for line in board)


@once_a_game
def test_the_last_picture_differs_from_the_first_and_names_the_winners(game):
    record = random_record(game)
    picture = runnerup.render_image(record)
    assert (picture.shape, picture.dtype) == ((600, 960, 3), np.uint8)
    assert (picture != runnerup.render_image(record, step=0)).any()
    status = scene_of(record).status()
    assert all(
        f"player_{seat}" in status or "everyone" in status for seat in record.state().winners
    )


def test_a_picker_plays_each_move_by_name_and_by_selection(game):
    record = random_record(game)
    for step in some_steps(record, 4)[:-1]:
        seat = record.state(step).to_act[0]
        scene = scene_of(record, seat, step)
        picker = picker_of(scene)
        legal = scene.state.legal_actions(seat)
        for action in legal[:: len(legal) // 20 + 1]:
            assert picker.answer(f"  {scene.state.action_name(seat, action).upper()} ") == action
            picker.select(action)
            assert picker.answer("") == action
        assert max(line.cell_len for line in picker.lines()) <= 80
