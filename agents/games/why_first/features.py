"""The features `figures`: each figure as a target for the cards in hand.

Figures count from one's own. A figure's *stake* is what its scoring would add to one's chance of
ending second. The *outlook* is the sum of the stakes, each times the chance that its figure scores.
Trained weights depend on these numbers and their order. The constants only bring each near to 1.
"""

import math
from typing import Annotated

from runnerup.agents.policies.features import Features
from runnerup.agents.policies.soft import first_and_second, soft_sign, with_another
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.why_first.observe import SPACE_SCALE, STAGE_SCALE, TOTAL_SCALE
from runnerup.envs.why_first.rules import FAR_BEHIND, MAX_FIGURES, MAX_ROUNDS, Setup

RIVALS_LAST_CARD, LUCKY_SCORE = 0.8, 0.5
CHOICES = MAX_ROUNDS - 1  # The rounds that have one.
SITUATION, FIGURE, BYSTANDER, CARD = CHOICES + 10, 12, 5, 3
OWN = SITUATION + 2
TARGET, BYSTANDERS = OWN + FIGURE, OWN + 2 * FIGURE
CARDS = BYSTANDERS + 2 * BYSTANDER


class Notes:
    hand_at: Annotated[int, "i8"]
    stage_at: Annotated[int, "i8"]
    figures_at: Annotated[int, "i8"]
    totals_at: Annotated[int, "i8"]
    count: Annotated[int, "i8"]  # Of the figures.
    hand_size: Annotated[int, "i8"]
    hand_sum: Annotated[float, "f8"]
    kinds: Annotated[Ints, "i8", MAX_ROUNDS]  # The hand, lowest first.
    stages_left: Annotated[float, "f8"]
    space_noise: Annotated[float, "f8"]
    total_noise: Annotated[float, "f8"]
    chance_to_win: Annotated[float, "f8"]
    # By figure.
    totals: Annotated[Floats, "f8", MAX_FIGURES]
    spaces: Annotated[Floats, "f8", MAX_FIGURES]  # With its last card, as far as can be guessed.
    leads: Annotated[Floats, "f8", MAX_FIGURES]  # The chance that it ends the stage first.
    scores: Annotated[Floats, "f8", MAX_FIGURES]  # And second.
    stakes: Annotated[Floats, "f8", MAX_FIGURES]
    # By figure and other figure: the chance that the other ends the stage ahead of it.
    behind: Annotated[Floats, "f8", MAX_FIGURES, MAX_FIGURES]
    kept: Annotated[Floats, "f8", MAX_FIGURES, 2]  # One figure's, while a card is tried on it.


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    read(notes, setup, observation)
    write_groups(notes, setup, actions, out)


@fast_kernel
def write_groups(notes: Notes, setup: Setup, actions: Ints, out: Floats) -> None:
    if notes.hand_size < 2:
        actions[0, 0] = notes.kinds[0] * notes.count if notes.hand_size else setup.wait_action
        return
    for figure in range(notes.count):
        move(notes, figure, notes.spaces[figure])
    outlook = weigh(notes)
    write_situation(notes, setup, outlook, out[0])
    write_figure(notes, 0, out[0, OWN:])
    for target in range(notes.count):
        for shared in range(TARGET):
            out[target, shared] = out[0, shared]
        out[target, SITUATION], out[target, SITUATION + 1] = (
            target == 0,
            target >= setup.num_players,
        )
        write_figure(notes, target, out[target, TARGET:])
        write_bystanders(notes, target, out[target, BYSTANDERS:])
    write_cards(notes, setup, outlook, actions, out)


@fast_kernel
def read(notes: Notes, setup: Setup, observation: Floats) -> None:
    notes.count, notes.hand_size, notes.hand_sum = setup.num_figures, 0, 0.0
    for kind in range(setup.num_kinds):
        for _ in range(min(int(observation[notes.hand_at + kind]), MAX_ROUNDS - notes.hand_size)):
            notes.kinds[notes.hand_size] = kind
            notes.hand_size += 1
            notes.hand_sum += setup.values[kind]
    notes.stages_left = setup.num_stages - observation[notes.stage_at] * STAGE_SCALE
    notes.space_noise = 1 + 0.7 * notes.hand_size
    notes.total_noise = 1 + 4 * math.sqrt(notes.stages_left)
    for figure in range(notes.count):
        last_card = RIVALS_LAST_CARD if figure else notes.hand_sum / max(notes.hand_size, 1)
        notes.spaces[figure] = observation[notes.figures_at + figure] * SPACE_SCALE + last_card
        notes.totals[figure] = observation[notes.totals_at + figure] * TOTAL_SCALE
    notes.chance_to_win = first_and_second(notes.totals, notes.count, 0, notes.total_noise)[1]


@fast_kernel
def move(notes: Notes, figure: int, space: float) -> None:
    """Note what depends on that figure's space alone, or on that and one other's."""
    notes.spaces[figure] = space
    notes.stakes[figure] = stake(notes, figure, 0)
    for other in range(notes.count):
        if other != figure:
            sign = soft_sign(notes.spaces[other] - space, notes.space_noise)
            notes.behind[figure, other] = 0.5 + 0.5 * sign
            notes.behind[other, figure] = 0.5 - 0.5 * sign


@fast_kernel
def weigh(notes: Notes) -> float:
    """Note each figure's chances on its present space, and return the outlook."""
    outlook = 0.0
    for figure in range(notes.count):
        first, second = 1.0, 0.0
        for other in range(notes.count):
            if other != figure:
                first, second = with_another(first, second, notes.behind[figure, other])
        notes.leads[figure], notes.scores[figure] = first, second
        outlook += second * notes.stakes[figure]
    return outlook


