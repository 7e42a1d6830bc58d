"""This process's environment variables."""

import contextlib
import os
from collections.abc import Iterator


def set_variable(name: str, value: str | None) -> None:
    """None unsets it."""
    os.environ.pop(name, None)
    os.environ.update({} if value is None else {name: value})


@contextlib.contextmanager
def variable_set(name: str, value: str) -> Iterator[None]:
    """The caller's is put back afterwards."""
    callers = os.environ.get(name)
    set_variable(name, value)
    try:
        yield
    finally:
        set_variable(name, callers)
