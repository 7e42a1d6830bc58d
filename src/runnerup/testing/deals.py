"""The check that `list_deals` holds all of a game's chance, with the right probabilities."""

import math
from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from runnerup.base.arrays import Floats, Ints, Words
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.deals import listed_deals
from runnerup.envs.core.state import State
from runnerup.envs.kernels.streams import Purpose, derive_from_each, derive_seeds
from runnerup.testing.samples import Sample, require

_GAMES_A_DEAL, _FEWEST_OPENINGS, _ROWS_AT_ONCE = 10, 20_000, 2**14
_FEWEST_EXPECTED = 5  # Rarer outcomes are counted together, as the chi-squared test needs.
_SIGNIFICANCE = 1e-9

# From a batch and the number of a policy for each row, to a hash for each row.
_Outcomes: TypeAlias = Callable[[Batch, Words], Words]


def check_deals(sample: Sample) -> None:
    game = sample.game
    if not (deals := listed_deals(game)):
        return
    states = [game.state_from(position, 0) for position, _ in deals]
    chances = np.array([chance for _, chance in deals], np.float64)
    require(
        (chances >= 0).all() and math.isclose(chances.sum(), 1),
        "the chances of list_deals must add up to 1",
    )
    games = max(_GAMES_A_DEAL * len(deals), _FEWEST_OPENINGS)
    _compare(sample, states, chances, _openings, 1, games, "opens")
    # Few deals are each played in many ways, since chance may come after rare moves only.
    policies = max(8 * sample.games // len(deals), 1)
    games = _GAMES_A_DEAL * len(deals) * policies
    _compare(sample, states, chances, _courses, policies, games, "goes on")


def _compare(
    sample: Sample,
    deals: list[State],
    chances: Floats,
    outcomes: _Outcomes,
    policies: int,
    games: int,
    verb: str,
) -> None:
    """Real games must have the outcomes of the listed deals, about as often as the list says."""
    from scipy.stats import chisquare  # Here, since it is slow to import.

    game, keys = sample.game, derive_seeds(sample.seed, Purpose.AGENT, policies)
    listed = outcomes(game.batch_from(deals * policies), keys.repeat(len(deals)))
    possible, places = np.unique(listed, return_inverse=True)
    expected = np.bincount(places, np.tile(chances, policies))
    expected *= games / expected.sum()

    counts: Counter[int] = Counter()
    for first in range(0, games, _ROWS_AT_ONCE):
        seeds = derive_seeds(sample.seed, Purpose.ROW, min(_ROWS_AT_ONCE, games - first), first)
        batch = game.new_batch(seeds=seeds, auto_reset=False)
        real = outcomes(batch, keys[np.arange(first, first + len(seeds)) % policies])
        is_listed = np.isin(real, possible[expected > 0])
        require(
            is_listed.all(),
            f"the game with seed {seeds[is_listed.argmin()]} {verb} as none in list_deals does: "
            "it must list every deal, and no chance may come after them",
        )
        counts.update(real.tolist())

    seen = np.array([counts[outcome] for outcome in possible.tolist()])
    # The rare ones join the rarest of the others.
    cells = np.maximum(expected.argsort().argsort(), (expected < _FEWEST_EXPECTED).sum())
    seen, expected = (np.bincount(cells - cells.min(), each) for each in (seen, expected))
    worst = (abs(seen - expected) / np.sqrt(expected)).argmax()
    require(
        len(seen) == 1 or chisquare(seen, expected).pvalue > _SIGNIFICANCE,
        f"the chances of list_deals are not those of real games: of {games:,}, it expects "
        f"{expected[worst]:.0f} that each {verb} in a certain way, but there are {seen[worst]:.0f}",
    )


def _openings(batch: Batch, policies: Words) -> Words:
    return _hashed(policies, batch.global_states())


def _courses(batch: Batch, policies: Words) -> Words:
    """All that is observed and earned, where the moves are hashes of all that came before."""
    pasts = _hashed(_openings(batch, policies), batch.observations)
    while not batch.done.all():
        was_done = batch.done
        rewards, _ = batch.step(_moves(batch, pasts))
        pasts = np.where(was_done, pasts, _hashed(_hashed(pasts, rewards), batch.observations))
    return pasts


def _moves(batch: Batch, pasts: Words) -> Ints:
    moves = np.zeros(batch.to_act.shape, np.int64)
    for seat in range(batch.game.num_players):
        pasts = derive_from_each(pasts, Purpose.RANDOM_ACTIONS)
        legal_so_far = batch.masks[:, seat].cumsum(axis=1, dtype=np.uint32)
        moves[:, seat] = (legal_so_far > (pasts % legal_so_far[:, -1])[:, None]).argmax(axis=1)
    return moves


def _hashed(pasts: Words, values: Floats) -> Words:
    """Each row's hash, with its values mixed in."""
    bits = (values.reshape(len(pasts), -1).astype(np.float32) + 0).view(np.uint32)  # No -0.0.
    factors = derive_seeds(0, Purpose.TRIAL, bits.shape[1]) | np.uint64(1)
    return derive_from_each(pasts + bits @ factors, Purpose.TRIAL)
