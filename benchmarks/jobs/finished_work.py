"""What a study's folder holds already, and what becomes of it when an agent has changed."""

import contextlib
import dataclasses
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Literal, TypeAlias

from runnerup.base.archives import read_archive
from runnerup.base.reading import reading
from runnerup.base.text import listed
from runnerup.benchmarks.jobs.plan_file import Doubt, Plan, save_plan

JOBS = "jobs"
JOB_FORMAT_VERSION = 1

IfChanged: TypeAlias = Literal["stop", "redo", "keep"]

_CAUTIONS: dict[Doubt, str] = {
    "changed": "Caution: {} changed after part of this run was done, or an agent that it met did. "
    "That part was kept, so these figures mix the two.",
    "edited": "Caution: the code of {} changed after part of this run was done. A few finished "
    "deals came out the same again, but if it plays others differently, these figures mix the two.",
    "unrepeatable": "Caution: this run was interrupted, and games with {} don't repeat, so nothing "
    "shows that it was the same agent afterwards. If it was not, these figures mix the two.",
}


class OtherRunError(ValueError):
    """The folder holds unfinished work, but not this run's."""


@dataclasses.dataclass
class FinishedWork:
    folder: Path
    begun: Plan  # It describes the work in the folder, and is saved whenever that changes.
    present: Plan
    runs: Mapping[str, Collection[str]]  # By each training run's folder, all that it learns with.
    if_changed: IfChanged

    @property
    def cautions(self) -> list[str]:
        return [_CAUTIONS[doubt].format(name) for name, doubt in self.begun.doubts.items()]

    def compare_digests(self) -> None:
        """Code that has only played matches may have been mended, so a replay decides on that."""
        names = sorted({*self.begun.files, *self.present.code})
        changed = [name for name in names if self._is_replaced(name) or self.is_edited(name)]
        if self.if_changed == "redo":
            mixed = [name for name, doubt in self.begun.doubts.items() if doubt != "unrepeatable"]
            self._discard({*changed, *mixed})
            return
        learnt = {name for run in filter(self._has_learnt, self.runs) for name in self.runs[run]}
        used = [name for name in changed if name in learnt or self._jobs_with([name])]
        if certain := [name for name in used if name in learnt or self._is_replaced(name)]:
            self.settle(certain, f"{listed(certain)} changed after part of it was done")
        self._discard({*changed} - {*used})

    def is_edited(self, name: str) -> bool:
        before, now = self.begun.code.get(name, {}), self.present.code.get(name, {})
        return any(before[file] != now[file] for file in before.keys() & now.keys())

    def settle(self, names: Collection[str], evidence: str) -> None:
        """Do as the user chose, now that those have changed."""
        if self.if_changed == "redo":
            self._discard(names)
        elif self.if_changed == "keep" or all(self._is_kept(name) for name in names):
            self.doubt(names, "changed")
        else:
            raise OtherRunError(
                f"{self.folder} can't simply go on: {evidence}. Add --if-changed redo to do that "
                "part again, or --if-changed keep to keep it, with a caution in the results "
                "(in Python, if_changed='redo' or 'keep')"
            )

    def doubt(self, names: Collection[str], doubt: Doubt) -> None:
        if names:
            self.begun.doubts |= {name: doubt for name in names if not self._is_kept(name)}
            self._save_as_they_are_now(names)

    def _is_kept(self, name: str) -> bool:
        return self.begun.doubts.get(name) == "changed"

    def _is_replaced(self, name: str) -> bool:
        """An older plan has the pickles of objects among its files. A replay judges those."""
        now = self.present.files.get(name)
        is_object = now is None and name in self.present.code
        return name in self.begun.files and self.begun.files[name] != now and not is_object

    def _has_learnt(self, run: str) -> bool:
        return any((self.folder / run).glob("*.npz"))

    def _jobs_with(self, names: Collection[str]) -> list[Path]:
        jobs = []
        for path in (self.folder / JOBS).glob("*.npz") if names else []:
            with contextlib.suppress(ValueError), reading(path, "a job"):  # It is played again.
                if set(names) & set(read_archive(path, JOB_FORMAT_VERSION)[0]["line_up"]):
                    jobs.append(path)
        return jobs

    def _discard(self, names: Collection[str]) -> None:
        """The plan comes last, so that a kill on the way leaves the change to be found again."""
        runs = [run for run, used in self.runs.items() if set(used) & set(names)]
        is_retrained = any(map(self._has_learnt, runs))  # Then any match may be of an old agent.
        for job in (
            [*(self.folder / JOBS).glob("*.npz")] if is_retrained else self._jobs_with(names)
        ):
            job.unlink()
        for run in filter(Path.exists, (self.folder / run for run in runs)):
            shutil.rmtree(run)
        for name in names:
            self.begun.doubts.pop(name, None)
        self._save_as_they_are_now(names)

    def _save_as_they_are_now(self, names: Collection[str]) -> None:
        """What the plan lacks, as an older one may, is added too."""
        begun, present = self.begun, self.present
        begun.files = present.files | {n: each for n, each in begun.files.items() if n not in names}
        begun.code = {
            name: files if name in names else files | begun.code.get(name, {})
            for name, files in present.code.items()
        }
        save_plan(begun, self.folder)
