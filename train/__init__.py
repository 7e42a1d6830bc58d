"""Training. `League`, `collect` and `compute_gae` serve any framework; the rest needs torch."""

import importlib
from typing import TYPE_CHECKING

from runnerup.train.play.advantages import compute_gae
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.league import League
from runnerup.train.play.rollout import Rollout, collect
from runnerup.train.settings import Settings

if TYPE_CHECKING:
    from runnerup.train.learners.descent import Descent
    from runnerup.train.learners.learner import Learner, Progress
    from runnerup.train.networks.network import Network, mixed_agent
    from runnerup.train.runs.restoring import load_learner
    from runnerup.train.runs.starting import resume_training, train_agent
    from runnerup.train.sb3.callbacks import SelfPlayCallback
    from runnerup.train.sb3.model import load_model
    from runnerup.train.sb3.trusted import TrustedModel
    from runnerup.train.sb3.vec_env import make_vec_env
    from runnerup.train.workers.team import Workers

__all__ = [
    "Decisions",
    "Descent",
    "League",
    "Learner",
    "Network",
    "Progress",
    "Rollout",
    "SelfPlayCallback",
    "Settings",
    "TrustedModel",
    "Workers",
    "collect",
    "compute_gae",
    "load_learner",
    "load_model",
    "make_vec_env",
    "mixed_agent",
    "resume_training",
    "train_agent",
]
_ON_TORCH = {
    "Descent": "learners.descent",
    "Learner": "learners.learner",
    "Network": "networks.network",
    "Progress": "learners.learner",
    "SelfPlayCallback": "sb3.callbacks",
    "TrustedModel": "sb3.trusted",
    "Workers": "workers.team",
    "load_learner": "runs.restoring",
    "load_model": "sb3.model",
    "make_vec_env": "sb3.vec_env",
    "mixed_agent": "networks.network",
    "resume_training": "runs.starting",
    "train_agent": "runs.starting",
}


def __getattr__(name: str) -> object:
    if name not in _ON_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_TORCH[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
