"""Elo ratings from cross-play, under Luce's choice model, and the cycles that they can't show."""

import dataclasses
import itertools
import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats
from runnerup.base.validation import entries
from runnerup.benchmarks.stats.intervals import (
    Estimate,
    Resampled,
    clear_signs,
    percentile_interval,
    resample_means,
)
from runnerup.benchmarks.stats.tally import MOST_GROUPS
from runnerup.envs.kernels.tables import MAX_PLAYERS

MOST_AGENTS = 32
MOST_NAMES = 2 * MOST_AGENTS  # A suite's opponents are rated too.
_ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # For each side of each match, so that a rout can be fitted.
_MOST_STEPS, _CONVERGED = 100, 1e-10
_FITTED_AT_ONCE = 500_000  # Counts of wins. Fitting takes several times their memory.

# By the single agent and the one that filled the other seats: the win share of a seat of each.
Duels: TypeAlias = Mapping[tuple[str, str], tuple[Resampled, Resampled]]


@dataclasses.dataclass(frozen=True)
class Ratings:
    """Ratings from cross-play, under Luce's choice model.

    Attributes:
        elo: each agent's rating, on Elo's scale and with a mean of 0. Its interval is infinite on
            a side where the games set it no limit, as for an agent that never wins.
        cycles: lists of agents in which each significantly beats the next, and the last the first.
        anchors: if such agents are left out of that mean, the others.
    """

    elo: Annotated[dict[str, Estimate], entries(1, MOST_NAMES)]
    cycles: list[Annotated[list[str], entries(2, MOST_NAMES)]]
    anchors: list[str] = dataclasses.field(default_factory=list)


def rate_agents(
    names: Sequence[str], win_shares: ArrayLike, num_players: int, seed: int = 0
) -> Ratings:
    """The `Ratings` that fit cross-play results best, with bootstrap confidence intervals.

    `win_shares` is [deals, agents, agents]. Its `[deal, a, b]` is the win share of one seat of `a`
    against copies of `b`, who get the rest.
    """
    names = checks.items("names", names, 2, MOST_AGENTS)
    rivals = checks.integer("num_players", num_players, 2, MAX_PLAYERS) - 1
    shares = np.asarray(win_shares, np.float64)
    if len(set(names)) < len(names):
        raise ValueError(f"names must all differ, not be {checks.shown(names)}")
    if shares.shape[1:] != (len(names),) * 2 or not len(shares):
        wanted = f"(deals, {len(names)}, {len(names)})"
        raise ValueError(f"win_shares must have shape {wanted}, not {shares.shape}")
    group = np.arange(len(shares)) % MOST_GROUPS
    duels = {}
    for (row, single), (column, rest) in itertools.permutations(enumerate(names), 2):
        cell = shares[:, row, column]
        if not ((cell >= 0) & (cell <= 1)).all():
            raise ValueError(f"win_shares[:, {row}, {column}] must be from 0 to 1")
        draws = resample_means(np.bincount(group, cell), np.bincount(group), checks.seed(seed))
        sides = Resampled(draws, len(cell), 0, 1), Resampled((1 - draws) / rivals, len(cell), 0, 1)
        duels[single, rest] = sides
    return ratings_from(duels, num_players, seed)


