"""Any learner gets all that a run offers."""

import csv
import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents import nash_conv
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_sweep
from runnerup.cli import main
from runnerup.train import TrustedModel, load_learner, load_model, resume_training, train_agent
from runnerup.train.recipes import settings_for
from runnerup.train.runs import files
from tests.support import EXAMPLES
from tests.train import learners
from tests.train.runs import manifest, repeated, stopped, trained, trainer_for, weights

GAME = runnerup.make_game("why_first", stages=1)
SMALL = {"hidden_layers": [8], "games_per_rollout": 8, "evaluation_deals": 2, "evaluations": 1}
SMALL |= {"options": GAME.options, "steps": 500}
IMITATOR, EXAMPLE = "tests.train.learners:Imitator", "own_learner:ActorCritic"


@pytest.fixture(autouse=True)
def _with_the_examples(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)


def train(out="run", **settings):
    return train_agent("why_first", out, **SMALL | {"learner": IMITATOR} | settings)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "own",
    [
        {"learner": learners.Imitator},
        {"learner": EXAMPLE, "policy": "own_network:Network"},
        {"learner": EXAMPLE, "policy": "sb3_contrib.ppo_mask:MlpPolicy"},
        {"learner": "expert_iteration:ExpertIteration", "rollouts": 4},
        {"learner": "recurrent_ppo", "mixed_opponents": True},
        {"learner": "recurrent_ppo", "policy": "flat", "centralised_critic": True},
    ],
)
def test_it_resumes_exactly_in_a_league_and_its_command_repeats_it(own):
    settings = SMALL | own | {"opponents": "league", "snapshot_every": 2}
    whole = train_agent("why_first", "whole", **settings)
    broken = stopped("why_first", Path("broken"), 200, **settings)
    assert weights(broken) != weights(whole) == weights(resume_training(broken))
    assert (broken / "curve.csv").read_text() == (whole / "curve.csv").read_text()
    assert weights(repeated(whole, Path("again"))) == weights(whole)


def test_a_state_too_large_to_copy_each_rollout_resumes_from_its_last_save(monkeypatch):
    def stop(steps, *_):
        if steps > 300:
            raise KeyboardInterrupt

    monkeypatch.setattr(files, "_MOST_MEGABYTES_COPIED", 0)
    monkeypatch.setattr(files, "_SECONDS_BETWEEN_SAVES", 1000)
    with pytest.raises(KeyboardInterrupt, match="as of step 128"):
        train("broken", on_progress=stop, evaluations=5)
    whole = train("whole", evaluations=5)
    assert weights(resume_training("broken")) == weights(whole)
    assert Path("broken/curve.csv").read_text() == (whole / "curve.csv").read_text()


def test_the_example_is_short_and_learns():
    assert len((EXAMPLES / "own_learner.py").read_text().splitlines()) <= 60
    assert len((EXAMPLES / "expert_iteration.py").read_text().splitlines()) < 80
    agent = trained(GAME, learner=EXAMPLE, steps=100_000, greedy=True).agent()
    assert run_benchmark(GAME, [agent, "random"], deals=1000).agents[0].win_share.low > 0.29


@pytest.mark.soak
def test_the_example_of_expert_iteration_learns():
    agent = trained(
        GAME, learner="expert_iteration:ExpertIteration", steps=6000, greedy=True
    ).agent()
    assert run_benchmark(GAME, [agent, "random"], deals=1000).agents[0].win_share.low > 0.27


def test_it_takes_only_shared_settings_from_the_recipe_and_its_own_defaults_come_first():
    settings = settings_for(GAME, {"learner": IMITATOR, "rates.actor": 0.5})
    assert (settings.policy, settings.hidden_layers) == ("figures", (48, 16))
    assert settings_for(GAME, {}).games_per_rollout == 256 != settings.games_per_rollout == 8
    assert settings.rates == {"actor": 0.5, "average": 0.02}
    assert settings_for(GAME, {"learner": EXAMPLE}).learning_rate == 0.005
    assert "ent_coef" not in settings.as_json()


