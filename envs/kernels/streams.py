"""Random numbers with no generator: each is a hash of a seed, a purpose and a count.

Nothing is used up, so one seed gives the same deals whatever the players do, and a table's
`seed` is all of its random state.
"""

import secrets
from enum import IntEnum

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Ints, Words
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import entry_point, fast_kernel, kernel

# The constants of SplitMix64 (Steele, Lea and Flood), with Stafford's thirteenth mixer.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


class Purpose(IntEnum):
    """What the shared code draws for. Games number their own purposes from 0."""

    ROW = 100
    NEXT_GAME = 101
    EVALUATION = 102
    RESAMPLE = 103
    RANDOM_ACTIONS = 104
    SUBSTITUTE = 105
    SEAT = 106
    AGENT = 107
    ROLLOUT = 108
    LEARNING_CURVE = 109
    TRIAL = 110
    COPY = 111
    WORKER = 112


# A derived seed's top two bits say what it is for, so that the deals of evaluation can never be
# those of training, and a determinization never has the future of a real one.
_RANGE_OF = {Purpose.EVALUATION: 1, Purpose.RESAMPLE: 2}
_NEXT_GAME = int(Purpose.NEXT_GAME)


@fast_kernel
def branch(key: np.uint64, label: int) -> np.uint64:
    """Output number `label` of the SplitMix64 sequence that starts at `key`."""
    mixed = key + _GAMMA * np.uint64(label + 1)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST_MULTIPLIER
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND_MULTIPLIER
    return mixed ^ (mixed >> np.uint64(31))


@fast_kernel
def stream(seed: np.uint64, purpose: int, number: int) -> np.uint64:
    """The key of one random stream, such as stage 3's deal. Number your purposes from 0 to 99."""
    return branch(branch(branch(seed, 0), purpose), number)


@fast_kernel
def below(key: np.uint64, draw: int, bound: int) -> int:
    """A stream's draw number `draw`, from 0 to `bound - 1`, biased by at most `bound / 2**32`."""
    return int(np.int64(((branch(key, draw) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)))


@kernel
def shuffle(cards: Ints, count: int, key: np.uint64) -> None:
    """Put the first `count` cards in a random order."""
    for last in range(count - 1, 0, -1):
        other = below(key, last, last + 1)
        cards[last], cards[other] = cards[other], cards[last]


@fast_kernel
def shuffled_deck(counts: Ints, key: np.uint64, deck: Ints) -> int:
    """Fill `deck` with `counts[kind]` cards of each kind in a random order; return how many."""
    clear(deck)
    size = 0
    for kind in range(len(counts)):
        for _ in range(counts[kind]):
            deck[size] = kind
            size += 1
    shuffle(deck, size, key)
    return size


@fast_kernel
def _child(parent: np.uint64, purpose: int, number: int, tag: int) -> np.uint64:
    return (stream(parent, purpose, number) >> np.uint64(2)) | (np.uint64(tag) << np.uint64(62))


@fast_kernel
def next_seed(seed: np.uint64) -> np.uint64:
    """Of the game that follows this one in a batch's row."""
    return _child(seed, _NEXT_GAME, 0, 0)


@entry_point
def _derive(parents: Words, purpose: int, first: int, stride: int, tag: int, out: Words) -> None:
    for index in range(len(out)):
        out[index] = _child(parents[index], purpose, first + stride * index, tag)


def derive_seeds(seed: int, purpose: Purpose, count: int, first: int = 0) -> Words:
    """Children of `seed` from number `first` on. Neighbouring seeds have none in common."""
    seeds = np.full(count, seed, np.uint64)
    _derive(seeds, int(purpose), first, 1, _RANGE_OF.get(purpose, 0), seeds)
    return seeds


def derive_seed(seed: int, purpose: Purpose, number: int = 0) -> int:
    return int(derive_seeds(seed, purpose, 1, number)[0])


def derive_from_each(seeds: Words, purpose: Purpose) -> Words:
    """The first child of each seed."""
    children = seeds.copy()
    _derive(children, int(purpose), 0, 0, _RANGE_OF.get(purpose, 0), children)
    return children


def given_or_fresh(seed: object) -> int:
    """The user's seed, checked, or one from the operating system."""
    return secrets.randbits(62) if seed is None else checks.seed(seed)
