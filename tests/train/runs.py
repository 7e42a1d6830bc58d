"""Helpers for the tests of runs."""

import json
import shlex

import numpy as np
import pytest

from runnerup.cli import main
from runnerup.train import train_agent
from runnerup.train.runs import files
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.trainer import Trainer


def trainer_for(game, **settings):
    return Trainer(new_experiment(game, None, {"evaluations": 0} | settings))


def trained(game, **settings):
    trainer = trainer_for(game, **settings)
    while not trainer.finished:
        trainer.advance()
    return trainer


def weights(run):
    with np.load(run / "agent.npz") as file:
        return {name: array.tobytes() for name, array in file.items() if name != "header"}


def contents_of(run):
    return {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}


def manifest(run):
    return json.loads((run / "run.json").read_text())


def repeated(run, out):
    main([*shlex.split(manifest(run)["command"])[1:], "--out", str(out)])
    return out


def stopped(game, out, after, **settings):
    """A run that was interrupted once it had done that many steps."""

    def stop(steps, *_):
        if steps > after:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_SECONDS_BETWEEN_SAVES", 0)
        with pytest.raises(KeyboardInterrupt):
            train_agent(game, out, on_progress=stop, **settings)
    return out
