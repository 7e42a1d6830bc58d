"""Schedules, SOAP, numbers of players, and what a run logs as it learns."""

import csv

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import runnerup
from runnerup.benchmarks.studies.curves import curves_of_run
from runnerup.train import Progress, TrustedModel, load_model, resume_training, train_agent
from runnerup.train.learners.catalogue import validated
from runnerup.train.learners.ppo.optimizers import load_optimizer
from runnerup.train.learners.ppo.schedules import ent_decay_at, learning_rate_at
from runnerup.train.runs.experiments import new_experiment
from tests.train.runs import stopped, trained, trainer_for, weights

GAME = runnerup.make_game("why_first", stages=1)
SHORT = {"options": {"stages": 1}, "games_per_rollout": 16, "evaluation_deals": 16}


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def trainer_with(**settings):
    return trainer_for(GAME, games_per_rollout=8, **settings)


def test_the_schedules_have_their_hand_worked_values():
    given = {"steps": 1000, "learning_rate": 0.1, "warmup_rollouts": 4}
    settings = validated(given | {"ent_coef": 0.2, "ent_decay": 0.25})
    rates = [
        learning_rate_at(settings, Progress(*at, 1000, 0))
        for at in [(0, 0), (100, 1), (300, 3), (900, 9)]
    ]
    assert rates == pytest.approx([0.025, 0.045, 0.07, 0.01])
    decays = [ent_decay_at(settings, Progress(at, 0, 1000, 0)) for at in (0, 500, 1000)]
    assert decays == pytest.approx([1, 0.5, 0.25])


class Halving(MaskablePPO):
    def train(self):
        self.logger.record("train/ent_coef", self.ent_coef)
        self.ent_coef /= 2


def test_the_update_follows_them_and_an_algorithms_own():
    schedules = {"learning_rate": 0.3, "ent_coef": 0.2, "ent_decay": 0.25}
    trainer = trainer_with(steps=256, algorithm=Halving, **schedules)
    first, second = trainer.advance(), trainer.advance()
    assert (first["steps"], first["ent_coef"], second["ent_coef"]) == (128, 0.2, 0.05)
    optimizer = trainer.learner.model.policy.optimizer
    assert optimizer.param_groups[0]["lr"] == pytest.approx(0.3 / 2)
    assert type(optimizer).__name__ == "Soap"


def test_soap_resumes_exactly_across_new_eigenbases_and_numbers_of_players(tmp_path):
    settings = SHORT | {"steps": 1500, "batch_size": 24, "player_counts": [2, 6], "evaluations": 1}
    whole = train_agent("why_first", tmp_path / "whole", opponents="self", **settings)
    broken = stopped("why_first", tmp_path / "broken", 600, opponents="self", **settings)
    assert weights(broken) != weights(whole) == weights(resume_training(broken))
    assert rows_of(broken / "curve.csv") == rows_of(whole / "curve.csv")
    steps = [int(row["steps"]) for row in rows_of(whole / "progress.csv")]
    assert np.diff([0, *steps[:3]]).tolist() == [16 * 4 * players for players in (2, 6, 2)]


