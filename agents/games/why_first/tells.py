"""The features `tells`: those of `figures`, with what each player has shown and what it wants.

Players tend to keep for the last round a card like those that they have played on themselves, so
those cards move the guess of where each figure ends. A player's *push* on a figure is how much it
would gain if that moved on. Trained weights depend on these numbers and their order.
"""

import dataclasses
from typing import Annotated

from runnerup.agents.games.why_first import features
from runnerup.agents.games.why_first.features import FIGURES, LUCKY_SCORE, RIVALS_LAST_CARD
from runnerup.agents.policies.soft import first_and_second, soft_sign
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.why_first.observe import CARD_SCALE
from runnerup.envs.why_first.rules import MAX_FIGURES, Setup

GUESS, ON_ITSELF, HIGHEST, LOWEST, STRENGTH = range(5)
OWN_STAKE, CHANCE_TO_WIN, OWN_PUSH, OTHERS_PUSH, TOLD = range(5, 10)
FIRST = FIGURES.size
NUDGE = 2.0


class Notes(features.Notes):
    played_at: Annotated[int, "i8"]
    told: Annotated[Floats, "f4", MAX_FIGURES, TOLD]
    rivals_stakes: Annotated[Floats, "f8", MAX_FIGURES, MAX_FIGURES]  # By rival and figure.
    pushes: Annotated[Floats, "f8", MAX_FIGURES, MAX_FIGURES]  # By figure and rival.


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    features.read(notes, setup, observation)
    if notes.hand_size < 2:
        features.write_groups(notes, setup, actions, out)
        return
    for figure in range(notes.count):
        clear(notes.told[figure])
    for player in range(setup.num_players):
        note_cards(notes, setup, observation[notes.played_at :], player)
        notes.spaces[player] += 2 * notes.told[player, GUESS] * (player > 0)
    note_pushes(notes, setup)
    features.write_groups(notes, setup, actions, out)
    for target in range(notes.count):
        first, second = features.bystanders(notes, target)
        for place, figure in enumerate((0, target, first, second)):
            for index in range(TOLD if figure or place < 2 else 0):
                out[target, FIRST + place * TOLD + index] = notes.told[figure, index]


@fast_kernel
def note_cards(notes: Notes, setup: Setup, played: Floats, player: int) -> None:
    told, rounds, excess = notes.told[player], setup.num_rounds - notes.hand_size, 0.0
    for past in range(rounds):
        for target in range(notes.count):
            card = played[(past * notes.count + player) * notes.count + target] * CARD_SCALE
            if card:
                told[HIGHEST] = max(told[HIGHEST], card / 3) if past else card / 3
                told[LOWEST] = min(told[LOWEST], card / 3) if past else card / 3
                told[STRENGTH] += (abs(card) - 2) / rounds
                if target == player:
                    told[ON_ITSELF] += 1 / 2
                    excess += card - RIVALS_LAST_CARD
    told[GUESS] = 1.5 * soft_sign(excess, 6)


@fast_kernel
def note_pushes(notes: Notes, setup: Setup) -> None:
    for rival in range(1, setup.num_players):
        note_stakes(notes, rival)
    for figure in range(notes.count):
        features.move(notes, figure, notes.spaces[figure])
    for figure in range(notes.count):
        space, told = notes.spaces[figure], notes.told[figure]
        clear(notes.pushes[figure])
        add_outlooks(notes, setup, figure, space + NUDGE, 1)
        add_outlooks(notes, setup, figure, space - NUDGE, -1)
        features.move(notes, figure, space)
        for rival in range(1, setup.num_players):
            push = soft_sign(notes.pushes[figure, rival], 0.15)
            told[OWN_PUSH if rival == figure else OTHERS_PUSH] += push


@fast_kernel
def note_stakes(notes: Notes, rival: int) -> None:
    now = first_and_second(notes.totals, notes.count, rival, notes.total_noise)[1]
    for figure in range(notes.count):
        total = notes.totals[figure]
        notes.totals[figure] += notes.spaces[figure] + LUCKY_SCORE + NUDGE
        then = first_and_second(notes.totals, notes.count, rival, notes.total_noise)[1]
        notes.totals[figure] = total
        notes.rivals_stakes[rival, figure] = (then - now) * (2.25 + 0.75 * notes.total_noise)
    notes.told[rival, OWN_STAKE] = notes.rivals_stakes[rival, rival]
    notes.told[rival, CHANCE_TO_WIN] = 4 * now - 1


@fast_kernel
def add_outlooks(notes: Notes, setup: Setup, figure: int, space: float, sign: int) -> None:
    """Each rival's, with that figure on that space."""
    features.move(notes, figure, space)
    features.weigh(notes)
    for rival in range(1, setup.num_players):
        for scorer in range(notes.count):
            stake = notes.rivals_stakes[rival, scorer]
            notes.pushes[figure, rival] += sign * notes.scores[scorer] * stake


TELLS = dataclasses.replace(FIGURES, describe=describe, notes=Notes, size=FIRST + 4 * TOLD)
