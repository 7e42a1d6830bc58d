import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents.match import play_match
from runnerup.agents.population import members_of
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_suite
from runnerup.benchmarks.stats.intervals import Resampled, least_of, resample_means
from runnerup.train import League, train_agent
from scripts.population import disagreements
from tests.train.runs import manifest

GAME = runnerup.make_game("why_first")
TINY = {
    "recipe": "basic",
    "steps": 1,
    "games_per_rollout": 4,
    "hidden_layers": [4],
    "evaluations": 0,
}
PLAY = {"why_first": "bc9522d0", "pod_racing": "68f976d0", "second_chance": "4c4a935d"}


def test_the_suite_and_its_weights_are_frozen_and_small():
    suite = Path(runnerup.benchmarks.__file__).with_name("suites") / "population-v1.toml"
    weights = b"".join(path.read_bytes() for path in sorted(SHIPPED.glob("population/*/*.npz")))
    assert len(weights) < 10e6
    assert (
        hashlib.sha256(" ".join(suite.read_text().split()).encode() + weights).hexdigest()[:8]
        == "92eaf23a"
    )


@pytest.mark.parametrize("name", PLAY)
def test_the_members_differ_and_their_play_is_frozen(name):
    game, moves = runnerup.make_game(name), []
    assert len(members_of(game)) >= 8
    assert min(disagreements(game, games=4).values()) > 0.15
    for member in members_of(game):
        agents = [runnerup.make_agent(each, game, 0) for each in [member, *["random"] * 3]]
        play_match(game, agents, np.arange(2, dtype=np.uint64), on_step=moves.append)
    assert hashlib.sha256(np.array(moves).tobytes()).hexdigest()[:8] == PLAY[name]


def test_a_headline_is_the_mean_and_the_worst_of_plain_and_mixed_tables():
    results = run_suite("population", {"mine": "heuristic"}, game="why_first", deals=8, out="out")
    (event,) = results.events.values()
    shares = {rival: cell.win_share for rival, cell in event.cross_play.table["mine"].items()}
    (headline,) = event.headlines
    assert headline.mean.mean == pytest.approx(np.mean([each.mean for each in shares.values()]))
    assert (
        headline.worst.mean
        == shares[headline.worst_against].mean
        == min(e.mean for e in shares.values())
    )
    styles = [f"population@{style}" for style in ("sprinter", "spoiler", "shadow")]
    mixed = run_benchmark(GAME, ["heuristic", *styles], deals=8, seed=2000)
    assert mixed.agents[0].win_share == shares["mixed_styles"]
    assert load_results("out") == results
    assert "worst line-up" in Path("out/tables/headline.md").read_text()


@pytest.mark.parametrize("others", [0.3, 0.5], ids=["all equal", "one is worst"])
def test_the_worst_tables_interval_covers_the_truth(others):
    rng, covered, plain = np.random.default_rng(0), [], []
    for _ in range(300):
        wins = rng.random((12, 200)) < np.array([0.3, *[others] * 11])[:, None]
        scores = [Resampled(resample_means(row, np.ones(200, int), 0), 200, 0, 1) for row in wins]
        worst, interval = least_of(scores)
        covered.append(interval.low <= 0.3 <= interval.high)
        plain.append(scores[worst].estimate().high >= 0.3)
    assert np.mean(covered) > 0.92
    assert others > 0.3 or np.mean(plain) < 0.85  # That is what picking costs a plain interval.


@pytest.mark.parametrize(
    "role",
    [
        {"opponents": ["self", "population@sprinter"]},
        {"teacher": "Population@early", "teacher_steps": 1},
        {"opponents": "copy.npz"},
    ],
)
def test_training_refuses_a_member_unless_told_and_then_the_run_and_its_results_say_so(role):
    shutil.copy(SHIPPED / "population/why_first/mature.npz", "copy.npz")
    with pytest.raises(ValueError, match=r"population@\w+, .* --set allow_held_out=true"):
        train_agent("why_first", "run", **TINY, **role)
    run = train_agent("why_first", "run", allow_held_out=True, **TINY, **role)
    (member,) = manifest(run)["held_out"]
    (caution,) = run_benchmark(GAME, [run], deals=1).cautions
    assert member in caution
    with pytest.raises(ValueError, match=member):
        train_agent("why_first", "later", **TINY | {"init": run})


def test_exploit_refuses_a_member_too_and_a_league_warns():
    with pytest.raises(ValueError, match="allow_held_out"):
        run_exploit(GAME, "population@early")
    with pytest.warns(UserWarning, match="held out for evaluation"):
        League(GAME, "population@early")
    with pytest.raises(runnerup.agents.DeclinedError, match="has no population"):
        runnerup.make_agent("population@early", runnerup.make_game("why_first", stages=1))
