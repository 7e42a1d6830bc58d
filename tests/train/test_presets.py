import csv

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.distributions import kl_divergence

import runnerup
from runnerup.agents import nash_conv
from runnerup.benchmarks import load_results, run_sweep
from runnerup.train import resume_training, train_agent
from runnerup.train.recipes import settings_for
from tests.train.runs import manifest, repeated, stopped, trainer_for, weights

OPTIONS = {"preset": "tiny2"}
GAME = runnerup.make_game("why_first", **OPTIONS)
SHORT = {"steps": 1000, "games_per_rollout": 64, "opponents": "self", "evaluations": 2}


@pytest.mark.parametrize(
    "recipe", [{}, {"recipe": "basic"}, {"recipe": "quick"}, {"recipe": "magnet"}]
)
def test_a_run_on_a_preset_logs_the_nash_conv_of_its_sampling_agent(tmp_path, recipe):
    run = train_agent("why_first", tmp_path / "run", options=OPTIONS, **SHORT, **recipe)
    with (run / "curve.csv").open() as file:
        curve = [float(row["nash_conv"]) for row in csv.DictReader(file)]
    assert curve[0] == pytest.approx(0.594, abs=0.02)
    assert curve[-1] == pytest.approx(nash_conv(GAME, run))
    board = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("curve/nash_conv")
    assert [each.value for each in board] == pytest.approx(curve)
    assert "--option preset=tiny2 --set" in manifest(run)["command"]
    broken = stopped("why_first", tmp_path / "broken", 500, options=OPTIONS, **SHORT, **recipe)
    again = repeated(run, tmp_path / "again")
    assert weights(resume_training(broken)) == weights(run) == weights(again)


@pytest.mark.parametrize(
    "given", [{}, {"recipe": "basic"}, {"recipe": "quick"}, {"policy": "mine:Policy"}]
)
def test_a_preset_is_trained_by_self_play_unless_opponents_are_named(given):
    assert settings_for(GAME, given).opponents == ("self",)
    assert settings_for(GAME, given | {"opponents": "random"}).opponents == ("random",)


def test_a_magnet_holds_the_policy_near_its_average(tmp_path):
    def moved(coef):
        pull = {"magnet_coef": coef, "magnet_rate": 0, "steps": 4000}
        run = train_agent("why_first", tmp_path / str(coef), options=OPTIONS, **SHORT | pull)
        view = GAME.new_batch(50, seed=0).view(0)
        trained, uniform = (
            runnerup.make_agent(each, GAME).probabilities(view) for each in (run, "random")
        )
        return abs(trained - uniform).mean()

    assert moved(30) < moved(0) / 3


def test_the_magnets_loss_is_ppos_and_the_kl_divergence():
    settings = {"games_per_rollout": 64, "batch_size": 10**6, "optimizer": "adam", "steps": 10**6}
    plain, pulled = (
        trainer_for(GAME, magnet_coef=coef, magnet_rate=0, **settings) for coef in (0, 1e-12)
    )
    for _ in range(3):
        ours, stock = pulled.advance(), plain.advance()
    for name in ("policy_gradient_loss", "value_loss", "entropy_loss"):
        assert ours[name] == pytest.approx(stock[name], abs=1e-5)

    model = pulled.learner.model
    (batch,) = model.rollout_buffer.get()
    policy, magnet = (
        each.get_distribution(batch.observations, batch.action_masks).distribution
        for each in (model.policy, model.magnet)
    )
    without, _ = model._loss(batch)
    model.magnet_coef = 1000
    expected = 1000 * kl_divergence(policy, magnet).mean().item()
    assert 0.001 < (model._loss(batch)[0] - without).item() == pytest.approx(expected, rel=0.01)


def test_an_algorithm_trains_without_the_recipes_magnet_and_says_so(tmp_path):
    vary = {"algorithm": ["", "sb3_contrib:MaskablePPO"]}
    settings = SHORT | {"steps": 1, "evaluations": 0, "nash_conv": False}
    results = run_sweep(
        GAME, tmp_path, seeds=[0], vary=vary, settings=settings, deals=1, report=False
    )
    assert [each.name for each in results.settings] == [
        "algorithm=, magnet_coef=1.0",
        "algorithm=sb3_contrib:MaskablePPO, magnet_coef=0.0",
    ]
    runs = [tmp_path / each.runs[0].folder for each in results.settings]
    assert [manifest(run)["config"]["magnet_coef"] for run in runs] == [1, 0]
    with pytest.raises(ValueError, match="magnet_coef is for our own algorithm"):
        settings_for(GAME, {"algorithm": "sb3_contrib:MaskablePPO", "magnet_coef": 1})


def test_a_game_with_no_solver_is_refused_before_there_is_a_folder(tmp_path):
    with pytest.raises(ValueError, match="one stage only"):
        train_agent("why_first", tmp_path / "run", nash_conv=True)
    assert not (tmp_path / "run").exists()


def test_a_sweep_compares_settings_by_nash_conv(tmp_path):
    plan = {"seeds": [0, 1, 2], "vary": {"learning_rate": [0, 0.01]}, "deals": 4}
    results = run_sweep(GAME, tmp_path, settings=SHORT, **plan)
    for setting in results.settings:
        exact = [nash_conv(GAME, tmp_path / run.folder) for run in setting.runs]
        assert [run.nash_conv for run in setting.runs] == pytest.approx(exact)
        assert setting.nash_conv.interquartile_mean == pytest.approx(sum(exact) / 3)
    assert results.nash_conv_of_exact < 0.0001
    assert load_results(tmp_path) == results
    assert (tmp_path / "figures/nash-conv.svg").is_file()
    assert "learning_rate=0.01" in (tmp_path / "tables/nash-conv.md").read_text()


@pytest.mark.parametrize("rollouts", [10, 40])
def test_the_magnet_of_the_default_travels_as_far_in_a_run_of_any_length(rollouts):
    trainer = trainer_for(GAME, games_per_rollout=8, steps=32 * rollouts, magnet_travel=2)
    rates = [trainer.advance() and trainer.learner.model.magnet_rate for _ in range(rollouts)]
    assert sum(rates) == pytest.approx(2)
    assert rates[0] == pytest.approx(2 * (1 - (1 - 1 / rollouts) ** 2))


@pytest.mark.parametrize(
    ("options", "recipe", "policy"),
    [
        ({"preset": "tiny3"}, "tiny", "one_hot"),
        ({"num_players": 4, "stages": 1, "hand_size": 2, "deck": [-1, 2] * 5}, "tiny", "flat"),
        ({"preset": "small2"}, "annealed_long", "one_hot"),
        ({"stages": 1}, "brisk", "figures"),
    ],
)
def test_the_default_recipe_goes_by_the_games_size(options, recipe, policy):
    settings = settings_for(runnerup.make_game("why_first", **options), {})
    assert (settings.recipe, settings.policy) == (recipe, policy)
