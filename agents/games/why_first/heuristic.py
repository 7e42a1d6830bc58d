"""Why First?: play the card that most raises the chance of ending with the second total.

It looks one card ahead, and plans which card to keep for its own figure in round 5. All that the
others will do is noise, wider the more stages are left. Figures count from its own.
"""

import math
from typing import Annotated

from runnerup.agents.notes import locate_fields
from runnerup.agents.policies.soft import first_and_second
from runnerup.agents.shortlist import Heuristic, Shortlist, offer
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.why_first.observe import SPACE_SCALE, STAGE_SCALE, TOTAL_SCALE
from runnerup.envs.why_first.rules import MAX_FIGURES, Setup

# Fitted by random search, to win against random players.
SPACE_NOISE = 3.5
TOTAL_NOISE, TOTAL_NOISE_A_STAGE = 1.25, 4.75
RIVALS_LAST_CARD, DRIFT_A_ROUND = 1.4, 0.5  # The deck's cards are more often forward than back.
LUCKY_SCORE = 0.8  # What a figure is expected to gain from the cards that make it second.


class Guide(Shortlist):
    hand_at: Annotated[int, "i8"]
    stage_at: Annotated[int, "i8"]
    figures_at: Annotated[int, "i8"]
    totals_at: Annotated[int, "i8"]
    spaces: Annotated[Floats, "f8", MAX_FIGURES]  # Where each is expected to end the stage.
    totals: Annotated[Floats, "f8", MAX_FIGURES]


@fast_kernel
def suggest(guide: Guide, setup: Setup, observation: Floats, mask: Bools) -> None:
    hand, figures = observation[guide.hand_at :], setup.num_figures
    rounds_left = 0.0
    for kind in range(setup.num_kinds):
        rounds_left += hand[kind]
    if rounds_left == 1:
        for kind in range(setup.num_kinds):
            if hand[kind]:
                offer(guide, kind * figures, 0.0)
        return

    stages_left = setup.num_stages - observation[guide.stage_at] * STAGE_SCALE
    total_noise = TOTAL_NOISE + TOTAL_NOISE_A_STAGE * math.sqrt(stages_left)
    for figure in range(figures):
        drift = RIVALS_LAST_CARD * (figure > 0) + DRIFT_A_ROUND * (rounds_left - 2)
        guide.spaces[figure] = observation[guide.figures_at + figure] * SPACE_SCALE + drift
        guide.totals[figure] = observation[guide.totals_at + figure] * TOTAL_SCALE
    as_it_stands = chance_of_second(guide.totals, figures, 0, total_noise)

    for kind in range(setup.num_kinds):
        for target in range(figures if hand[kind] else 0):
            best = -1.0
            guide.spaces[target] += setup.values[kind]
            for kept in range(setup.num_kinds):
                if hand[kept] > (kept == kind):
                    guide.spaces[0] += setup.values[kept]
                    best = max(best, outlook(guide, figures, total_noise, as_it_stands))
                    guide.spaces[0] -= setup.values[kept]
            guide.spaces[target] -= setup.values[kind]
            offer(guide, kind * figures + target, best)


@fast_kernel
def outlook(guide: Guide, figures: int, total_noise: float, as_it_stands: float) -> float:
    """How much this stage's scoring is expected to add to the chance of winning."""
    gain = 0.0
    for scorer in range(figures):
        total = guide.totals[scorer]
        guide.totals[scorer] += guide.spaces[scorer] + LUCKY_SCORE
        change = chance_of_second(guide.totals, figures, 0, total_noise) - as_it_stands
        guide.totals[scorer] = total
        gain += chance_of_second(guide.spaces, figures, scorer, SPACE_NOISE) * change
    return gain


@fast_kernel
def chance_of_second(values: Floats, count: int, figure: int, noise: float) -> float:
    """The chance that exactly one other ends ahead, if each lead is blurred by `noise`."""
    return first_and_second(values, count, figure, noise)[1]


HEURISTIC = Heuristic(
    suggest=suggest, guide=Guide, prepare=locate_fields, effort=2925, candidates=6, guided_steps=4
)
