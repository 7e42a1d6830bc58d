"""What each game tells of a step is what happened in it."""

import itertools
import re

import numpy as np
import pytest

import runnerup
from runnerup.envs.core.display.style import channels
from runnerup.envs.first_to_reverse.render.picture import _split
from runnerup.envs.first_to_reverse.rules import DICE
from runnerup.envs.render.scene import scene_of, scenes_of
from runnerup.envs.second_chance.render.sheets import sheet_of, tile_colour
from runnerup.envs.second_chance.shapes import square_name
from tests.seeing import random_record, scene_after


def test_why_first_tells_how_a_stage_ended_though_the_next_has_begun():
    position = {"stage": 1, "figures": [15, 3, 6], "totals": [0, 0, 0], "hands": [[5], [4], [-1]]}
    state = runnerup.make_game("why_first", num_players=3).state_from(position)
    assert scene_after(state, ["+5 on 0", "+4 on 1", "-1 on 2"]).events() == [
        "A (0) played +5 on A (0).",
        "B (1) played +4 on B (1).",
        "C (2) played -1 on C (2).",
        "A (0) stopped on 16, where the track ends.",
        "Stage 1 ended with the figures on 16, 7 and 5.",
        "B (1) came second and scored 7.",
    ]


def test_why_first_lets_leo_win():
    position = {"stage": 5, "figures": [9, 0, 4], "totals": [20, 0, 0], "hands": [[1], [1]]}
    state = runnerup.make_game("why_first", num_players=2).state_from(position | {"leo_cards": []})
    scene = scene_after(state, ["+1 on 0", "+1 on 1"])
    assert scene.status() == "Leo won with 4, the second-highest total"


def test_pod_racing_tells_why_a_racer_did_not_go_as_far_as_its_card():
    track = "." * 15 + "AAF" + "." * 32
    position = {
        "phase": "race",
        "track": track,
        "garnets": [0] * 4,
        "spaces": [22, 20, 4, 4, 3, 3, 0, 0],
        "order": list(range(8)),
        "hands": [[2], [7], [5], [5], [6], [2], [3], [3]],
        "decks": [[]] * 8,
        "discards": [[]] * 8,
    }
    state = runnerup.make_game("pod_racing", track=track).state_from(position)
    assert scene_after(state, ["play 2 7", "play 5 5", "play 6 2", "play 3 3"]).events() == [
        "0B played 2, raised to 4 by Flux: 22 to 26.",
        "0C played 7, cut to 5 by Asteroids: 20 to 25.",
        "1B played 5: 4 to 9.",
        "1C played 5: 4 to 9.",
        "2B played 6: 3 to 8, as 9 was full.",
        "2C played 2: 3 to 5.",
        "3B played 3: 0 to 3, then chased to 4.",
        "3C played 3: 0 to 3, then chased to 4.",
        "A low-energy 2 for leading a pack went to 0B, 1B, 1C and 2C.",
    ]


def test_pod_racing_tells_a_sealed_bid_to_its_owner_alone():
    state, bids = runnerup.make_game("pod_racing").new_state(0), [f"bid {n}" for n in range(4)]
    assert scene_after(state, bids, seat=1).events() == ["B (1) bid 1 garnet for the Burstship."]
    assert len(scene_after(state, bids).events()) == 4


@pytest.mark.parametrize(
    ("spaces", "roll", "move", "told"),
    [
        ([3, 7, 0, 12], 5, "reroll", ["B (1) rolled 5, and chose to roll again."]),
        ([3, 7, 0, 12], 5, "move", ["B (1) rolled 5, but stayed on 7: D (3) is on 12."]),
        (
            [3, 17, 0, 12],
            5,
            "move",
            [
                "B (1) rolled 5, and went from 17 to 18.",
                "That reached the turnaround on 20, so now all head for 0.",
            ],
        ),
    ],
)
def test_first_to_reverse_tells_rerolls_blocks_and_the_turn(spaces, roll, move, told):
    position = {"spaces": spaces, "returning": False, "to_move": 1, "roll": roll}
    game = runnerup.make_game("first_to_reverse", reroll=True)
    state = game.state_from(position | {"rerolled": False, "finished": []})
    assert scene_after(state, [move]).events() == told


@pytest.mark.parametrize("dice", DICE)
def test_the_dice_that_are_drawn_could_have_fallen(dice):
    for roll in range(len(dice), sum(dice) + 1):
        pips = _split(roll, dice)[: len(dice)]
        assert sum(pips) == roll
        assert all(1 <= shown <= faces for shown, faces in zip(pips, dice, strict=True))


@pytest.mark.parametrize("players", [1, 4])
def test_second_chance_keeps_each_tile_apart(players):
    record = random_record(runnerup.make_game("second_chance", num_players=players))
    scene = scene_of(record)
    for seat in range(players):
        sheets = [sheet_of(scene, seat, number) for number in range(3 if players == 1 else 1)]
        tiles = [" ".join(map(square_name, tile)) for sheet in sheets for tile in sheet.tiles]
        assert tiles == [moves[seat] for moves in record.moves if seat in moves]

    grid = runnerup.render_image(record).reshape(-1, 3).view("S3")
    colours = {tile_colour(index) for index in range(len(sheets[-1].tiles))}
    assert len(colours) == len(sheets[-1].tiles)
    assert all(np.count_nonzero(grid == channels(colour)) > 100 for colour in colours)


def test_a_bare_state_of_second_chance_knows_its_squares_and_its_last_tile():
    record = random_record(runnerup.make_game("second_chance", num_players=1))
    for step in range(record.num_steps + 1):
        bare, known = sheet_of(scene_of(record.state(step)), 0), scene_of(record, step=step)
        assert bare.empty == sheet_of(known, 0).empty
        assert bare.tiles == sheet_of(known, 0).tiles[-1:]


@pytest.mark.parametrize("seed", range(4))
def test_second_chance_accounts_for_every_card_and_drop_out(seed):
    scenes = scenes_of(random_record(runnerup.make_game("second_chance"), seed))
    for before, after in itertools.pairwise(scenes):
        was, now, told = before.state.position(), after.state.position(), " ".join(after.events())
        on_offer = now["revealed"] if now["phase"] == "place" else filter(None, now["own_cards"])
        cards = re.findall(r"[#./]*#[#./]*", told) + ([] if now["done"] else list(on_offer))
        assert sorted(cards + now["deck"]) == sorted(was["deck"])
        assert ("dropped out" in told) == (was["out"] != now["out"])
        assert ('"1"' in told) == (was["ones"] != now["ones"])
