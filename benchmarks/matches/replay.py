"""Playing finished deals again, to see if a user's agent is still the one that played them.

No digest can show that: its code may read a model's file, or ask a server.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from runnerup.agents.match import Rotations
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.deals import Deals, Match, jobs_of

_FEW_DEALS = 2


@dataclasses.dataclass(frozen=True, eq=False)
class _Replay:
    """A job. Agents are seeded for all of a job's deals at once, so it takes them all."""

    deals: Deals
    before: Rotations
    names: list[str]  # Of the agents in question.

    def __call__(self) -> Literal["same", "changed", "unrepeatable"]:
        play, count = self.deals.play, self.deals.count
        # A language model that samples shows it here, at a small part of the cost.
        once, twice = (play(_FEW_DEALS, recorded=_FEW_DEALS).actions for _ in range(2))
        if not np.array_equal(once, twice):
            return "unrepeatable"
        if _end_alike(now := play(count), self.before):
            return "same"
        return "changed" if _end_alike(now, play(count)) else "unrepeatable"

    def __str__(self) -> str:
        return f"the replay of {self.deals}"


def replay_finished_deals(matches: Sequence[Match], space: Workspace, stage: str = "match") -> bool:
    """Once for each of the user's agents in each game. Returns whether any has changed."""
    if not (finished := space.finished):
        return False
    verdicts = dict(space.run(_replays(matches, space, stage, finished.folder)))

    def names_with(verdict: str) -> list[str]:
        return sorted({name for job in verdicts if verdicts[job] == verdict for name in job.names})

    if changed := names_with("changed"):
        finished.settle(changed, f"{' or '.join(changed)} now plays finished deals differently")
    unrepeatable = [name for name in names_with("unrepeatable") if name not in changed]
    finished.doubt([*filter(finished.is_edited, names_with("same"))], "edited")
    finished.doubt(unrepeatable, "unrepeatable")
    return bool(changed)


def _replays(
    matches: Sequence[Match], space: Workspace, stage: str, folder: Path
) -> Iterator[_Replay]:
    def in_question(match: Match) -> dict[str, str]:
        return {
            spec.identity: spec.name
            for spec in match.agents
            if spec.runs_code
            and spec.name in space.plan.code
            and (spec.identity, match.game) not in space.checked
        }

    # The fewer of them in a match, the surer it is who has changed.
    for number, match in sorted(enumerate(matches), key=lambda each: len(in_question(each[1]))):
        names = in_question(match)
        for job in jobs_of(stage, number, match, space.seating) if names else ():
            if before := job.load(folder):
                space.checked.update((identity, match.game) for identity in names)
                yield _Replay(job, before, [*names.values()])
                break
    # The others have finished nothing, so what they finish from now on is their own.
    space.checked.update((each, match.game) for match in matches for each in in_question(match))


def _end_alike(one: Rotations, other: Rotations) -> bool:
    return np.array_equal(one.wins, other.wins) and np.array_equal(one.returns, other.returns)
