import json

import numpy as np
import pytest

import runnerup
from runnerup.benchmarks import run_benchmark
from runnerup.train import train_agent, trainer
from runnerup.train.config import config_for
from runnerup.train.export import export_agent


def test_a_short_run_learns_to_beat_chance(tmp_path):
    run = train_agent("why_first", tmp_path / "run", steps=200_000, options={"stages": 1})
    results = run_benchmark(runnerup.make_game("why_first", stages=1), [run], deals=1000)
    assert results.agents[0].win_share.low > 0.29
    manifest = json.loads((run / "run.json").read_text())
    assert (manifest["format_version"], manifest["finished"]) == (1, True)
    assert manifest["curve"][-1]["steps"] == manifest["steps_done"] == 204_800


def test_the_seed_decides_the_weights(tmp_path):
    def weights(name, seed):
        return np.load(train_agent("why_first", tmp_path / name, steps=1, seed=seed) / "agent.npz")

    first, again, other = weights("a", 1), weights("b", 1), weights("c", 2)
    assert np.array_equal(first["weights_0"], again["weights_0"])
    assert not np.array_equal(first["weights_0"], other["weights_0"])


def test_the_exported_agent_chooses_as_the_model_does():
    game = runnerup.make_game("why_first")
    model = trainer.new_model(game, config_for(game.name), steps=1, seed=0).learn(1)
    view = game.new_batch(200, seed=1).view(2)
    expected, _ = model.predict(view.observations, action_masks=view.masks, deterministic=True)
    assert np.array_equal(export_agent(model).act(view), expected)


def test_a_stopped_run_leaves_its_last_agent(tmp_path, monkeypatch):
    def stop_later(steps, _):
        if steps > 30_000:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(KeyboardInterrupt):
        train_agent("why_first", tmp_path, on_progress=stop_later)
    assert not json.loads((tmp_path / "run.json").read_text())["finished"]
    assert runnerup.make_agent(tmp_path, runnerup.make_game("why_first")).layers
