"""The duels of two agents, which stop as soon as one is significantly better."""

import dataclasses
from collections.abc import Callable, Sequence

from runnerup.agents.match import Rotations
from runnerup.benchmarks.jobs.progress import share_of
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duels import leads_in
from runnerup.benchmarks.matches.duplicate import play_matches
from runnerup.benchmarks.matches.summaries import Side
from runnerup.benchmarks.stats.intervals import LOOKS, sign_at_a_look
from runnerup.benchmarks.stats.tally import Tally


def play_until_clear(
    longest: Sequence[Match], space: Workspace, on_progress: Callable[[float], None] | None
) -> tuple[list[Tally], int]:
    """Both duels as far as they went, and 1 or -1 if the first or the second agent is better."""
    most = longest[0].deals
    earlier: dict[tuple[int, int, int], Rotations] = {}
    for deals in [*(look for look in LOOKS if look < most), most]:
        matches = [dataclasses.replace(match, deals=deals) for match in longest]
        progress = share_of(on_progress, 0, deals / most)
        tallies = play_matches(matches, space, progress, earlier=earlier)
        named, swapped = (Side(*each, 0) for each in zip(matches, tallies, strict=True))
        (lead,) = leads_in({("a", "b"): named, ("b", "a"): swapped}, ["a", "b"])
        if sign := sign_at_a_look(lead.win_share):
            break
    return tallies, sign
