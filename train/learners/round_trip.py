"""Whether a learner's `state_dict` and `load_state_dict` bring it back as it was."""

import warnings
from typing import Any

import numpy as np

from runnerup.base.text import listed
from runnerup.train.learners.learner import Learner, as_state
from runnerup.train.nested_state import encoded


def check_restored(learner: Learner, restored: Learner) -> None:
    """An attribute that differs may be mere scratch, so only another agent is sure to be wrong."""
    name = learner.settings.learner
    if not _are_equal(learner.agent().network.arrays(), restored.agent().network.arrays()):
        raise ValueError(
            f"{name}'s state_dict and load_state_dict don't restore its agent, "
            "so resuming would lose what it has learnt"
        )
    public = [each for each in vars(learner) if not each.startswith("_")]
    lost = [
        each for each in public if not _are_equal(vars(learner)[each], vars(restored).get(each))
    ]
    if lost:
        warnings.warn(
            f"{name}'s state_dict and load_state_dict don't restore {listed(lost)}, so a resumed "
            "run may differ. If no later rollout reads such an attribute, begin its name with _",
            stacklevel=1,
        )


def _are_equal(*values: Any) -> bool:
    """What is neither plain data nor has a `state_dict` can't be compared, and passes."""
    arrays: tuple[list[Any], list[Any]] = [], []
    try:
        first, second = (
            encoded(as_state(each), own) for each, own in zip(values, arrays, strict=True)
        )
    except TypeError:
        return True
    return first == second and all(
        np.array_equal(*pair, equal_nan=True) for pair in zip(*arrays, strict=True)
    )
