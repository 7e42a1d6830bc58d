"""What users stored with a release opens, whole, in every later one. Never rewrite `stored/`."""

import csv
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import runnerup
from runnerup.benchmarks import load_results
from runnerup.benchmarks.schema.results_file import save_results

GAME = runnerup.make_game("why_first", stages=1, num_players=3)
KINDS = ["benchmark", "suite", "exploit", "sweep"]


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


def with_clipping_moved(settings):
    return settings | {"max_grad_norm": settings["algorithm_kwargs"].pop("max_grad_norm", 0.5)}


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
    logits = agent.network.logits(game, view.observations, view.masks, np.zeros((6, 0)))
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
    then = {"recipe": "basic", "greedy": True}  # It leaves these to the defaults.
    runnerup.train.train_agent(
        "why_first", "again", options=GAME.options, config="config.toml", **then
    )
    assert holds_all_of(*(content_of(f"{run}/run.json")["config"] for run in ("again", "run")))


@pytest.mark.parametrize("folder", ["records", "3/records"])
@pytest.mark.parametrize("game", ["why_first", "pod_racing", "second_chance", "first_to_reverse"])
def test_a_record_replays_to_its_result(folder, game):
    runnerup.load_record(f"{folder}/{game}.json").save("again.json")
    assert holds_all_of(content_of("again.json"), content_of(f"{folder}/{game}.json"))


@pytest.mark.parametrize(
    "file", [*(f"{each}results/{kind}" for each in ("", "3/") for kind in KINDS), "2/results"]
)
def test_results_lose_nothing(file):
    save_results(load_results(f"{file}.json"), Path())
    assert holds_all_of(content_of("results.json"), content_of(f"{file}.json"))


@pytest.mark.parametrize("file", ["objects.pickle", "3/objects.pickle"])
def test_pickled_games_states_and_batches_go_on(file):
    for name, (game, state, batch) in pickle.loads(Path(file).read_bytes()).items():
        new = runnerup.make_game(f"{name}-v0").new_batch(1, seed=0)
        new.step(new.random_actions())
        assert (game, state.position()) == (new.game, new.state(0).position())
        for each in (batch, new):
            each.step(each.random_actions())
        assert batch.observations.tolist() == new.observations.tolist()


def test_a_saved_model_of_the_placement_policy_plays_as_it_did():
    game = runnerup.make_game("second_chance", num_players=1)
    agent = runnerup.train.TrustedModel("placements.zip")(game)
    agent.greedy = True
    assert agent.act(game.new_batch(6, seed=0).view(0)).tolist() == [28, 36, 40, 40, 19, 37]


def assert_is_the_stored_policy(model, name):
    stored = content_of("3/policies.json")[name]
    seen, masks = torch.tensor(stored["observations"]), np.array(stored["masks"], bool)
    with torch.no_grad():
        chances = model.policy.get_distribution(seen, masks).distribution.probs
        values = model.policy.predict_values(seen).flatten()
    np.testing.assert_allclose(chances, stored["probabilities"], atol=1e-5)
    np.testing.assert_allclose(values, stored["values"], atol=1e-5)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "name", ["algorithm", "defaults", "finished", "league", "magnet", "policy", "taught"]
)
def test_a_run_of_the_third_set_opens_whole_and_goes_on_with_its_own_settings(name):
    run = Path("3/runs", name)
    assert_is_the_stored_policy(runnerup.train.load_model(run, trust=True), name)
    before, settings = steps_logged(run), content_of(run / "run.json")["config"]
    runnerup.train.resume_training(run, steps=settings["steps"] + 100, trust=True)
    assert steps_logged(run)[: len(before)] == before
    assert steps_logged(run)[-1] >= settings.pop("steps") + 100
    del settings["extensions"]
    assert holds_all_of(content_of(run / "run.json")["config"], with_clipping_moved(settings))


@pytest.mark.parametrize("name", ["defaults", "magnet", "policy"])
def test_a_saved_model_of_the_third_set_is_whole(name):
    assert_is_the_stored_policy(MaskablePPO.load(f"3/models/{name}.zip"), name)


def test_a_config_of_the_third_set_gives_the_settings_that_it_did():
    runnerup.train.train_agent("why_first", "again", options=GAME.options, config="3/config.toml")
    again, first = (content_of(f"{run}/run.json")["config"] for run in ("again", "3/runs/finished"))
    assert holds_all_of(again, with_clipping_moved(first))
