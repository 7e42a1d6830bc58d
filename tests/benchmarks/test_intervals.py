"""The statistics, against First to Reverse, whose truth the solver knows."""

import functools
import os
import tracemalloc

import numpy as np
import pytest

import runnerup
from runnerup.agents import best_responses, solve
from runnerup.agents.match import Rotations, play_rotations
from runnerup.benchmarks import interquartile_mean
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duels import duel_matches, leads_in
from runnerup.benchmarks.matches.summaries import Side, paired_differences
from runnerup.benchmarks.stats.intervals import clear_signs
from runnerup.benchmarks.stats.tally import Tally
from runnerup.envs.kernels.streams import Purpose, derive_seeds

# `make soak` makes 1,000 repeats, for the figures in the docs.
REPEATS, DEALS = int(os.environ.get("INTERVAL_REPEATS", "250")), 200
SLACK = 0.02 * (1000 / REPEATS) ** 0.5  # Three standard errors of a coverage.
PRINTED = runnerup.make_game("first_to_reverse")
REROLL = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[6, 8, 9, 11])
FIRST = np.arange(4) == 0


def tally_of(wins, seed=0):
    tally = Tally(len(wins), wins.shape[1], seed)
    tally.add(0, Rotations(wins, wins, np.zeros((4, 3)), np.zeros(0)))
    return tally


def repeats(game, line_up, count=REPEATS):
    """The tallies of many benchmarks, each with deals and resamples of its own."""
    seeds = derive_seeds(0, Purpose.EVALUATION, count * DEALS).reshape(-1, 2000)
    wins = np.concatenate([play_rotations(game, line_up, part).wins for part in seeds])
    return (tally_of(part, seed) for seed, part in enumerate(np.split(wins, count)))


def covers(resampled, truth):
    estimate = resampled.estimate()
    return estimate.low <= truth <= estimate.high


def found_better(game, tally):
    match = Match(game, ["random"] * 4, DEALS, 0)
    sides = {str(index): Side(match, tally, index) for index in range(4)}
    return any(each.better for each in paired_differences(game, {"the rest": sides}))


def test_each_seats_interval_covers_its_exact_chance_and_luck_alone_makes_nobody_better():
    chances, covered, ratios = solve(PRINTED).win_chances, [], set()
    for number, tally in enumerate(repeats(PRINTED, ["random"] * 4)):
        covered.append([covers(tally.win_share(FIRST, seat), chances[seat]) for seat in range(4)])
        ratios.add(tally.interval_ratio(FIRST))
        assert number % 10 or not found_better(PRINTED, tally)
    print("coverage by seat", np.mean(covered, axis=0))
    assert all(abs(share - 0.95) <= SLACK for share in np.mean(covered, axis=0))
    assert ratios == {0}  # With nothing to decide, the rotations cancel all luck.


def test_a_best_responses_interval_covers_its_exact_win_share():
    responses = best_responses(REROLL, [runnerup.make_agent("random", REROLL)] * 4)

    class Responder:
        def act(self, view):
            return responses[view.seat].agent.act(view)

    truth = np.mean([response.win_chance for response in responses])
    # The first 1,000 vary 14% more than they should by chance, so that any interval covers 0.93.
    tallies = repeats(REROLL, [Responder(), *["random"] * 3], 2 * REPEATS)
    coverage = np.mean([covers(tally.win_share(FIRST), truth) for tally in tallies])
    print("coverage", coverage)
    assert abs(coverage - 0.95) <= SLACK


def test_among_equals_who_choose_a_difference_is_covered_and_seldom_called_clear():
    covered, alarms = [], []
    for tally in repeats(REROLL, ["random"] * 4):
        covered.append(covers(tally.win_share(FIRST) - tally.win_share(np.roll(FIRST, 1)), 0))
        alarms.append(found_better(REROLL, tally))
    print("coverage", np.mean(covered), "false alarms", np.mean(alarms))
    assert abs(np.mean(covered) - 0.95) <= SLACK
    assert np.mean(alarms) <= 0.05 + 0.75 * SLACK  # 5% of all six pairs together.