def ratings_from(duels: Duels, num_players: int, seed: int) -> Ratings:
    """Luce's model: a seat's chance to win is its strength, as a share of all at the table."""
    names = list(dict.fromkeys(name for pair in duels for name in pair))
    deals = next(iter(duels.values()))[0].deals
    contrasts = np.array([[(name == a) - (name == b) for name in names] for a, b in duels], float)
    wins = deals * np.array([[one.draws, rest.draws] for one, rest in duels.values()]).T
    wins[:, 1] *= num_players - 1
    # The prior's wins vary between resamples too, or a rout would seem to fix its rating.
    wins[0] += _PRIOR_WINS
    wins[1:] += np.random.default_rng(seed).gamma(_PRIOR_WINS, size=wins[1:].shape)
    handicap, parts = (
        math.log(num_players - 1),
        np.array_split(wins, 1 + wins.size // _FITTED_AT_ONCE),
    )
    elo = _ELO * np.vstack([_fit(contrasts, part[:, 0], part[:, 1], handicap) for part in parts])

    wins_against = [pair for pair, (one, _) in duels.items() if one.mean]
    wins_against += [pair[::-1] for pair, (_, rest) in duels.items() if rest.mean]
    reaches = _reaches(names, wins_against)
    peers = (reaches & reaches.T).sum(axis=1)
    # A rating that only the prior holds must not move the others, through their mean.
    is_anchor = peers == peers.max()
    anchors = [] if is_anchor.all() else [*itertools.compress(names, is_anchor)]
    if anchors:
        elo -= elo[:, is_anchor].mean(axis=1, keepdims=True)
    estimates = {name: percentile_interval(elo[:, at], deals) for at, name in enumerate(names)}
    ranked = dict(sorted(estimates.items(), key=lambda item: -item[1].mean))
    return with_open_ends(Ratings(ranked, _cycles(duels), anchors), wins_against)


def with_open_ends(ratings: Ratings, wins_against: Iterable[tuple[str, str]]) -> Ratings:
    """In each pair of `wins_against`, the first won at least a share of a game against the second.

    Only a chain of such wins limits how far one agent can lie below another (Ford's condition).
    """
    names = [*ratings.elo]
    reaches, is_anchor = _reaches(names, wins_against), np.isin(names, ratings.anchors or names)
    elo = {
        name: Estimate(
            each.mean,
            each.low if reaches[at, is_anchor].all() else -math.inf,
            each.high if reaches[is_anchor, at].all() else math.inf,
        )
        for at, (name, each) in enumerate(ratings.elo.items())
    }
    return dataclasses.replace(ratings, elo=elo)


def _reaches(names: Sequence[str], wins_against: Iterable[tuple[str, str]]) -> Bools:
    """[a, b]: whether a chain of wins leads from a to b."""
    won = set(wins_against)
    steps = np.array([[a == b or (a, b) in won for b in names] for a in names])
    return np.linalg.matrix_power(steps, len(names))


def _fit(contrasts: Floats, wins: Floats, losses: Floats, handicap: float) -> Floats:
    """Log strengths of greatest likelihood that sum to 0: Newton's method, on many resamples."""
    agents = contrasts.shape[1]
    strengths = np.zeros((len(wins), agents))
    outer = (contrasts[:, :, None] * contrasts[:, None, :]).reshape(len(contrasts), -1)
    for _ in range(_MOST_STEPS):
        chances = special.expit(strengths @ contrasts.T - handicap)
        slope = (wins - (wins + losses) * chances) @ contrasts
        curvature = ((wins + losses) * chances * (1 - chances)) @ outer
        # Adding 1 to every entry pins the sum, which the likelihood leaves free.
        step = np.linalg.solve(curvature.reshape(-1, agents, agents) + 1, slope[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        strengths += step / np.maximum(longest, 1)
        if longest.max() < _CONVERGED:
            break
    return strengths


def _cycles(duels: Duels) -> list[list[str]]:
    """The shortest through each agent. A beats B if its seats win significantly more than B's."""
    leads: dict[tuple[str, str], Resampled] = {}
    for (single, rest), (one, other) in duels.items():
        if (rest, single) in leads:
            leads[rest, single] -= one - other
        else:
            leads[single, rest] = one - other
    beats: dict[str, list[str]] = {name: [] for pair in duels for name in pair}
    for pair, sign in zip(leads, clear_signs(leads.values()), strict=True):
        if sign:
            winner, loser = pair[::sign]
            beats[winner].append(loser)
    cycles: dict[frozenset[str], list[str]] = {}
    for name in beats:
        if cycle := _shortest_cycle(beats, name):
            cycles.setdefault(frozenset(cycle), cycle)
    return list(cycles.values())


def _shortest_cycle(beats: Mapping[str, list[str]], start: str) -> list[str]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        for beaten in beats[path[-1]]:
            if beaten == start:
                return path
            if beaten not in seen:
                seen.add(beaten)
                paths.append([*path, beaten])
    return []
