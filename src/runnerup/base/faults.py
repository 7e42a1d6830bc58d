"""Saying whose code failed, and where."""

import contextlib
import signal
import traceback
from collections.abc import Callable, Iterator

from runnerup.base import checks

_LONGEST_CAUSE = 500


class AgentError(ValueError):
    """An agent, teacher or policy raised, or played what it may not.

    The message names it and the game, and during play the seed and the step.
    """


class WorkerLostError(ChildProcessError):
    """A worker process has died, which is no fault of the code that notices."""


class Terminated(SystemExit):
    """SIGTERM came, and what was under way has been saved."""

    def __init__(self, status: int = 128 + signal.SIGTERM) -> None:
        super().__init__(status)


def raised(error: BaseException) -> str:
    """Such as `raised KeyError at mine.py:7: 'hand'`."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    # Unlike `str`, this survives an exception that can't be printed.
    text = "".join(traceback.format_exception_only(error)).partition(": ")[2].strip()
    cause = text and f": {checks.shortened(text, _LONGEST_CAUSE)}"
    return f"raised {type(error).__name__} at {place.filename}:{place.lineno}{cause}"


@contextlib.contextmanager
def blaming(culprit: Callable[[], str], *passing: type[Exception]) -> Iterator[None]:
    """Whatever is raised inside, `sys.exit` too, becomes an AgentError that names the culprit."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, (KeyboardInterrupt, WorkerLostError, *passing)):
            raise
        raise AgentError(f"{culprit()} {raised(error)}") from error
