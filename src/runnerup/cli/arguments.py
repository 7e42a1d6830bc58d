"""Arguments that several commands take."""

import decimal
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from runnerup.envs.catalogue import make_game
from runnerup.envs.core import checks
from runnerup.envs.core.game import Game

_MOST_DIGITS = 20


def _whole_number(_type: type, tokens: Sequence[Token]) -> int:
    """Also as people type large numbers: 1e6, or 1_000_000."""
    text = tokens[0].value
    try:
        number = decimal.Decimal(text)
        if number.adjusted() < _MOST_DIGITS and number == number.to_integral_value():
            return int(number)
    except (decimal.InvalidOperation, OverflowError):
        pass
    raise ValueError(f"{checks.shown(text)} is not a whole number of at most {_MOST_DIGITS} digits")


WholeNumber = Annotated[int, Parameter(converter=_whole_number)]
Assignments = Annotated[list[str] | None, Parameter(json_list=False)]
Names = Annotated[list[str], Parameter(consume_multiple=True, json_list=False)]


def game_from(name: str, options: list[str] | None) -> Game:
    return make_game(name, **values_from("--option", options))


def values_from(flag: str, assignments: list[str] | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for assignment in assignments or []:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise ValueError(f"{flag} takes name=value, not {checks.shown(assignment)}")
        if key in values:
            raise ValueError(f"{flag} {key} is given twice")
        values[key] = _option_value(text)
    return values


def _option_value(text: str) -> Any:
    """JSON, in any letter case; a list may go without brackets. Anything else is text."""
    if "," in text and not text.startswith(("[", '"')):
        return [_option_value(part.strip()) for part in text.split(",")]
    for spelling in (text, text.lower().replace("+", "")):
        try:
            return json.loads(spelling)
        except (ValueError, RecursionError):
            continue
    return text


def new_folder(parent: str, name: str) -> Path:
    """Where results go when the user doesn't say."""
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folder, copies = Path(parent, stem), 1
    while folder.exists():
        copies += 1
        folder = Path(parent, f"{stem}-{copies}")
    return folder