def test_duels_seldom_name_a_better_one_among_equals_who_each_win_as_the_odd_one_out():
    rng, alarms = np.random.default_rng(0), []
    matches = duel_matches(REROLL, dict.fromkeys("abc", "random"), 100, 0)
    for _ in range(300):
        wins = np.eye(4)[rng.choice(4, (len(matches), 100, 4), p=[0.4, 0.2, 0.2, 0.2])]
        duels = {
            pair: Side(matches[pair], tally_of(wins[at]), 0) for at, pair in enumerate(matches)
        }
        alarms.append(any(clear_signs(lead.win_share for lead in leads_in(duels, "abc"))))
    print("false alarms", np.mean(alarms))
    assert np.mean(alarms) <= 0.08  # 5% of all three pairs together, and what chance adds.


@pytest.mark.parametrize(("deals", "reach"), [(1, 0.975), (10, 0.3085), (100, 0.0362)])
def test_a_sweep_gets_clopper_and_pearsons_interval(deals, reach):
    tally = tally_of(np.broadcast_to(FIRST, (deals, 4, 4)).astype(float))
    every, none = (tally.win_share(places).estimate() for places in (FIRST, ~FIRST))
    assert (none.mean, none.low, none.high) == pytest.approx((0, 0, reach), abs=1e-4)
    assert (every.mean, every.low, every.high) == pytest.approx((1, 1 - reach, 1), abs=1e-4)
    assert tally.mean_return(FIRST).estimate() == every


@pytest.mark.parametrize("chance", [0.005, 0.02, 0.05, 0.1])
def test_near_a_sweep_intervals_stay_honest(chance):
    @functools.cache
    def is_covered(wins):
        outcomes = (np.arange(100) < wins).astype(float).reshape(-1, 1, 1)
        return covers(tally_of(outcomes).win_share(np.ones(1, bool)), chance)

    assert np.mean([*map(is_covered, np.random.default_rng(0).binomial(100, chance, 5000))]) > 0.93


def test_whole_deals_are_resampled():
    """If a deal's four games all end alike, they tell no more than one."""
    won = np.random.default_rng(0).random(400) < 0.5
    tally = tally_of(np.broadcast_to(won[:, None, None], (400, 4, 4)).astype(float))
    estimate = tally.win_share(FIRST).estimate()
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.06)
    assert tally.interval_ratio(FIRST) == 2


def test_many_deals_take_no_more_memory_and_keep_their_interval():
    rng, peaks = np.random.default_rng(0), []
    for jobs in (4, 200):
        tracemalloc.start()
        tally = Tally(jobs * 1000, 4, 0)
        for job in range(jobs):
            wins = (rng.random((1000, 4, 4)) < 0.5).astype(float)
            tally.add(job * 1000, Rotations(wins, wins, np.zeros((4, 3)), np.zeros(0)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
    estimate = tally.win_share(FIRST).estimate()
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * 0.5 / 800_000**0.5, rel=0.08)


def test_the_interquartile_mean_ignores_the_outer_quarters():
    assert interquartile_mean([-100, 1, 2, 6, 100]).interquartile_mean == 3
    assert interquartile_mean([[0, 10], [1, 11], [2, 12], [3, 99]]).interquartile_mean == 6.5
    assert interquartile_mean([1]).interval is None
    with pytest.raises(ValueError, match="finite numbers"):
        interquartile_mean([1, np.nan])


def test_runs_are_resampled_for_each_task_apart():
    interval = interquartile_mean([[run / 1000, 1 + run / 1000] for run in range(5)]).interval
    assert (interval.low, interval.high) == pytest.approx((0.5, 0.5), abs=0.01)


@pytest.mark.parametrize(("runs", "same_runs"), [(3, True), (5, True), (5, False)])
def test_even_a_few_runs_give_an_interval_that_covers(runs, same_runs):
    luck = np.random.default_rng(0).normal(size=(300, runs, 1 if same_runs else 3))
    samples = luck + np.array([-0.1, 0, 0.1])
    intervals = [interquartile_mean(each, same_runs=same_runs).interval for each in samples]
    assert np.mean([each.low <= 0 <= each.high for each in intervals]) > 0.925
