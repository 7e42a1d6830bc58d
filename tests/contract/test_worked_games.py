"""Each game's worked positions, and one whole game as text.

A playthrough pins what a version's seeds deal and what its seats observe. If one changes, the
game's version must go up; then run `pytest --rewrite`.
"""

import json
import random
import zlib

import pytest

import runnerup
from tests.support import TESTS, play, random_moves

CASES = {
    f"{name}: {case['name']}": (name, case)
    for name in runnerup.games()
    for case in json.loads((TESTS / "envs" / name / "cases.json").read_text())
}


@pytest.mark.parametrize(("name", "case"), CASES.values(), ids=CASES)
def test_case(name, case):
    state = runnerup.make_game(name, **case["options"]).state_from(case["position"], seed=0)
    rewards, expected = play(state, case["moves"]), case["expect"]
    assert {key: state.position()[key] for key in expected["position"]} == expected["position"]
    assert rewards == pytest.approx(expected.get("rewards", rewards))
    assert state.done == ("winners" in expected)
    assert state.winners == expected.get("winners", [])


def playthrough(game):
    state, rng = game.new_state(seed=0), random.Random(0)
    lines, shown = [f"{game.title} (v{game.version}), seed 0. Only what changes is shown."], {}
    while True:
        position = state.position()
        lines.append("")
        lines += [
            f"{key}: {json.dumps(value)}"
            for key, value in position.items()
            if shown.get(key) != value and key != "history"  # That only repeats earlier lines.
        ]
        seen = b"".join(state.observe(seat).tobytes() for seat in range(game.num_players))
        lines.append(f"checksum of the observations: {zlib.crc32(seen):08x}")
        if state.done:
            return "\n".join([*lines, f"result: {json.dumps(state.result())}", ""])
        moves, shown = random_moves(state, rng), position
        lines += [
            f"  seat {seat} plays {state.action_name(seat, action)} (action {action})"
            for seat, action in moves.items()
        ]
        state.step(moves)


@pytest.mark.parametrize("name", runnerup.games())
def test_golden_playthrough(name, request):
    path, text = TESTS / "envs" / name / "playthrough.txt", playthrough(runnerup.make_game(name))
    if request.config.getoption("--rewrite"):
        path.write_text(text)
    assert text == path.read_text()
