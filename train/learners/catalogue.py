"""Learners by name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from runnerup.base import checks
from runnerup.base.importing import imported, is_import_path
from runnerup.train.learners.ppo.settings import PPOSettings
from runnerup.train.settings import PPO, Settings, is_json, validated_as

if TYPE_CHECKING:
    from runnerup.train.learners.learner import Learner

OURS = {
    PPO: "runnerup.train.learners.ppo.learner:PPO",
    "recurrent_ppo": "runnerup.train.learners.recurrent_ppo:RecurrentPPO",
    "mmd": "runnerup.train.learners.mmd:MMD",
    "rnad": "runnerup.train.learners.rnad:RNaD",
    "nfsp": "runnerup.train.learners.nfsp:NFSP",
    "psro": "runnerup.train.learners.psro:PSRO",
}
_RESERVED = "game", "out", "options", "config", "trust", "on_progress", "on_evaluation", "on_log"


def learner_in(values: Mapping[str, Any]) -> str:
    """Its name, as settings hold it. Nothing is imported."""
    name = validated_as(Settings, {"learner": values.get("learner", PPO)}).learner
    if is_import_path(name):
        return name
    if not (ours := checks.meant(name, OURS)):
        raise checks.unknown("learner", name, OURS, ["module:name"])
    return ours


def learner_class(name: str) -> type["Learner"]:
    from runnerup.train.learners.learner import Learner  # It needs torch.

    kind = imported("learner", OURS.get(name, name))
    if not (isinstance(kind, type) and issubclass(kind, Learner)):
        raise ValueError(f"the learner {name} must be a subclass of runnerup.train.Learner")
    if missing := sorted(kind.__abstractmethods__):
        raise ValueError(f"the learner {name} must define {', '.join(missing)}")
    inherits = (
        kind.state_dict is Learner.state_dict,
        kind.load_state_dict is Learner.load_state_dict,
    )
    if isinstance(kind.saved, str) or (any(inherits) and not kind.saved):
        raise ValueError(
            f"the learner {name} must name what changes in training in the tuple saved, "
            "or define state_dict and load_state_dict"
        )
    if kind.__init__ is not Learner.__init__:
        raise ValueError(f"the learner {name} must define setup(self), and no __init__")
    if isinstance(getattr(kind, "settings", None), type):
        raise ValueError(f"the learner {name} must spell its class Settings with a capital")
    if not (isinstance(kind.Settings, type) and issubclass(kind.Settings, Settings)):
        raise ValueError(f"the Settings of {name} must be a subclass of runnerup.train.Settings")
    for setting, field in kind.Settings.model_fields.items():
        if field.is_required():
            raise ValueError(f"the setting {setting} of {name} needs a default")
        if setting in _RESERVED:
            raise ValueError(f"{name} can't have a setting {setting}: train_agent has that name")
    return kind


def family_of(name: str) -> str:
    """The learner of ours that it is or derives from, if any. A user's one is imported."""
    names = {path: ours for ours, path in OURS.items()}
    bases = [] if name in OURS else learner_class(name).__mro__
    paths = (f"{each.__module__}:{each.__name__}" for each in bases)
    return next((names[path] for path in paths if path in names), name)


def settings_class(name: str) -> type[Settings]:
    return PPOSettings if name == PPO else learner_class(name).Settings


def validated(values: Mapping[str, Any]) -> Settings:
    """As the settings of the learner that they name, which this imports."""
    learner = learner_in(values)
    settings = validated_as(settings_class(learner), {**values, "learner": learner})
    # A learner that declares a shared setting again must not lift its bounds.
    shared = validated_as(Settings, {name: dict(settings)[name] for name in Settings.model_fields})
    settings = settings.model_copy(update=dict(shared))
    for name, value in settings.as_json().items():
        if not is_json(value) or callable(getattr(settings, name)):
            raise ValueError(
                f"the setting {name} can't be stored: it must be a number, text, true or false, "
                f"or a list or a mapping of those, not {checks.shown(getattr(settings, name))}"
            )
    return settings
