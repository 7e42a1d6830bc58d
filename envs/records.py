"""Reading a record, which plays it through under the rules."""

import json
import re
from typing import Any

from runnerup.base import checks
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import checked_format, parse_json, read_text, reading
from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.records import FORMAT_VERSION, Record

__all__ = ["load_record"]

_MEGABYTES = 1
_KEYS = ["format_version", "game", "game_version", "options", "seed", "players", "moves"]


def load_record(path: PathName) -> Record:
    """The game in that file. If it is damaged or breaks the rules, the error names the step."""
    file = checked_path("a record's path", path)
    with reading(file, "a record"):
        content = _parsed(read_text(file, _MEGABYTES))
        # The version comes first, since another version may have other keys.
        if isinstance(content, dict) and "format_version" in content:
            checked_format(content, FORMAT_VERSION)
        checks.keys("the record", content, _KEYS, optional=["result"])

        game = stored_game(content)
        players = checks.items("players", content["players"], game.num_players)
        record = Record(game, checks.seed(content["seed"]), players)
        if not isinstance(content["moves"], list):
            raise ValueError(f"moves must be a list, not {checks.shown(content['moves'])}")
        for number, moves in enumerate(content["moves"], start=1):
            try:
                record.step(_actions_of(moves, record))
            except ValueError as error:
                raise ValueError(f"step {number}: {error}") from None
        if "result" in content:
            _check_result(content["result"], record)
    return record


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except json.JSONDecodeError as error:
        # No move's name has a bracket or a brace, so each closing brace ends a step.
        moves = re.search(r'"moves"\s*:\s*\[([^][]*)\Z', text[: error.pos])
        step = f"step {moves[1].count('}') + 1}: " if moves else ""
        raise ValueError(f"{step}the JSON is damaged ({error})") from None


def _actions_of(moves: object, record: Record) -> dict[int, int]:
    if record.done:
        raise ValueError("the game is already over")
    if not isinstance(moves, dict):
        raise ValueError(f"it must map seats to moves, not be {checks.shown(moves)}")
    state, seats = record.state(), [str(seat) for seat in range(record.game.num_players)]
    names = {int(checks.one_of("seat", seat, seats)): name for seat, name in moves.items()}
    for seat in state.to_act:
        if seat not in names:
            raise ValueError(f"it has no move for seat {seat}, which must act")
    return {seat: state.action_from_name(seat, name) for seat, name in names.items()}


def _check_result(result: object, record: Record) -> None:
    """It catches lost steps and a wrong seed, even in a game whose moves are always legal."""
    if not record.done:
        raise ValueError(f"step {record.num_steps + 1} is missing: there is a result, but no end")
    actual = record.state().result()
    for key, value in checks.keys("result", result, actual).items():
        if value != actual[key]:
            raise ValueError(
                f"step {record.num_steps} ends the game with {key} {checks.shown(actual[key])}, "
                f"but the result says {checks.shown(value)}"
            )
