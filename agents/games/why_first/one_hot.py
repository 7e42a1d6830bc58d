"""The features `one_hot`: a small game's observation, spelt out. They know nothing of good play.

Who scores turns on exact spaces and gaps, which a network is slow to read from plain numbers.
Trained weights depend on these features and their order.
"""

from typing import Annotated

from runnerup.agents.policies.features import Features
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.why_first.observe import CARD_SCALE, SPACE_SCALE
from runnerup.envs.why_first.rules import Setup

FIGURES, KINDS, CARDS = 3, 9, 4  # The most of each that a preset has.
REACH = 6  # Spaces and gaps are told apart up to this far from 0.
RANGE = 2 * REACH + 2
SPACES = CARDS
HAND = SPACES + 2 * FIGURES * RANGE
UNSEEN = HAND + KINDS
PLAYED = UNSEEN + KINDS
SIZE = PLAYED + (CARDS - 2) * FIGURES * FIGURES


class Notes:
    hand_at: Annotated[int, "i8"]
    figures_at: Annotated[int, "i8"]
    played_at: Annotated[int, "i8"]


@fast_kernel
def describe(
    notes: Notes, setup: Setup, observation: Floats, actions: Ints, features: Floats
) -> None:
    out, in_hand = features[0], 0
    for kind in range(setup.num_kinds):
        held = int(observation[notes.hand_at + kind])
        in_hand += held
        out[UNSEEN + kind] = (setup.deck[kind] - held) / 2
        out[HAND + kind] = held
    for action in range(setup.wait_action):
        actions[0, action] = action
    out[min(max(in_hand - 1, 0), CARDS - 1)] = 1

    spaces = observation[notes.figures_at :]
    for figure in range(FIGURES):
        gap = spaces[figure] - spaces[(figure + 1) % FIGURES]
        write_number(spaces[figure] * SPACE_SCALE, out[SPACES + figure * RANGE :])
        write_number(gap * SPACE_SCALE, out[SPACES + (FIGURES + figure) * RANGE :])
    for move in range(min(setup.num_rounds - in_hand, CARDS - 2) * FIGURES * FIGURES):
        card = observation[notes.played_at + move] * CARD_SCALE
        out[PLAYED + move] = card / 2
        for kind in range(setup.num_kinds):
            out[UNSEEN + kind] -= (setup.values[kind] == card) / 2


@fast_kernel
def write_number(number: float, out: Floats) -> None:
    out[REACH + int(min(max(number, -REACH), REACH))] = 1
    out[RANGE - 1] = number / 4


def fits_one_hot(game: Game) -> bool:
    layout = game.observation_layout
    figures, kinds, cards = (layout[name].size for name in ("figures", "hand", "round"))
    return figures == FIGURES and kinds <= KINDS and cards <= CARDS and game.options["stages"] == 1


def _one_group(game: Game) -> int:
    if not fits_one_hot(game):
        raise DeclinedError(
            f"the policy one_hot needs one stage, two or three players, hands of at most {CARDS} "
            f"cards, and at most {KINDS} card values"
        )
    return 1


ONE_HOT = Features(
    describe=describe, notes=Notes, size=SIZE, groups=_one_group, actions_per_group=FIGURES * KINDS
)
