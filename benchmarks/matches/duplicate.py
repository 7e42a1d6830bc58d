"""Duplicate matches, cut into jobs: each deal is played with every rotation of the agents."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from runnerup.agents.match import EFFORTS, Rotations, play_rotations
from runnerup.agents.naming.catalogue import AgentSource, name_of
from runnerup.agents.seating import Seating
from runnerup.base import checks
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Ints, Json, Words
from runnerup.base.reading import reading
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.stats.tally import Tally
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of
from runnerup.envs.core.records import Record
from runnerup.envs.kernels.streams import Purpose, derive_seeds

FORMAT_VERSION = 1
JOBS, RECORDS = "jobs", "records"
MOST_DEALS = 10_000_000
MOST_RECORDS = 10_000
_LARGEST = 1e9  # Of any figure in a job's file.
_SMALLEST_JOB, _LARGEST_JOB, _JOBS_A_DOUBLING = 32, 1024, 8


@dataclasses.dataclass(frozen=True)
class Match:
    """The last of `agents` fills the seats that are left."""

    game: Game
    agents: Sequence[AgentSource]
    deals: int
    seed: int
    records: int = 0

    @property
    def agent_at(self) -> Ints:
        """Which agent has each place in the line-up."""
        return np.minimum(np.arange(self.game.num_players), len(self.agents) - 1)

    @property
    def line_up(self) -> list[AgentSource]:
        return [self.agents[index] for index in self.agent_at]


@dataclasses.dataclass(frozen=True)
class _Deals:
    """A job: some deals of one match."""

    number: int
    match: Match
    first: int
    count: int
    stage: str
    seating: Seating

    def __call__(self) -> Rotations:
        match = self.match
        deals_to_record = -(-match.records // match.game.num_players) - self.first
        return play_rotations(
            match.game, match.line_up, self.seeds, max(deals_to_record, 0), self.seating
        )

    def __str__(self) -> str:
        agents = ", ".join(map(name_of, self.match.agents))
        return f"deals {self.first} to {self.first + self.count - 1} of {agents}"

    @property
    def seeds(self) -> Words:
        return derive_seeds(self.match.seed, Purpose.EVALUATION, self.count, self.first)

    @property
    def header(self) -> Json:
        return {
            "format_version": FORMAT_VERSION,
            **identity_of(self.match.game),
            "line_up": [name_of(agent) for agent in self.match.line_up],
            "seed": self.match.seed,
            "first": self.first,
        }

    def path_in(self, folder: Path) -> Path:
        return folder / JOBS / f"{self.stage}-{self.number}-deal-{self.first}.npz"


def play_matches(
    matches: Sequence[Match],
    space: Workspace,
    on_progress: Callable[[float], None] | None,
    stage: str = "match",
    earlier: dict[tuple[int, int, int], Rotations] | None = None,
) -> list[Tally]:
    """Jobs that are in the folder already are read, and the others added as they finish.

    `stage` begins their files' names. `earlier` keeps them in memory too, for a longer match.
    """
    tallies = [Tally(match.deals, match.game.num_players, match.seed) for match in matches]
    deals_in_all, deals_done = sum(match.deals for match in matches), 0

    def count(job: _Deals, played: Rotations) -> None:
        nonlocal deals_done
        tallies[job.number].add(job.first, played)
        deals_done += job.count
        if earlier is not None:
            earlier[job.number, job.first, job.count] = played
        if on_progress:
            on_progress(deals_done / deals_in_all)

    def unfinished() -> Iterator[_Deals]:
        for number, match in enumerate(matches):
            for first, size in job_bounds(match.deals):
                job = _Deals(number, match, first, size, stage, space.seating)
                played = (earlier or {}).get((number, first, size))
                if played := played or (_load(job, space.folder) if space.folder else None):
                    count(job, played)
                else:
                    yield job

    for job, played in space.run(unfinished()):
        if space.folder:
            _save(job, played, space.folder)
        count(job, played)
    return tallies


def checked_records(record: object, out: object) -> int:
    count = checks.integer("record", record, 0, MOST_RECORDS)
    if count and out is None:
        raise ValueError("records need a folder to go in: give --out too")
    return count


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


def _save(job: _Deals, played: Rotations, folder: Path) -> None:
    path = job.path_in(folder)
    path.parent.mkdir(exist_ok=True)
    _save_records(job, played, folder)  # First, since the job's own file marks it as finished.
    arrays = {"seeds": job.seeds, "wins": played.wins, "returns": played.returns}
    write_archive(path, job.header, arrays | {"effort": played.effort}, compress=True)


def _save_records(job: _Deals, played: Rotations, folder: Path) -> None:
    match, players = job.match, job.match.game.num_players
    names = [name_of(agent) for agent in match.line_up]
    for deal, rotation in np.ndindex(played.actions.shape[:2]):
        if (number := (job.first + deal) * players + rotation) < match.records:
            seated = [names[(seat - rotation) % players] for seat in range(players)]
            actions = played.actions[deal, rotation]
            record = Record.from_actions(match.game, int(job.seeds[deal]), seated, actions)
            record.save(folder / RECORDS / f"match-{job.number}-game-{number:04}.json")


def _load(job: _Deals, folder: Path) -> Rotations | None:
    """None if the job's file is missing or damaged: it is simply played again."""
    path, players = job.path_in(folder), job.match.game.num_players
    shapes = [(job.count, players, players)] * 2 + [(players, EFFORTS)]
    with contextlib.suppress(FileNotFoundError, ValueError, IndexError), reading(path, "a job"):
        header, arrays = read_archive(path, FORMAT_VERSION)
        # An older job has no counts of replies.
        effort = np.pad(arrays["effort"], [(0, 0), (0, EFFORTS - arrays["effort"].shape[-1])])
        wins, returns, _ = parts = [arrays["wins"], arrays["returns"], effort]
        are_numbers = all(part.dtype == float and (abs(part) < _LARGEST).all() for part in parts)
        are_sound = are_numbers and (wins >= 0).all() and (effort >= 0).all()
        if header == job.header and [part.shape for part in parts] == shapes and are_sound:
            return Rotations(wins, returns, effort, np.zeros(0, np.int64))
    return None
