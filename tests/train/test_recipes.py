"""Recipes, and fine-tuning."""

import dataclasses
import hashlib
import json

import numpy as np
import pytest
from sb3_contrib import MaskablePPO

import runnerup
from runnerup.agents.baselines import GENERAL_RECIPE
from runnerup.agents.games.why_first import baselines
from runnerup.train import TrustedModel, make_vec_env, resume_training, train_agent
from runnerup.train.learners.ppo.settings import PPOSettings
from runnerup.train.recipes import recipes_of, settings_for
from tests.support import sample_states
from tests.train.runs import manifest, repeated, stopped, weights

# Papers cite the recipes, which are changes to these.
DEFAULTS = json.loads("""{
    "recipe": "basic", "steps": 1000000, "seed": 0, "device": "cpu", "threads": 1,
    "opponents": ["self"], "snapshots": 8, "snapshot_every": 10, "policy": "flat",
    "hidden_layers": [128, 128], "policy_kwargs": {}, "init": "", "greedy": false, "shaping": 0,
    "sampled_steps": 0,
    "reward_scale": 1, "teacher": "", "teacher_steps": 0, "teacher_learning_rate": 0.003,
    "algorithm": "", "algorithm_kwargs": {}, "games_per_rollout": 1024, "batch_size": 2048,
    "n_epochs": 2, "learning_rate": 0.002, "ent_coef": 0.01, "vf_coef": 0.5, "clip_range": 0.2,
    "gae_lambda": 0.8, "gamma": 1, "evaluations": 10, "evaluation_deals": 128, "extensions": [],
    "optimizer": "adam", "warmup_rollouts": 0, "ent_decay": 1, "player_counts": [],
    "magnet_coef": 0, "magnet_rate": 0.05, "nash_conv": false, "allow_held_out": false,
    "max_grad_norm": 0.5, "learner": "ppo", "opponent_weights": [], "mixed_opponents": false,
    "magnet_travel": 0, "workers": 1
}""")
RECIPES = {
    "why_first basic": "be70945a",
    "pod_racing basic": "a7f0ecac",
    "second_chance basic": "7cd68b3f",
    "first_to_reverse basic": "2d7e4524",
    "why_first quick": "ddc72630",
    "pod_racing quick": "7b3d2152",
    "second_chance quick": "f9e83f0e",
    "first_to_reverse quick": "91ff17d4",
    "why_first brisk": "ff0c5ea7",
    "why_first general": "70c6b954",
    "pod_racing general": "b8cb070e",
    "second_chance general": "d18a0d91",
    "first_to_reverse general": "ff24b46d",
    "why_first low_entropy": "c690aceb",
    "why_first annealed": "cdd84bdf",
    "why_first magnet": "a74c1181",
    "why_first annealed_long": "e61b9e58",
    "why_first tiny": "98550e03",
}


def digest_of(recipe):
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:8]


def test_the_defaults_and_the_recipes_are_frozen():
    assert PPOSettings().as_json() == DEFAULTS
    digests = {
        f"{game} {name}": digest_of(recipe)
        for game in runnerup.games()
        for name, recipe in recipes_of(runnerup.make_game(game)).items()
    }
    assert digests == RECIPES
    solo = recipes_of(runnerup.make_game("second_chance", num_players=1))["general"]
    assert (digest_of(GENERAL_RECIPE), digest_of(solo)) == ("5694d71e", "15ead202")


