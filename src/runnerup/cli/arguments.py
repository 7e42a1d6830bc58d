"""Arguments that several commands take."""

import decimal
import json
import re
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from runnerup.base import checks
from runnerup.base.paths import checked_path
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.game import Game

_MOST_DIGITS = 20
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})*,0\d\d(,\d{3})*")
_NUMBER = re.compile(r"[+-]?(\d++(_\d++)*+\.?\d*+|\.\d++)([eE][+-]?\d{1,3})?", re.ASCII)


def _whole_number(_type: type, tokens: Sequence[Token]) -> int:
    """Also as people type large numbers: 1e6, or 1_000_000."""
    text = tokens[0].value
    try:
        if _is_whole(number := decimal.Decimal(text)):
            return int(number)
    except (decimal.InvalidOperation, OverflowError):
        pass
    raise ValueError(f"{checks.shown(text)} is not a whole number of at most {_MOST_DIGITS} digits")


def _is_whole(number: decimal.Decimal) -> bool:
    return number.adjusted() < _MOST_DIGITS and number == number.to_integral_value()


def _path(_type: type, tokens: Sequence[Token]) -> Path:
    return checked_path("a file's or folder's name", tokens[0].value)


TypedPath = Annotated[Path, Parameter(converter=_path)]
WholeNumber = Annotated[int, Parameter(converter=_whole_number)]
Assignments = Annotated[list[str] | None, Parameter(json_list=False)]
Names = Annotated[list[str], Parameter(consume_multiple=True, json_list=False)]
Trust = Annotated[
    bool,
    Parameter(help="Load MaskablePPO files, and runs of a policy class, which runs their code."),
]
Recipe = Annotated[
    str | None,
    Parameter(help="The game's named settings, such as `basic`, that the others change."),
]


def game_from(name: str, options: list[str] | None) -> Game:
    return make_game(name, **values_from("--option", options))


def settings_from(assignments: list[str] | None, **flags: object) -> dict[str, Any]:
    """Those of `--set`, and of the flags that were given."""
    given = {name: value for name, value in flags.items() if value is not None}
    return values_from("--set", assignments) | given


def values_from(flag: str, assignments: list[str] | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for assignment in assignments or []:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise ValueError(f"{flag} takes name=value, not {checks.shown(assignment)}")
        if key in values:
            raise ValueError(f"{flag} {checks.shortened(key, 60)} is given twice")
        values[key] = _option_value(text)
    return values


def _option_value(text: str) -> Any:
    """JSON, in any letter case; a list may go without brackets. Anything else is text."""
    if _THOUSANDS.fullmatch(text):
        raise ValueError(f"{checks.shown(text)} is no number or list: use _ for thousands")
    if "," in text and not text.startswith(("[", "{", '"')):
        return [_option_value(part.strip()) for part in text.split(",")]
    if _NUMBER.fullmatch(text):
        return _number(text)
    for spelling in (text, text.lower().replace("+", "")):
        try:
            return json.loads(spelling)
        except (ValueError, RecursionError):
            continue
    return text


def _number(text: str) -> int | float:
    """A whole one with no point is an integer, and exact however long it is."""
    number = decimal.Decimal(text)
    return int(number) if _is_whole(number) and "." not in text else float(number)


def dated_path(parent: str, name: str, suffix: str = "") -> Path:
    """Where results go when the user doesn't say. Many commands may start in one second."""
    return Path(parent, f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}{suffix}")
