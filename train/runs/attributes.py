"""What a user's algorithm keeps between updates, such as a second network or a coefficient."""

import warnings
from typing import Any

from runnerup.base import checks
from runnerup.train.learner.trainer import Trainer
from runnerup.train.policies.modules import copy_of
from runnerup.train.runs.trees import decoded, encoded

# The settings or the trainer make these anew.
_NOT_STATE = {
    *("policy", "policy_kwargs", "rollout_buffer", "rollout_buffer_kwargs", "env", "_logger"),
    *("_custom_logger", "observation_space", "action_space", "device", "num_timesteps"),
}


def saved_attributes(trainer: Trainer, arrays: list[Any]) -> dict[str, Any]:
    model, first, saved = trainer.model, trainer.first_attributes, {}
    for name, value in vars(model).items() if trainer.settings.algorithm else ():
        is_as_it_was = isinstance(value, int | float | str | None) and value is first.get(name, ...)
        has_state = _has_state(value)
        if name in _NOT_STATE or is_as_it_was or (callable(value) and not has_state):
            continue
        try:
            if (
                has_state
                and not _has_state(first.get(name))
                and type(value) is not type(model.policy)
            ):
                raise TypeError("it was made after _setup_model")
            state = [value.state_dict(), getattr(value, "training", None)] if has_state else value
            saved[name] = {"state" if has_state else "value": encoded(state, arrays)}
        except TypeError as error:
            warnings.warn(
                f"{trainer.settings.algorithm}'s attribute {name} can't be saved ({error}). "
                "If it changes in training, a resumed run will differ",
                stacklevel=1,
            )
    return saved


def load_attributes(trainer: Trainer, saved: object, arrays: dict[str, Any]) -> None:
    model = trainer.model
    for name, entry in checks.mapping("attributes", saved).items():
        if name in _NOT_STATE or not trainer.settings.algorithm:
            raise ValueError(f"it has the attribute {checks.shown(name)}, which belongs nowhere")
        if "value" in checks.keys(name, entry, [], ["state", "value"]):
            setattr(model, name, decoded(entry["value"], arrays, model.device))
            continue
        state, is_training = decoded(entry["state"], arrays)
        if not _has_state(getattr(model, name, None)):
            setattr(model, name, copy_of(model.policy))
        getattr(model, name).load_state_dict(state)
        if is_training is not None:
            getattr(model, name).train(is_training)


def _has_state(value: object) -> bool:
    return hasattr(value, "load_state_dict") and not isinstance(value, type)
