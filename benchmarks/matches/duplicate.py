"""Duplicate matches, cut into jobs: each deal is played with every rotation of the agents."""

from collections.abc import Callable, Iterator, Sequence

from runnerup.agents.match import Rotations
from runnerup.base import checks
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.deals import Deals, Match, jobs_of
from runnerup.benchmarks.matches.replay import replay_finished_deals
from runnerup.benchmarks.stats.tally import Tally

MOST_DEALS = 10_000_000
MOST_RECORDS = 10_000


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
    replay_finished_deals(matches, space, stage)
    tallies = [Tally(match.deals, match.game.num_players, match.seed) for match in matches]
    deals_in_all, deals_done = sum(match.deals for match in matches), 0

    def count(job: Deals, played: Rotations) -> None:
        nonlocal deals_done
        tallies[job.number].add(job.first, played)
        deals_done += job.count
        if earlier is not None:
            earlier[job.number, job.first, job.count] = played
        if on_progress:
            on_progress(deals_done / deals_in_all)

    def unfinished() -> Iterator[Deals]:
        for number, match in enumerate(matches):
            for job in jobs_of(stage, number, match, space.seating):
                played = (earlier or {}).get((number, job.first, job.count))
                if played := played or (job.load(space.folder) if space.folder else None):
                    count(job, played)
                else:
                    yield job

    for job, played in space.run(unfinished()):
        if space.folder:
            job.save(played, space.folder)
        count(job, played)
    return tallies


def checked_records(record: object, out: object) -> int:
    count = checks.integer("record", record, 0, MOST_RECORDS)
    if count and out is None:
        raise ValueError("records need a folder to go in: give --out too")
    return count
