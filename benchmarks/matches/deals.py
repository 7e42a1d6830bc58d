"""A job of a match: some of its deals, and the file that keeps them."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from runnerup.agents.match import EFFORTS, Rotations, play_rotations
from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.seating import Seating
from runnerup.base import checks
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Ints, Json, Words
from runnerup.base.reading import reading
from runnerup.benchmarks.jobs.finished_work import JOB_FORMAT_VERSION, JOBS
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of, with_defaults
from runnerup.envs.core.records import Record
from runnerup.envs.kernels.streams import Purpose, derive_seeds

RECORDS = "records"
_LARGEST = 1e9  # Of any figure in a job's file.
_SMALLEST_JOB, _LARGEST_JOB, _JOBS_A_DOUBLING = 32, 1024, 8


@dataclasses.dataclass(frozen=True)
class Match:
    """The last of `agents` fills the seats that are left."""

    game: Game
    agents: Sequence[AgentSpec]
    deals: int
    seed: int
    records: int = 0

    @property
    def agent_at(self) -> Ints:
        """Which agent has each place in the line-up."""
        return np.minimum(np.arange(self.game.num_players), len(self.agents) - 1)

    @property
    def line_up(self) -> list[AgentSpec]:
        return [self.agents[index] for index in self.agent_at]


@dataclasses.dataclass(frozen=True)
class Deals:
    stage: str
    number: int  # Of the match.
    match: Match
    first: int
    count: int
    seating: Seating

    def __call__(self) -> Rotations:
        deals_to_record = -(-self.match.records // self.match.game.num_players) - self.first
        return self.play(self.count, recorded=max(deals_to_record, 0))

    def __str__(self) -> str:
        agents = ", ".join(spec.label for spec in self.match.agents)
        return f"deals {self.first} to {self.first + self.count - 1} of {agents}"

    def play(self, count: int, recorded: int = 0) -> Rotations:
        match = self.match
        return play_rotations(
            match.game, match.line_up, self._seeds[:count], recorded, self.seating
        )

    def save(self, played: Rotations, folder: Path) -> None:
        path = self._path_in(folder)
        path.parent.mkdir(exist_ok=True)
        self._save_records(played, folder)  # First, since the job's own file marks it as finished.
        arrays = {"seeds": self._seeds, "wins": played.wins, "returns": played.returns}
        write_archive(path, self._header, arrays | {"effort": played.effort}, compress=True)

    def load(self, folder: Path) -> Rotations | None:
        """None if the job's file is missing or damaged: it is simply played again."""
        path, players = self._path_in(folder), self.match.game.num_players
        shapes = [(self.count, players, players)] * 2 + [(players, EFFORTS)]
        with contextlib.suppress(FileNotFoundError, ValueError, IndexError), reading(path, "a job"):
            header, arrays = read_archive(path, JOB_FORMAT_VERSION)
            options = checks.mapping("options", header.get("options"))
            header["options"] = with_defaults(self.match.game, options)
            # An older job has no counts of replies.
            effort = np.pad(arrays["effort"], [(0, 0), (0, EFFORTS - arrays["effort"].shape[-1])])
            wins, returns, _ = parts = [arrays["wins"], arrays["returns"], effort]
            are_numbers = all(
                each.dtype == float and (abs(each) < _LARGEST).all() for each in parts
            )
            are_sound = are_numbers and (wins >= 0).all() and (effort >= 0).all()
            if header == self._header and [part.shape for part in parts] == shapes and are_sound:
                return Rotations(wins, returns, effort, np.zeros(0, np.int64))
        return None

    @property
    def _seeds(self) -> Words:
        return derive_seeds(self.match.seed, Purpose.EVALUATION, self.count, self.first)

    @property
    def _header(self) -> Json:
        return {
            "format_version": JOB_FORMAT_VERSION,
            **identity_of(self.match.game),
            "line_up": [spec.name for spec in self.match.line_up],
            "seed": self.match.seed,
            "first": self.first,
        }

    def _path_in(self, folder: Path) -> Path:
        return folder / JOBS / f"{self.stage}-{self.number}-deal-{self.first}.npz"

    def _save_records(self, played: Rotations, folder: Path) -> None:
        match, players = self.match, self.match.game.num_players
        labels = [spec.label for spec in match.line_up]
        for deal, rotation in np.ndindex(played.actions.shape[:2]):
            if (number := (self.first + deal) * players + rotation) < match.records:
                seated = [labels[(seat - rotation) % players] for seat in range(players)]
                actions = played.actions[deal, rotation]
                record = Record.from_actions(match.game, int(self._seeds[deal]), seated, actions)
                record.save(folder / RECORDS / f"match-{self.number}-game-{number:04}.json")


def jobs_of(stage: str, number: int, match: Match, seating: Seating) -> Iterator[Deals]:
    return (Deals(stage, number, match, *bounds, seating) for bounds in job_bounds(match.deals))


def job_bounds(deals: int) -> Iterator[tuple[int, int]]:
    """Each job's first deal and size. Small jobs suit slow agents, and large ones fast agents.

    Agents are seeded for each job, so these bounds are part of what a seed means.
    """
    first, size = 0, _SMALLEST_JOB
    while first < deals:
        yield first, min(size, deals - first)
        first += size
        if first >= 2 * _JOBS_A_DOUBLING * size:
            size = min(2 * size, _LARGEST_JOB)