def test_features_that_are_kept_for_the_update_give_the_same_weights_as_new_ones():
    kept, anew = trainer_with(), trainer_with(algorithm="sb3_contrib:MaskablePPO")
    for trainer in (kept, anew):
        trainer.advance(), trainer.advance()
    assert all(
        map(
            torch.equal,
            kept.learner.model.policy.parameters(),
            anew.learner.model.policy.parameters(),
        )
    )


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("Q", [torch.zeros(2, 2), []], "needs Q of shape"),
        ("GG", [], "GG must have 2"),
        ("precondition_frequency", 0, "frequency must be"),
        ("exp_avg", None, "needs exp_avg of shape"),
    ],
)
def test_a_damaged_state_of_soap_is_refused(name, value, message):
    trainer = trainer_with()
    trainer.advance()
    optimizer = trainer.learner.model.policy.optimizer
    saved = optimizer.state_dict()
    saved["state"][0] = saved["state"][0] | {name: value}
    with pytest.raises(ValueError, match=message):
        load_optimizer(optimizer, True, saved)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"player_counts": [2], "policy": "flat"}, "flat can't serve both 4 and 2"),
        ({"player_counts": [7]}, "num_players"),
        ({"optimizer": "sgd"}, "optimizer"),
    ],
)
def test_a_bad_setting_leaves_no_folder(settings, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train_agent("why_first", tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()


def test_a_curve_starts_untrained_with_bands_and_the_logs_have_the_league(tmp_path):
    points, rival = [], str(train_agent("why_first", tmp_path / "rün_against_", steps=1, **SHORT))
    settings = SHORT | {"opponents": ["league", rival], "steps": 600, "snapshot_every": 1}
    settings["evaluation_deals"] = 30
    run = train_agent(
        "why_first", tmp_path / "run", evaluations=2, on_evaluation=points.append, **settings
    )
    assert [{key: str(each[key]) for key in each} for each in points] == rows_of(run / "curve.csv")
    assert (run / "checkpoints/agent-0.npz").exists()
    for curve in curves_of_run(GAME, "run", run):
        assert (curve.steps[0], len(curve.steps), len(curve.intervals)) == (0, 3, 3)
        # No spread of 30 numbers from 0 to 1 has a larger standard error.
        assert all(0 < band.high - band.low < 2 * 1.96 * 0.093 for band in curve.intervals)

    for row in rows_of(run / "progress.csv"):
        shares = {key.split("/", 2)[2]: float(row[key]) for key in row if "/share_of_games/" in key}
        assert len(shares) == 5
        assert sum(shares.values()) == pytest.approx(1)
        # Against itself each seat gets 1/4, and there it holds four.
        seats = {name: share * (4 if name == "self" else 1) for name, share in shares.items()}
        wins = {name: float(row.get(f"league/win_share/{name}") or 0.25) for name in shares}
        mean = sum(seats[name] * wins[name] for name in shares) / sum(seats.values())
        assert mean == pytest.approx(float(row["mean_return"]))


@pytest.mark.parametrize("name", ["why_first", "pod_racing", "second_chance"])
def test_a_file_a_flag_and_a_policy_class_all_change_the_default_recipe(name, tmp_path):
    game, own = runnerup.make_game(name), "sb3_contrib.ppo_mask:MlpPolicy"
    (config := tmp_path / "config.toml").write_text("seed = 1")
    by_flag = new_experiment(game, None, {"seed": 1}).settings
    default = "brisk" if name == "why_first" else "quick"
    assert (by_flag.recipe, by_flag.opponents, by_flag.greedy) == (default, ("self",), False)
    assert new_experiment(game, config, {}).settings == by_flag
    of_a_class = new_experiment(game, config, {"policy": own}).settings
    assert of_a_class.as_json() == by_flag.as_json() | {"policy": own}


@pytest.mark.parametrize("greedy", [False, True])
def test_a_saved_model_plays_as_its_run_does(greedy, tmp_path):
    run = train_agent("why_first", tmp_path / "run", steps=1, evaluations=0, greedy=greedy, **SHORT)
    load_model(run).save(file := tmp_path / "model.zip")
    view = GAME.new_batch(20, seed=0).view(0)
    saved, exported = (runnerup.make_agent(each, GAME) for each in (TrustedModel(file), run))
    np.testing.assert_allclose(saved.probabilities(view), exported.probabilities(view), atol=1e-5)
    assert (saved.probabilities(view).max(axis=1) == 1).all() == greedy


def test_a_greedy_agent_samples_in_its_sampled_steps_alone_however_it_is_opened(tmp_path):
    settings = SHORT | {"steps": 1, "evaluations": 0, "greedy": True, "sampled_steps": 2}
    run = train_agent("why_first", tmp_path / "run", **settings)
    load_model(run).save(file := tmp_path / "model.zip")
    batch = GAME.new_batch(90, seed=0)
    for step in range(3):  # The rows end up at the steps 1, 2 and 3 in turn.
        batch.step(batch.random_actions(), np.arange(90) % 3 >= step)
    view, is_early = batch.view(0), np.arange(90) % 3 == 0
    likeliest = runnerup.make_agent(run, GAME, greedy=True).act(view)
    for source in (run, TrustedModel(file)):
        agent = runnerup.make_agent(source, GAME, seed=0)
        assert ((agent.probabilities(view).max(axis=1) < 1) == is_early).all()
        differs = agent.act(view) != likeliest
        assert differs[is_early].any()
        assert not differs[~is_early].any()


def test_gradients_are_clipped_as_the_settings_say():
    assert trainer_with().learner.model.max_grad_norm == 0.5
    for name in ("max_grad_norm", "algorithm_kwargs.max_grad_norm"):
        trainer = trainer_with(**{name: 2})
        assert trainer.learner.model.max_grad_norm == trainer.settings.max_grad_norm == 2
    both = trainer_with(algorithm_kwargs={"max_grad_norm": 5}, max_grad_norm=2)
    assert both.settings.max_grad_norm == 2


def test_a_run_on_the_cpu_touches_no_gpu(monkeypatch):
    touched = []
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    for name in ("get_rng_state", "set_rng_state", "manual_seed_all", "_lazy_init"):
        monkeypatch.setattr(torch.cuda, name, lambda *_, name=name: touched.append(name))
    assert trainer_with().advance()["steps"] == 128
    assert touched == []


def test_a_loaded_model_gives_an_idle_seat_its_wait(tmp_path):
    tiny = {"steps": 1, "games_per_rollout": 2, "evaluations": 0, "options": {"reroll": True}}
    model = load_model(train_agent("first_to_reverse", tmp_path / "run", **tiny))
    batch = runnerup.make_game("first_to_reverse", reroll=True).new_batch(1, seed=0)
    actions, _ = model.predict(batch.observations[0], action_masks=batch.masks[0])
    assert actions[1:].tolist() == [batch.game.wait_action] * 3


def test_a_few_seconds_of_self_play_learn():
    game = runnerup.make_game("why_first")
    given = {"greedy": True, "steps": 150_000, "games_per_rollout": 64, "evaluations": 1}
    trainer = trained(game, **given)
    assert trainer.history[-1]["win_share_against_random"] > 0.45