def test_a_run_and_its_command_outlive_a_new_default_recipe(tmp_path, monkeypatch):
    settings = {"options": {"stages": 1}, "steps": 400, "games_per_rollout": 16, "evaluations": 0}
    whole = train_agent("why_first", tmp_path / "whole", **settings)
    broken = stopped("why_first", tmp_path / "broken", 100, **settings)

    recipes = {**baselines.BASELINES.recipes, "newer": {"ent_coef": 0.5, "hidden_layers": [8]}}
    newer = dataclasses.replace(baselines.BASELINES, recipes=recipes, default_recipe="newer")
    monkeypatch.setattr(baselines, "BASELINES", newer)
    assert (
        manifest(train_agent("why_first", tmp_path / "new", **settings))["config"]["ent_coef"]
        == 0.5
    )
    assert weights(resume_training(broken)) == weights(whole)
    assert weights(repeated(whole, tmp_path / "again")) == weights(whole)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"steps": 0}, "steps must be an integer from 1 to 1000000000000, not 0"),
        ({"steps": True}, "steps must be an integer from 1 to 1000000000000, not True"),
        ({"gamma": float("nan")}, "gamma must be a number from 0 to 1, not nan"),
        ({"greedy": 1}, "greedy must be true or false, not 1"),
        ({"teacher": 3}, "teacher must be a name, not 3"),
        ({"hidden_layers": []}, "hidden_layers must have 1 to 8 entries, not 0"),
        ({"hidden_layers": [8, 0]}, "hidden_layers[1] must be an integer from 1 to 4096, not 0"),
        ({"gama": 1}, "unknown setting 'gama': did you mean 'gamma'?"),
        ({"gamma": 1e30}, "gamma must be a number from 0 to 1, not 1e+30"),
        (
            {"algorithm_kwargs.a.b": float("inf")},
            "algorithm_kwargs must be JSON with finite numbers, not {'a': {'b': inf}}",
        ),
        (
            {"algorithm_kwargs.normalize_advantage": "no"},
            "algorithm_kwargs.normalize_advantage must be true or false, not 'no'",
        ),
        ({"policy_kwargs": 3}, "policy_kwargs must be a mapping, not 3"),
    ],
)
def test_a_bad_setting_is_one_line(given, message):
    with pytest.raises(ValueError) as refusal:  # noqa: PT011
        settings_for(runnerup.make_game("why_first"), given)
    assert str(refusal.value) == message


def test_numpys_values_serve_as_settings():
    given = {"steps": np.int64(5), "greedy": np.False_, "hidden_layers": np.array([4.0, 2])}
    settings = settings_for(runnerup.make_game("why_first"), given)
    assert (settings.steps, settings.greedy, settings.hidden_layers) == (5, False, (4, 2))


def chances_of(source, game):
    view = game.batch_from(sample_states(game, 20)).view(0)
    return runnerup.make_agent(source, game, greedy=False).probabilities(view)


TINY = {"steps": 1, "games_per_rollout": 4, "evaluations": 0}


@pytest.mark.parametrize("name", ["why_first", "second_chance"])
def test_init_starts_from_ppo_and_learns_on(name, tmp_path):
    game = runnerup.make_game(name)
    still = train_agent(name, tmp_path / "still", init="ppo", learning_rate=0, **TINY)
    np.testing.assert_allclose(chances_of(still, game), chances_of("ppo", game), atol=1e-6)
    tuned = train_agent(name, tmp_path / "tuned", init="ppo", **TINY | {"steps": 600})
    assert weights(still) != weights(tuned) == weights(repeated(tuned, tmp_path / "again"))


def test_init_keeps_its_own_architecture_and_is_not_needed_to_resume(tmp_path):
    own = {"policy": "flat", "hidden_layers": [5, 3, 2]}
    first = train_agent("second_chance", tmp_path / "first", **own | TINY)
    second = train_agent("second_chance", tmp_path / "second", init=first, learning_rate=0, **TINY)
    assert manifest(second)["config"].items() >= own.items()
    before = weights(first)
    (first / "agent.npz").unlink()
    assert weights(resume_training(second, steps=200)) == before


def test_init_takes_a_stock_models_file_with_its_tanh_layers(tmp_path):
    game, file = runnerup.make_game("why_first"), tmp_path / "model.zip"
    stock = MaskablePPO("MlpPolicy", make_vec_env("why_first", 2), n_steps=32, learning_rate=0.1)
    stock.learn(1).save(file)
    run = train_agent(
        "why_first", tmp_path / "run", init=TrustedModel(file), learning_rate=0, **TINY
    )
    np.testing.assert_allclose(*(chances_of(TrustedModel(each), game) for each in (run, file)))
