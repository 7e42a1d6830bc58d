"""Training. `League`, `collect` and `compute_gae` serve any framework; the rest needs torch."""

import importlib
from typing import TYPE_CHECKING

from runnerup.train.learner.advantages import compute_gae
from runnerup.train.learner.collector import Decisions
from runnerup.train.learner.league import League
from runnerup.train.learner.rollout import Rollout, collect

if TYPE_CHECKING:
    from runnerup.train.runs.folder import load_model, resume_training, train_agent
    from runnerup.train.sb3.callbacks import SelfPlayCallback
    from runnerup.train.sb3.trusted import TrustedModel
    from runnerup.train.sb3.vec_env import make_vec_env

__all__ = [
    "Decisions",
    "League",
    "Rollout",
    "SelfPlayCallback",
    "TrustedModel",
    "collect",
    "compute_gae",
    "load_model",
    "make_vec_env",
    "resume_training",
    "train_agent",
]
_ON_TORCH = {
    "SelfPlayCallback": "sb3.callbacks",
    "TrustedModel": "sb3.trusted",
    "make_vec_env": "sb3.vec_env",
    **dict.fromkeys(["load_model", "resume_training", "train_agent"], "runs.folder"),
}


def __getattr__(name: str) -> object:
    if name not in _ON_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_TORCH[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
