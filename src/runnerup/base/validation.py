"""Validation by pydantic, with the one-line errors of `checks`."""

import contextlib
import dataclasses
import typing
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import pydantic
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from runnerup.base import checks

# As the name for one of `checks` in a validator: the error then gets the value's path in front.
THE_VALUE = ""
_WANTED = {
    "bool_type": "true or false",
    "string_type": "text",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a mapping",
    "dataclass_type": "a mapping",
    "model_type": "a mapping",
}


@dataclasses.dataclass(frozen=True)
class Between:
    """For `Annotated[int, ...]` or `Annotated[float, ...]`. Its error gives both bounds."""

    low: float
    high: float

    def __get_pydantic_core_schema__(self, number: type, _handler: object) -> CoreSchema:
        bounds: dict[str, Any] = {"ge": self.low, "le": self.high, "strict": True}
        if number is int:
            kind, schema = "an integer", core_schema.int_schema(**bounds)
            return self._with_error(kind, schema)
        return self._with_error("a number", core_schema.float_schema(allow_inf_nan=False, **bounds))

    def _with_error(self, kind: str, schema: CoreSchema) -> CoreSchema:
        wanted = f"{kind} from {self.low} to {self.high}"
        return core_schema.custom_error_schema(schema, "between", custom_error_message=wanted)


# For dataclasses that a file holds.
STORED = pydantic.ConfigDict(extra="forbid")
Count = Annotated[int, Between(0, checks.MAX_SEED)]
Figure = Annotated[float, Between(-1e100, 1e100)]  # Still safe to square and to plot.


def entries(fewest: int, most: int) -> pydantic.BeforeValidator:
    """For a list or a mapping. It is counted first, so that a huge one is refused quickly."""

    def counted(value: object) -> object:
        if isinstance(value, dict):
            checks.items(THE_VALUE, range(len(value)), fewest, most)
        return checks.items(THE_VALUE, value, fewest, most) if checks.is_list(value) else value

    return pydantic.BeforeValidator(counted)


@contextlib.contextmanager
def in_one_line(form: type, name: str, key: str = "") -> Iterator[None]:
    """Turn the errors of validating a `form` into a ValueError about the first.

    `name` starts each path, and `key` is what to call an unknown key.
    """
    try:
        yield
    except pydantic.ValidationError as error:
        # A misspelt key is also a missing one, and its own error says more.
        first = min(error.errors(), key=lambda each: each["type"] == "missing")
        raise ValueError(_message(first, form, name, key)) from None


def _message(error: ErrorDetails, form: type, name: str, key: str) -> str:
    kind, path = error["type"], error["loc"]
    label, parent = _label(name, path), _label(name, path[:-1])
    if kind in ("extra_forbidden", "unexpected_keyword_argument", "invalid_key"):
        return str(checks.unknown(key or f"{parent} key", path[-1], _keys_at(form, path[:-1])))
    if kind == "missing":
        return f"{parent} lacks the key {path[-1]!r}"
    if kind == "value_error":
        cause = str(error["ctx"]["error"])
        return label + cause if cause.startswith((" ", ".")) else cause
    if wanted := error["msg"] if kind == "between" else _WANTED.get(kind):
        return f"{label} must be {wanted}, not {checks.shown(error['input'])}"
    return f"{label} can't be {checks.shown(error['input'])}: {error['msg']}"


def _label(name: str, path: Sequence[int | str]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in path)
    return (name + "".join(steps)).removeprefix(".")


def _keys_at(form: Any, path: Sequence[int | str]) -> list[str]:
    while parts := typing.get_args(form):
        if typing.get_origin(form) in (list, dict):
            form, path = parts[-1], path[1:]
        else:  # It is optional.
            form = parts[0]
    if issubclass(form, pydantic.BaseModel):
        return list(form.model_fields)
    hints = typing.get_type_hints(form)
    return _keys_at(hints[str(path[0])], path[1:]) if path else list(hints)
