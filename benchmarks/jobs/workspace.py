"""One run of jobs: its workers, and the folder from which it can go on after a kill."""

import contextlib
import dataclasses
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from runnerup.agents.baselines import BASIC
from runnerup.agents.seating import Seating
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.locks import holding
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.writing import drafts_in, require_empty, write_json
from runnerup.benchmarks.jobs.local_pool import LocalPool
from runnerup.benchmarks.jobs.pool import Job, Pool, run_here
from runnerup.benchmarks.jobs.ray_pool import RayPool
from runnerup.benchmarks.schema.results_file import RESULTS_FILE

FORMAT_VERSION = 2
PLAN_FILE = "plan.json"
MOST_WORKERS = 4096
_LONGEST_COMMAND = 500


class OtherRunError(ValueError):
    """The folder holds unfinished work, but not this run's."""


@dataclasses.dataclass(frozen=True)
class Workspace:
    folder: Path | None
    pool: Pool | None
    cautions: list[str]
    seating: Seating = dataclasses.field(default_factory=Seating)

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        return self.pool.run(jobs) if self.pool else run_here(jobs)


@contextlib.contextmanager
def open_workspace(
    out: PathName | None, plan: Json, workers: int | None, ray: str | None
) -> Iterator[Workspace]:
    """`out` must be new, or hold an unfinished run of the same `plan`."""
    if workers is not None:
        workers = checks.integer("workers", workers, 1, MOST_WORKERS)
    folder = None if out is None else checked_path("out", out)
    with contextlib.ExitStack() as stack:
        # Its workers must have stopped by the time that the folder is free.
        locked, pool = stack.enter_context(contextlib.ExitStack()), _pool_for(workers, ray)
        if pool:
            stack.callback(pool.close)
        if folder is None:
            yield Workspace(None, pool, [])
            return
        _is_begun(folder)  # Now too, so that no lock is left in a folder that isn't ours.
        locked.enter_context(holding(folder))
        yield Workspace(folder, pool, _claim(folder, {"format_version": FORMAT_VERSION, **plan}))


def command_begun_in(out: PathName | None) -> str:
    path = None if out is None else checked_path("out", out) / PLAN_FILE
    return str(_read_plan(path, {}).get("command")) if path and path.is_file() else ""


def recipe_begun_in(out: PathName | None) -> dict[str, str]:
    """Unfinished work goes on with its own recipe, whatever the game's default has become."""
    named = re.search(r" --recipe (\S+)", command_begun_in(out))
    return {"recipe": named[1]} if named else {}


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


def _claim(folder: Path, plan: Json) -> list[str]:
    """Returns what a reader of the results must be told."""
    path = folder / PLAN_FILE
    if not _is_begun(folder):
        write_json(path, plan)
    begun = _read_plan(path, plan)
    for key, value in plan.items():
        if key != "code" and begun.get(key) != value:
            command = checks.shortened(str(begun.get("command")), _LONGEST_COMMAND)
            other = f": {command}" if key == "command" else f", whose {key} differ"
            raise OtherRunError(f"{folder} holds another unfinished run{other}")
    for inner in [folder, *filter(Path.is_dir, folder.iterdir())]:
        for draft in drafts_in(inner):
            draft.unlink()
    if begun.get("code", plan["code"]) == plan["code"]:
        return []
    if not any(folder.rglob("*.npz")):  # Nothing was finished with the old code.
        write_json(path, plan)
        return []
    return [
        f"Caution: the code of {' or '.join(plan['code'])} changed after part of this run was "
        "done. If it now plays differently, these figures mix the two: use a new folder."
    ]


def _read_plan(path: Path, present: Json) -> Json:
    content = read_json(path, "a plan", megabytes=16)
    with reading(path, "a plan"):
        begun = checked_format(content, FORMAT_VERSION)
        begun = _from_version_1(begun) if begun["format_version"] == 1 else begun
        # A setting that has been added since has its default.
        settings = {
            name: present.get("settings", {}).get(name, {}) | dict(checks.mapping("settings", each))
            for name, each in checks.mapping("settings", begun.get("settings", {})).items()
        }
        return begun | {"settings": settings}


def _from_version_1(begun: Json) -> Json:
    """Its command named neither the game's version nor the recipe."""
    program, study, game, *rest = (*shlex.split(str(begun["command"])), "", "", "")
    rest = rest[:-3]
    if "--suite" not in (game, *rest):
        game += "-v0"
    if study == "sweep" or (study == "exploit" and rest[1:3] != ["--steps", "0"]):
        at = int(study == "exploit")  # After its agent.
        rest[at:at] = "--recipe", BASIC
    command = shlex.join([program, study, game, *rest])
    return begun | {"format_version": FORMAT_VERSION, "command": command}
