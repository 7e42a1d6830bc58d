"""The command `runnerup`."""

import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from runnerup import __version__
from runnerup.base.faults import Terminated, raised
from runnerup.base.text import printable
from runnerup.cli import (
    benchmark,
    demo,
    exploit,
    games,
    play,
    replay,
    report,
    solve,
    speed,
    sweep,
    train,
    watch,
)
from runnerup.command_start import INTERRUPTED

__all__ = ["main"]

_COMMANDS = (
    benchmark.benchmark,
    demo.demo,
    exploit.exploit,
    games.games,
    play.play,
    replay.replay,
    report.report,
    solve.solve,
    speed.speed,
    sweep.sweep,
    train.train,
    watch.watch,
)
_USAGE_ERROR = 2


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A user's mistake is one line on standard error, and a non-zero exit."""
    try:
        _app()(arguments, print_error=False, exit_on_error=False, result_action="return_none")
    except CycloptsError as error:
        error.verbose = False
        _stop(str(error), _USAGE_ERROR, error)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        _stop(str(error), 1, error)
    except KeyboardInterrupt as error:
        _stop("interrupted", INTERRUPTED, error)
    except Terminated as error:
        _stop("terminated", error.args[0], error)
    except SystemExit as error:  # No command of ours exits by itself.
        if isinstance(error.__context__, BrokenPipeError):  # Rich's, as after `| head`.
            raise
        _stop(f"the command was cut short: its code {raised(error)}", 1, error)


def _app() -> App:
    app = App(
        name="runnerup",
        help="Tabletop games as environments for reinforcement learning.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
    )
    for command in _COMMANDS:
        app.command(command)
    return app


def _stop(message: str, status: int, error: BaseException) -> NoReturn:
    lines = [*message.splitlines(), *getattr(error, "__notes__", [])]
    print("runnerup:", printable(" ".join(lines)), file=sys.stderr)
    sys.exit(status)
