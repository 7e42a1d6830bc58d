from dataclasses import astuple

import numpy as np
import pytest

from runnerup.benchmarks import rate_agents

NAMES = ["a", "b", "c", "d"]
ELO = np.array([250.0, 40, 0, -290])


def simulated(chances, deals, seed):
    return np.random.default_rng(seed).binomial(4, chances, (deals, *np.shape(chances))) / 4


def chances_by_strength(players):
    strength = 10 ** (ELO / 400)
    return strength[:, None] / (strength[:, None] + (players - 1) * strength)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_known_strengths_are_recovered(players):
    ratings = rate_agents(NAMES, simulated(chances_by_strength(players), 20_000, 0), players)
    assert list(ratings.elo) == NAMES
    assert [each.mean for each in ratings.elo.values()] == pytest.approx(ELO, abs=2)
    assert ratings.cycles == []


def test_their_intervals_cover_the_truth():
    covered = []
    for seed in range(150):
        ratings = rate_agents(NAMES, simulated(chances_by_strength(4), 200, seed), 4, seed).elo
        covered += [
            ratings[n].low <= elo <= ratings[n].high for n, elo in zip(NAMES, ELO, strict=True)
        ]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_cycle_is_found_and_an_outsider_left_out_of_it():
    chances = np.array([[5, 2, 8, 9], [8, 5, 2, 9], [2, 8, 5, 9], [1, 1, 1, 5]]) / 10
    ratings = rate_agents(["rock", "paper", "scissors", "sponge"], simulated(chances, 100, 0), 2)
    assert ratings.cycles == [["rock", "scissors", "paper"]]


def test_noise_among_equals_is_no_cycle():
    tables = (simulated(np.full((4, 4), 0.25), 50, seed) for seed in range(30))
    assert not any(rate_agents(NAMES, table, 4).cycles for table in tables)


def test_a_rout_bounds_each_rating_on_one_side_alone():
    elo = rate_agents(["a", "b"], np.tile([[0.25, 1], [0, 0.25]], (100, 1, 1)), 4).elo
    assert 300 < elo["a"].low < elo["a"].mean < elo["a"].high == np.inf
    assert -300 > elo["b"].high > elo["b"].mean > elo["b"].low == -np.inf


@pytest.mark.parametrize("share", [0, 1])
def test_an_agent_that_never_wins_or_always_does_leaves_the_others_as_they_are(share):
    shares = simulated(chances_by_strength(4), 400, 0)
    shares[:, 3], shares[:, :, 3] = share, 1 - share
    ratings, without = rate_agents(NAMES, shares, 4), rate_agents(NAMES[:3], shares[:, :3, :3], 4)
    assert np.isinf([ratings.elo["d"].low, ratings.elo["d"].high]).tolist() == [not share, share]
    assert (ratings.anchors, without.anchors) == (NAMES[:3], [])
    for name, alone in without.elo.items():
        assert astuple(ratings.elo[name]) == pytest.approx(astuple(alone), abs=2)


def test_a_group_that_never_beats_another_is_unbounded_though_each_of_it_wins():
    chances = np.array([[5, 5, 10, 10], [5, 5, 10, 10], [0, 0, 5, 5], [0, 0, 5, 5]]) / 10
    elo = rate_agents(NAMES, simulated(chances, 50, 0), 2).elo
    assert [np.isinf(elo[name].high) for name in NAMES] == [True, True, False, False]
    assert [np.isinf(elo[name].low) for name in NAMES] == [False, False, True, True]


def test_a_single_win_bounds_a_rating():
    shares = np.tile([[0.5, 1], [0, 0.5]], (100, 1, 1))
    shares[0, 1, 0] = 0.5
    assert np.isfinite([*map(astuple, rate_agents(["a", "b"], shares, 2).elo.values())]).all()


@pytest.mark.parametrize(
    ("names", "shares", "message"),
    [
        ("ab", np.zeros((5, 3, 3)), "shape"),
        ("ab", np.full((5, 2, 2), np.nan), "from 0 to 1"),
        ("aa", np.zeros((5, 2, 2)), "must all differ"),
    ],
)
def test_bad_input_is_named(names, shares, message):
    with pytest.raises(ValueError, match=message):
        rate_agents(list(names), shares, 2)