def test_its_settings_come_from_a_file_and_from_flags_and_its_figures_are_logged():
    Path("mine.toml").write_text("capacity = 60\n[rates]\nactor = 0.1\naverage = 0.1")
    command = f"train why_first --learner {IMITATOR} --config mine.toml --set rates.actor=0.3"
    main([*command.split(), "--steps", "700", "--set", "evaluations=0", "--out", "run"])
    config = manifest(Path("run"))["config"]
    assert (config["capacity"], config["rates"]) == (60, {"actor": 0.3, "average": 0.1})
    first, second = csv.DictReader(Path("run/progress.csv").read_text().splitlines())
    assert [float(row["buffer"]) for row in (first, second)] == [50, 60]
    assert float(second["league/share_of_games/heuristic"]) == pytest.approx(0.75, abs=0.15)
    assert len(load_learner("run").buffer) == 60
    with pytest.raises(ValueError, match="has no MaskablePPO model"):
        load_model("run")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner": "recurent_ppo"}, "did you mean 'recurrent_ppo'"),
        ({"learner": "sb3_contrib:MaskablePPO"}, "must be a subclass of runnerup.train.Learner"),
        ({"learner": learners.Unfinished}, "must define act, agent"),
        ({"learner": learners.Unsaved}, "must name what changes in training in the tuple saved"),
        ({"capacity": 0}, "capacity can't be 0"),
        ({"capacty": 5}, "did you mean 'capacity'"),
        ({"ent_coef": 0.1}, "unknown setting 'ent_coef'"),
        ({"games_per_rollout": 0}, "games_per_rollout must be an integer from 1"),
        ({"teacher": "random", "teacher_steps": 5}, "takes no teacher"),
        ({"rival": "population@shadow", "options": {}, "steps": 700}, "holds out for evaluation"),
        ({"learner": learners.Unstorable}, "the setting layers can't be stored"),
        ({"learner": learners.Hoarder}, "state_dict can't be saved: in 'rng', Generator is not"),
        ({"learner": learners.Buggy}, r"learners:Buggy raised ValueError at .*learners\.py"),
        ({"learner": learners.Unstable}, "diverged .* its policy_loss is nan"),
        ({"learner": learners.Unexportable}, r"must return the agent\(\) of one of its networks"),
        ({"learner": EXAMPLE, "policy": "tests.train.classes:Unregistered"}, "not be exported"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is held out")
def test_a_mistake_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        train(**settings)


def test_a_stored_learner_is_imported_only_if_it_is_trusted_and_its_agent_needs_no_trust(
    monkeypatch,
):
    run = train()
    Path("strange_learner.py").write_text("from tests.train.learners import Imitator")
    monkeypatch.delitem(sys.modules, "strange_learner", raising=False)
    stored = manifest(run)
    stored["config"]["learner"] = "strange_learner:Imitator"
    (run / "run.json").write_text(json.dumps(stored))
    for load in (resume_training, load_learner):
        with pytest.raises(ValueError, match="pass --trust"):
            load(run)
    with pytest.raises(ValueError, match="of another game or learner"):
        train()
    assert runnerup.make_agent(run, GAME).network.policy == "figures"
    assert "strange_learner" not in sys.modules
    assert load_learner(run, trust=True).progress.steps >= 500


def test_the_same_command_does_not_go_on_with_code_that_has_changed(monkeypatch):
    shutil.copy(EXAMPLES / "own_learner.py", "edited_learner.py")
    monkeypatch.delitem(sys.modules, "edited_learner", raising=False)
    settings = SMALL | {"learner": "edited_learner:ActorCritic"}
    run = stopped("why_first", Path("run"), 100, **settings)
    with Path("edited_learner.py").open("a") as file:
        file.write("ActorCritic.skip_forced = False\n")
    with pytest.raises(ValueError, match="began before edited_learner:ActorCritic changed"):
        train_agent("why_first", run, **settings)
    with pytest.warns(UserWarning, match="edited_learner:ActorCritic has changed"):
        resume_training(run)


def test_nor_does_it_if_a_file_that_the_code_imports_has_changed():
    shutil.copy(EXAMPLES / "own_learner.py", "inner_learner.py")
    Path("outer_learner.py").write_text(
        "from inner_learner import ActorCritic\nclass Outer(ActorCritic): ...\n"
    )
    settings = SMALL | {"learner": "outer_learner:Outer"}
    run = stopped("why_first", Path("run"), 100, **settings)
    with Path("inner_learner.py").open("a") as file:
        file.write("ActorCritic.skip_forced = False\n")
    with pytest.raises(ValueError, match=r"began before inner_learner\.py changed"):
        train_agent("why_first", run, **settings)


def test_a_class_of_a_notebook_is_told_at_the_start_what_to_do(monkeypatch):
    local = type("Local", (learners.Imitator,), {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "Local", local, raising=False)
    with pytest.warns(UserWarning, match="Define it in a file of its own"):
        run = train(learner=local)
    with pytest.raises(ValueError, match="Define it in a file of its own"):
        run_sweep(GAME, "sweep", seeds=[0, 1], settings={"learner": local}, workers=2)
    assert not list(Path("sweep").rglob("run.json"))
    monkeypatch.delattr(sys.modules["__main__"], "Local")
    with pytest.raises(ValueError, match="another process's script or notebook"):
        resume_training(run, trust=True)


def test_a_sweep_sets_learners_side_by_side_with_their_nash_conv():
    game = runnerup.make_game("why_first", preset="tiny2")
    settings = {"steps": 100, "games_per_rollout": 16, "evaluations": 1, "evaluation_deals": 2}
    vary = {"learner": ["ppo", EXAMPLE]}
    results = run_sweep(game, "out", seeds=[0], vary=vary, settings=settings, deals=2, report=False)
    assert [each.name for each in results.settings] == ["learner=ppo", f"learner={EXAMPLE}"]
    for (run,) in (each.runs for each in results.settings):
        assert run.nash_conv == pytest.approx(nash_conv(game, Path("out", run.folder)))
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    assert load_results("again") == results


@pytest.mark.parametrize("responder", ["ppo", EXAMPLE, "recurrent_ppo"])
def test_a_recurrent_agent_is_exploited_by_any_learner(responder):
    settings = {"learner": responder, "games_per_rollout": 8}
    target = train(learner="recurrent_ppo", steps=1)
    results = run_exploit(
        GAME, target, steps=1, deals=4, search_deals=0, settings=settings, out="out", report=False
    )
    assert manifest(Path("out/response"))["config"]["learner"] == responder
    assert results.responses[0].deals == 4


def test_init_reaches_its_networks():
    first = train("first", learner=EXAMPLE)
    second = train("second", learner=EXAMPLE, init=first, learning_rate=0)
    assert weights(second) == weights(first)


@pytest.mark.parametrize(
    ("name", "options"),
    [("pod_racing", {}), ("second_chance", {}), ("first_to_reverse", {"reroll": True})],
)
def test_a_network_over_features_is_the_agent_that_it_exports(name, options):
    game = runnerup.make_game(name, **options)
    network = trainer_for(game, learner=EXAMPLE).learner.network
    for parameter in network.actor[-1].parameters():
        parameter.data *= 100
    agent, batch = network.agent(critic=True), game.new_batch(16, seed=0)
    for _ in range(12):
        view = batch.view(1)
        policy, values = network.evaluate(view.observations, view.masks)
        np.testing.assert_allclose(agent.probabilities(view), policy.probs.detach(), atol=1e-5)
        np.testing.assert_allclose(agent.values(view), values.detach(), atol=1e-4)
        batch.step(batch.random_actions())


def test_a_module_whose_outputs_have_the_wrong_shape_is_refused():
    Path("narrow.py").write_text(
        "import own_network\nclass Net(own_network.Network):\n"
        "    def forward(self, seen, masks): return super().forward(seen, masks)[::-1]"
    )
    with pytest.raises(ValueError, match="Net must return logits"):
        train(learner="ppo", policy="narrow:Net")


def test_a_modules_run_is_a_model_that_can_be_saved():
    run = train(learner="ppo", policy="own_network:Network")
    load_model(run).save("model.zip")
    view = GAME.new_batch(9, seed=0).view(0)
    saved, exported = (TrustedModel(each)(GAME).probabilities(view) for each in ("model.zip", run))
    np.testing.assert_allclose(saved, exported, atol=1e-6)