@fast_kernel
def stake(notes: Notes, figure: int, moved: int) -> float:
    total = notes.totals[figure]
    notes.totals[figure] += notes.spaces[figure] + moved + LUCKY_SCORE
    chance = first_and_second(notes.totals, notes.count, 0, notes.total_noise)[1]
    notes.totals[figure] = total
    return (chance - notes.chance_to_win) * (2.25 + 0.75 * notes.total_noise)


@fast_kernel
def leads_over_best_two(values: Floats, count: int, figure: int) -> tuple[float, float]:
    best = next_best = float(FAR_BEHIND)
    for other in range(count):
        if other != figure:
            best, next_best = max(best, values[other]), max(next_best, min(best, values[other]))
    return values[figure] - best, values[figure] - next_best


@fast_kernel
def write_situation(notes: Notes, setup: Setup, outlook: float, out: Floats) -> None:
    out[0], out[1] = notes.stages_left == 0, math.sqrt(notes.stages_left) - 1
    out[2], out[3] = (notes.count - 4) / 2, setup.num_players < notes.count
    out[4] = 3 * first_and_second(notes.totals, notes.count, 0, notes.total_noise)[0] - 0.7
    out[5], out[6] = 4 * notes.chance_to_win - 1, 2 * outlook
    out[7] = notes.hand_sum / notes.hand_size / 3
    out[8] = setup.values[notes.kinds[0]] / 3
    out[9] = setup.values[notes.kinds[notes.hand_size - 1]] / 3
    out[10 + MAX_ROUNDS - notes.hand_size] = 1


@fast_kernel
def write_figure(notes: Notes, figure: int, out: Floats) -> None:
    out[0] = notes.spaces[figure] / 6
    out[1], out[2] = 3 * notes.leads[figure] - 0.7, 4 * notes.scores[figure] - 1
    out[3], out[4] = notes.stakes[figure], 2 * notes.scores[figure] * notes.stakes[figure]
    out[5], out[6] = stake(notes, figure, 4), stake(notes, figure, -4)
    over_best, over_next = leads_over_best_two(notes.spaces, notes.count, figure)
    out[7], out[8] = 1.5 * soft_sign(over_best, 4), 1.5 * soft_sign(over_next, 4)
    over_best, over_next = leads_over_best_two(notes.totals, notes.count, figure)
    out[9], out[10] = 1.5 * soft_sign(over_best, 6), 1.5 * soft_sign(over_next, 6)
    out[11] = 1.5 * soft_sign(notes.totals[figure] - notes.totals[0], 6)


@fast_kernel
def bystanders(notes: Notes, target: int) -> tuple[int, int]:
    """The two farthest rivals that are not the target, or 0 for none."""
    first = second = 0
    for rival in range(1, notes.count):
        if rival != target:
            if first == 0 or notes.spaces[rival] > notes.spaces[first]:
                first, second = rival, first
            elif second == 0 or notes.spaces[rival] > notes.spaces[second]:
                second = rival
    return first, second


@fast_kernel
def write_bystanders(notes: Notes, target: int, out: Floats) -> None:
    first, second = bystanders(notes, target)
    for at, rival in ((0, first), (BYSTANDER, second)):
        if rival:
            out[at], out[at + 1] = notes.spaces[rival] / 6, 4 * notes.scores[rival] - 1
            out[at + 2] = notes.stakes[rival]
            out[at + 3] = 1.5 * soft_sign(notes.totals[rival] - notes.totals[0], 6)
            out[at + 4] = 1.5 * soft_sign(notes.spaces[rival] - notes.spaces[target], 4)


@fast_kernel
def write_cards(notes: Notes, setup: Setup, outlook: float, actions: Ints, out: Floats) -> None:
    """Each card on each figure. The lowest has the first slot, and the highest the last."""
    space = notes.spaces[0] - notes.hand_sum / notes.hand_size
    for index in range(notes.hand_size):
        kind = notes.kinds[index]
        if index and kind == notes.kinds[index - 1]:
            continue
        slot = MAX_ROUNDS - 1 if kind == notes.kinds[notes.hand_size - 1] else index
        card, at = setup.values[kind], CARDS + slot * CARD
        move(notes, 0, space + (notes.hand_sum - card) / (notes.hand_size - 1))
        for target in range(notes.count):
            before, its_stake = notes.spaces[target], notes.stakes[target]
            for other in range(notes.count):
                notes.kept[other, 0] = notes.behind[target, other]
                notes.kept[other, 1] = notes.behind[other, target]
            move(notes, target, before + card)
            actions[target, slot] = kind * notes.count + target
            out[target, at], out[target, at + 1] = card / 3, 6 * (weigh(notes) - outlook)
            out[target, at + 2] = 4 * notes.scores[target] - 1
            notes.spaces[target], notes.stakes[target] = before, its_stake
            for other in range(notes.count):
                notes.behind[target, other] = notes.kept[other, 0]
                notes.behind[other, target] = notes.kept[other, 1]


def _count_figures(game: Game) -> int:
    return game.observation_layout["figures"].size


FIGURES = Features(
    describe=describe,
    notes=Notes,
    size=CARDS + MAX_ROUNDS * CARD,
    groups=_count_figures,
    actions_per_group=MAX_ROUNDS,
    any_options=("num_players", "preset"),  # A preset only names the other options.
)
