"""One run of jobs: its workers, and the folder from which it can go on after a kill."""

import contextlib
import dataclasses
import itertools
import shlex
import typing
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from runnerup.agents.naming.catalogue import BUILT_IN
from runnerup.agents.seating import Seating
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.locks import holding
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import drafts_in, require_empty
from runnerup.benchmarks.jobs.finished_work import FinishedWork, IfChanged, OtherRunError
from runnerup.benchmarks.jobs.local_pool import LocalPool
from runnerup.benchmarks.jobs.plan_file import PLAN_FILE, Plan, read_plan, save_plan
from runnerup.benchmarks.jobs.pool import Job, Pool, run_here
from runnerup.benchmarks.jobs.ray_pool import RayPool
from runnerup.benchmarks.schema.results_file import RESULTS_FILE
from runnerup.envs.core.game import Game

MOST_WORKERS = 4096
_LONGEST_COMMAND = 500


@dataclasses.dataclass(frozen=True)
class Workspace:
    plan: Plan
    pool: Pool | None
    finished: FinishedWork | None = None  # With no folder there is none.
    seating: Seating = dataclasses.field(default_factory=Seating)
    # The agents, by identity, whose finished deals in a game have been looked at.
    checked: set[tuple[str, Game]] = dataclasses.field(default_factory=set)

    @property
    def folder(self) -> Path | None:
        return self.finished.folder if self.finished else None

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        return self.pool.run(jobs) if self.pool else run_here(jobs)


@contextlib.contextmanager
def open_workspace(
    out: PathName | None,
    plan: Plan,
    workers: int | None,
    ray: str | None,
    if_changed: IfChanged = "stop",
    runs: Mapping[str, Collection[str]] | None = None,
) -> Iterator[Workspace]:
    """`out` must be new, or hold an unfinished run of the same command.

    `runs` has the folders in it that are trained, each with the names of all that it learns with.
    """
    checks.one_of("if_changed", if_changed, typing.get_args(IfChanged))
    if workers is not None:
        workers = checks.integer("workers", workers, 1, MOST_WORKERS)
    folder = None if out is None else checked_path("out", out)
    with contextlib.ExitStack() as stack:
        # Its workers must have stopped by the time that the folder is free.
        locked, pool = stack.enter_context(contextlib.ExitStack()), _pool_for(workers, ray)
        if pool:
            stack.callback(pool.close)
        if folder is None:
            yield Workspace(plan, pool)
            return
        _is_begun(folder)  # Now too, so that no lock is left in a folder that isn't ours.
        locked.enter_context(holding(folder))
        finished = FinishedWork(folder, _claim(folder, plan), plan, runs or {}, if_changed)
        finished.compare_digests()
        yield Workspace(plan, pool, finished)


def settings_begun_in(out: PathName | None, study: str, game: Game) -> dict[str, Json]:
    """Unfinished work goes on with its own settings, whatever the defaults have become."""
    plan = _plan_begun_in(out)
    return plan.settings if plan.command.startswith(f"runnerup {study} {game.id} ") else {}


def suite_begun_in(out: PathName | None, name: str) -> str:
    """And with its own version of a suite, if `name` has none."""
    begun = dict(itertools.pairwise(shlex.split(_plan_begun_in(out).command))).get("--suite", "")
    return begun if checks.meant(name, [begun.rpartition("-v")[0]]) else name


def _plan_begun_in(out: PathName | None) -> Plan:
    is_begun = out is not None and _is_begun(folder := checked_path("out", out))
    return read_plan(folder) if is_begun else Plan(command="")


def _pool_for(workers: int | None, ray: str | None) -> Pool | None:
    if ray is not None:
        return RayPool(ray, workers)
    return LocalPool(workers) if workers and workers > 1 else None


def _is_begun(folder: Path) -> bool:
    """Otherwise it must be new or empty."""
    if (folder / PLAN_FILE).is_file() and not (folder / RESULTS_FILE).exists():
        return True
    require_empty(folder)
    return False


def _claim(folder: Path, plan: Plan) -> Plan:
    """Returns the plan that the folder was begun with."""
    if not _is_begun(folder):
        save_plan(plan, folder)
    begun = read_plan(folder)
    # A run with a built-in agent's name may have appeared in the meantime.
    if begun.command.replace(BUILT_IN, "") != plan.command.replace(BUILT_IN, ""):
        command = checks.shortened(begun.command, _LONGEST_COMMAND)
        raise OtherRunError(f"{folder} holds another unfinished run: {command}")
    for inner in [folder, *filter(Path.is_dir, folder.iterdir())]:
        for draft in drafts_in(inner):
            draft.unlink()
    return begun
