"""A run as a MaskablePPO model."""

import numpy as np
from sb3_contrib import MaskablePPO

from runnerup.base.paths import PathName
from runnerup.train.learners.ppo.learner import PPO
from runnerup.train.runs.restoring import load_trainer
from runnerup.train.sb3.callbacks import seat_opponents


def load_model(run: PathName, *, trust: bool = False) -> MaskablePPO:
    """The model of a run of `ppo`, with its last checkpoint's steps and its league as opponents.

    Nothing is unpickled. `trust` is as in `resume_training`, and also lets `learn` import the
    run's `module:name` opponents.
    """
    trainer = load_trainer(run, trust)
    if not isinstance(trainer.learner, PPO):
        raise ValueError(
            f"{run} was trained by {trainer.settings.learner}, so it has no MaskablePPO model: "
            "use load_learner, or make_agent"
        )
    model, settings = trainer.learner.model, trainer.settings
    seat_opponents(model, trainer.league, np.random.default_rng(settings.seed))
    # For its file, if it is saved.
    vars(model).update(greedy=settings.greedy, sampled_steps=settings.sampled_steps)
    return model
