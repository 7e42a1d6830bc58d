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
from runnerup.benchmarks.studies.suite_file import Suite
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
# For each version, the digest of the suite with its weights, and those of its members' play.
FILES = {1: "92eaf23a", 2: "b518032b"}
PLAY = {
    "why_first": {1: "bc9522d0", 2: "02509e4f"},
    "pod_racing": {1: "68f976d0", 2: "34d87e77"},
    "second_chance": {1: "4c4a935d", 2: "d84a2303"},
}


def members_in(version, game):
    events = Suite.named(f"population-v{version}").events.values()
    named = {name for event in events if event.game == game.name for name in event.opponents}
    return [name for name in members_of(game) if name in named]


@pytest.mark.parametrize("version", FILES)
def test_the_suite_and_its_weights_are_frozen_and_small(version):
    suite = Path(runnerup.benchmarks.__file__).with_name("suites") / f"population-v{version}.toml"
    weights = b"".join(
        path.read_bytes()
        for path in sorted(SHIPPED.glob("population/*/*.npz"))
        if f"population@{path.stem}" in members_in(version, runnerup.make_game(path.parent.name))
    )
    assert len(weights) < 10e6
    digest = hashlib.sha256(" ".join(suite.read_text().split()).encode() + weights)
    assert digest.hexdigest()[:8] == FILES[version]


@pytest.mark.parametrize("name", PLAY)
def test_the_members_differ_and_their_play_is_frozen(name):
    game, moves = runnerup.make_game(name), {}
    assert members_in(2, game) == members_of(game)
    apart = disagreements(game, games=4)
    assert min(apart[pair] for pair in apart if {*pair} <= {*members_in(1, game)}) > 0.15
    assert min(apart.values()) > 0.05  # Strong players of Second Chance mostly agree.
    for member in members_of(game):
        agents = [runnerup.make_agent(each, game, 0) for each in [member, *["random"] * 3]]
        seeds, steps = np.arange(2, dtype=np.uint64), moves.setdefault(member, [])
        play_match(game, agents, seeds, on_step=steps.append)
    played = {v: np.concatenate([moves[each] for each in members_in(v, game)]) for v in FILES}
    assert {v: hashlib.sha256(played[v].tobytes()).hexdigest()[:8] for v in FILES} == PLAY[name]


def test_a_headline_is_the_mean_and_the_worst_of_the_learned_line_ups():
    results = run_suite("population", {"mine": "heuristic"}, game="why_first", deals=4, out="out")
    event, scripted = results.events.values()
    shares = {rival: cell.win_share for rival, cell in event.cross_play.table["mine"].items()}
    (headline,) = event.headlines
    assert headline.mean.mean == pytest.approx(np.mean([each.mean for each in shares.values()]))
    assert (
        headline.worst.mean
        == shares[headline.worst_against].mean
        == min(e.mean for e in shares.values())
    )
    styles = [f"population@{style}" for style in ("sprinter", "spoiler", "shadow")]
    mixed = run_benchmark(GAME, ["heuristic", *styles], deals=4, seed=2000)
    assert mixed.agents[0].win_share == scripted.cross_play.table["mine"]["mixed_styles"].win_share
    assert not {*shares} & {*styles, "mixed_styles"}
    assert load_results("out") == results
    for table, each in {"headline": event, "scripted": scripted}.items():
        text = Path(f"out/tables/{table}.md").read_text()
        assert (text.count("mine"), f"{each.headlines[0].mean.mean:.3f}" in text) == (1, True)
    assert ",why_first_scripted" in Path("out/results.csv").read_text()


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
