"""What users stored with a release opens, whole, in every later one. Never rewrite `stored/`."""

import csv
import json
import pickle
import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_sweep
from runnerup.benchmarks.schema.results_file import save_results

GAME = runnerup.make_game("why_first", stages=1, num_players=3)
KINDS = ["benchmark", "suite", "exploit", "sweep"]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "stored" / "1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(Path(__file__).parent / "stored" / "2", tmp_path / "2")
    monkeypatch.chdir(tmp_path)


def content_of(path):
    return json.loads(Path(path).read_text("utf-8"))


def holds_all_of(new, old):
    """A later format may add keys, and has a number of its own."""
    if isinstance(old, dict):
        keys = old.keys() - {"format_version"}
        return all(key in new and holds_all_of(new[key], old[key]) for key in keys)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


def steps_logged(run):
    with Path(run, "progress.csv").open() as file:
        return [int(row["steps"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("weights", "game", "actions"),
    [
        ("run", GAME, [5, 14, 5, 14, 5, 14]),
        (
            "placements.npz",
            runnerup.make_game("second_chance", num_players=1),
            [93, 36, 40, 40, 19, 37],
        ),
    ],
)
def test_weights_play_as_they_did(weights, game, actions):
    agent = runnerup.make_agent(weights, game)
    view = game.new_batch(6, seed=0).view(0)
    # Mirrored placements have equal features, and the processor's rounding picks among them.
    logits = agent.network.logits(game, view.observations, view.masks)
    assert logits[range(6), agent.act(view)] == pytest.approx(logits[range(6), actions], rel=1e-6)


def test_an_unfinished_run_goes_on_from_its_checkpoint():
    view, before = GAME.new_batch(6, seed=0).view(0), steps_logged("run")
    model = runnerup.train.load_model("run")
    actions, _ = model.predict(view.observations, action_masks=view.masks, deterministic=True)
    assert actions.tolist() == [5, 14, 5, 14, 5, 14]
    seen = []
    runnerup.train.resume_training("run", on_progress=lambda steps, *_: seen.append(steps))
    assert steps_logged("run") == before + seen
    assert seen[-1] >= 400


def test_an_extended_run_of_a_policy_class_plays_as_it_did_and_goes_on():
    agent, before = runnerup.train.TrustedModel("2/run")(GAME), steps_logged("2/run")
    assert agent.act(GAME.new_batch(6, seed=0).view(0)).tolist() == [3, 3, 3, 12, 5, 3]
    runnerup.train.resume_training("2/run", steps=400, trust=True)
    assert steps_logged("2/run")[: len(before)] == before
    assert steps_logged("2/run")[-1] >= 400


def test_a_run_with_soaps_state_goes_on_and_keeps_its_curves_first_point():
    runnerup.train.resume_training("2/quick", steps=600)
    assert steps_logged("2/quick")[-1] >= 600
    assert Path("2/quick/curve.csv").read_text().splitlines()[1].startswith("0,")


def test_a_config_gives_the_settings_that_it_did():
    runnerup.train.train_agent("why_first", "again", options=GAME.options, config="config.toml")
    assert holds_all_of(*(content_of(f"{run}/run.json")["config"] for run in ("again", "run")))


@pytest.mark.parametrize("game", ["why_first", "pod_racing", "second_chance", "first_to_reverse"])
def test_a_record_replays_to_its_result(game):
    runnerup.load_record(f"records/{game}.json").save("again.json")
    assert holds_all_of(content_of("again.json"), content_of(f"records/{game}.json"))


@pytest.mark.parametrize("file", [*(f"results/{kind}" for kind in KINDS), "2/results"])
def test_results_lose_nothing(file):
    save_results(load_results(f"{file}.json"), Path())
    assert holds_all_of(content_of("results.json"), content_of(f"{file}.json"))


@pytest.mark.parametrize("folder", ["unfinished", "2/unfinished"])
def test_an_unfinished_benchmark_keeps_its_jobs(folder):
    job = Path(folder, "jobs/match-0-deal-0.npz")
    before = job.read_bytes()  # It holds the seconds that it took, so playing it again would show.
    resumed = run_benchmark(GAME, ["heuristic"], deals=40, out=folder, report=False)
    assert job.read_bytes() == before
    assert resumed == run_benchmark(GAME, ["heuristic"], deals=40)


def test_an_unfinished_sweep_and_an_unfinished_exploit_keep_their_jobs():
    settings = {"hidden_layers": [4], "games_per_rollout": 8, "evaluations": 0}
    before = {job: job.read_bytes() for job in Path().glob("unfinished-*/jobs/*")}
    assert len(before) == 3
    sweep = {"seeds": [0], "settings": settings | {"steps": 50}, "against": ["random"], "deals": 4}
    with pytest.raises(ValueError, match="another unfinished run"):
        run_sweep(GAME, "unfinished-sweep", **sweep | {"deals": 5})
    run_sweep(GAME, "unfinished-sweep", report=False, **sweep)
    exploit = {"steps": 50, "deals": 4, "search_deals": 0, "settings": settings}
    run_exploit(GAME, "random", out="unfinished-exploit", report=False, **exploit)
    assert {job: job.read_bytes() for job in before} == before


def test_pickled_games_states_and_batches_go_on():
    for name, (game, state, batch) in pickle.loads(Path("objects.pickle").read_bytes()).items():
        new = runnerup.make_game(f"{name}-v0").new_batch(1, seed=0)
        new.step(new.random_actions())
        assert (game, state.position()) == (new.game, new.state(0).position())
        for each in (batch, new):
            each.step(each.random_actions())
        assert batch.observations.tolist() == new.observations.tolist()


def test_pickled_agents_environments_layouts_and_results_go_on():
    old = pickle.loads(Path("others.pickle").read_bytes())
    view, env = GAME.new_batch(6, seed=0).view(0), old["env"]
    assert [agent.act(view).tolist() for agent in old["agents"]] == old["actions"]
    seen = [env.step(env.unwrapped.action_masks().argmax())[0].tolist() for _ in range(4)]
    assert seen == old["observations"]
    assert env.reset()[0].shape == (old["layout"].size,)
    assert old["results"].agents == run_benchmark(GAME, ["random"], deals=4).agents
    reroll = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[2, 3, 4, 5])
    view = reroll.new_batch(20, seed=0).view(0)
    assert (old["solution"].agent.act(view) == runnerup.make_agent("exact", reroll).act(view)).all()


def test_a_saved_model_of_the_placement_policy_plays_as_it_did():
    game = runnerup.make_game("second_chance", num_players=1)
    agent = runnerup.train.TrustedModel("placements.zip")(game)
    assert agent.act(game.new_batch(6, seed=0).view(0)).tolist() == [28, 36, 40, 40, 19, 37]
