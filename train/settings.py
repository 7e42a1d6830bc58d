"""The settings that all learners share, and the types that a learner's own are made of."""

import functools
import json
import os
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    field_validator,
)

from runnerup.agents.baselines import BASIC
from runnerup.agents.naming.catalogue import path_as_name
from runnerup.agents.naming.files import AgentFile
from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.naming.versions import as_typed_now
from runnerup.agents.policies.kinds import FLAT
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import with_classes_named
from runnerup.base.validation import THE_VALUE, Between, entries, in_one_line
from runnerup.envs.core.game import Game

ARCHITECTURE = "policy", "hidden_layers", "policy_kwargs"
AGENT_ROLES = "opponents", "teacher", "init"
OF_THE_MACHINE = "device", "threads", "workers"  # A run may go on with others.
PPO = "ppo"
ADAM, SOAP = "adam", "soap"
_MOST_STEPS = 10**12
_Settings = TypeVar("_Settings", bound="Settings")


def _plain(value: object) -> object:
    """NumPy's numbers as Python's, and 1e6 as the integer that it is meant for."""
    value = value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value
    return (
        int(value) if isinstance(value, float) and value % 1 == 0 and abs(value) < 2**64 else value
    )


def _listed(value: object) -> object:
    return value if checks.is_list(value) else [value]


def _name(value: object) -> str:
    if isinstance(value, AgentSpec):
        return value.name
    if isinstance(value, os.PathLike | AgentFile):
        return path_as_name(value.__name__ if isinstance(value, AgentFile) else value)
    if not isinstance(value, str):
        raise ValueError(f"{THE_VALUE} must be a name, not {checks.shown(value)}")
    return value


def with_agents_renamed(settings: Mapping[str, Any], rename: Callable[[str], str]) -> Json:
    """For settings that have not been validated. A grid has lists of lists."""

    def renamed(value: object) -> object:
        if isinstance(value, list):
            return [*map(renamed, value)]
        return rename(value) if isinstance(value, str) else value

    return {key: renamed(each) if key in AGENT_ROLES else each for key, each in settings.items()}


def is_json(value: object) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def _storable(keywords: Json) -> Json:
    if not is_json(keywords):
        found = checks.shown(keywords)
        raise ValueError(f"{THE_VALUE} must be JSON with finite numbers, not {found}")
    return keywords


def _known_optimizer(name: str) -> str:
    return checks.one_of("optimizer", name.lower(), [ADAM, SOAP])


_Plain = BeforeValidator(_plain)
Name = Annotated[str, BeforeValidator(_name)]
_Named = BeforeValidator(functools.partial(with_classes_named, THE_VALUE))
Class = Annotated[Name, _Named]
Keywords = Annotated[dict[str, Any], _Named, AfterValidator(_storable)]
Share = Annotated[float, Between(0, 1)]
Weight = Annotated[float, Between(0, 100)]
Decay = Annotated[float, Between(1e-6, 1)]
BatchSize = Annotated[int, Between(2, 2**24)]
Epochs = Annotated[int, Between(1, 1000)]
Optimizer = Annotated[Name, AfterValidator(_known_optimizer)]
_Steps = Annotated[int, Between(0, _MOST_STEPS)]
_Agent = Annotated[Name, AfterValidator(as_typed_now)]
_Width = Annotated[int, Between(1, 4096), _Plain]


def setting(default: Any, meaning: str) -> Any:
    return Field(default, description=meaning)


class Settings(BaseModel):
    """A run's settings. A learner's own are a subclass, whose fields `--set` reaches.

    It is a pydantic model, and [Training](training.md#settings) lists its fields.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    learner: Class = setting(PPO, "one of ours, or a `Learner` as `module:name`")
    recipe: Name = setting(BASIC, "the named settings of the game that the others change")
    steps: Annotated[int, Between(1, _MOST_STEPS)] = setting(
        1_000_000, "the learner's decisions, rounded up to whole rollouts"
    )
    seed: Annotated[int, Between(0, checks.MAX_SEED)] = setting(
        0, "decides the deals, the first weights and all exploration"
    )
    device: Annotated[Name, AfterValidator(str.lower)] = setting("cpu", "as torch names it")
    threads: Annotated[int, Between(1, 1024)] = setting(
        1, "for torch and NumPy. On a busy machine, two can be far slower than one"
    )
    workers: Annotated[int, Between(1, 1024)] = setting(
        1, "the processes that share the games of each rollout, and average their gradients"
    )

    opponents: Annotated[tuple[_Agent, ...], entries(1, 32), BeforeValidator(_listed)] = setting(
        ("self",), "agents, `self`, `past` or `league`"
    )
    opponent_weights: Annotated[
        tuple[Annotated[float, Between(0, 1e9)], ...], entries(0, 32), BeforeValidator(_listed)
    ] = setting((), "fixed shares of the games, one for each of `opponents`")
    mixed_opponents: StrictBool = setting(
        False, "each of a game's other seats gets an opponent that is drawn on its own"
    )
    allow_held_out: StrictBool = setting(
        False, "lets held-out opponents into training, which the run and its results then say"
    )
    player_counts: Annotated[
        tuple[Annotated[int, Between(1, 100), _Plain], ...],
        entries(0, 100),
        BeforeValidator(_listed),
    ] = setting((), "rollouts take these in turn as `num_players`, if the policy serves them all")
    snapshots: Annotated[int, Between(1, 100)] = setting(8, "how many `past` keeps")
    snapshot_every: Annotated[int, Between(1, 10**9)] = setting(
        10, "the rollouts between two snapshots"
    )

    policy: Class = setting(
        FLAT, "`flat`, `entities`, the name of a game's features, or a class as `module:name`"
    )
    hidden_layers: Annotated[tuple[_Width, ...], entries(1, 8), BeforeValidator(_listed)] = setting(
        (128, 128), "the widths of the ReLU layers, in the actor and in the critic"
    )
    policy_kwargs: Keywords = setting({}, "further keywords for a policy class")
    init: _Agent = setting("", "a trained policy to fine-tune, in its own architecture")
    greedy: StrictBool = setting(
        False, "the exported agent plays its most likely action, where otherwise it samples"
    )
    sampled_steps: Annotated[int, Between(0, 10**9)] = setting(
        0, "even a greedy agent samples in so many first steps of a game, such as its sealed bids"
    )

    shaping: Weight = setting(
        0.0, "adds this times a seat's final score, less the seats' mean, to its last reward"
    )
    reward_scale: Annotated[float, Between(1e-6, 100)] = setting(1.0, "multiplies all rewards")
    teacher: _Agent = setting("", "an agent to imitate first, as in DAgger")
    teacher_steps: _Steps = setting(0, "how many of the steps imitate the teacher")
    games_per_rollout: Annotated[int, Between(1, 2**16)] = setting(
        1024, "the games that are played for each update"
    )

    evaluations: Annotated[int, Between(0, 10_000)] = setting(
        10, "points on the learning curve, after the one at step 0"
    )
    evaluation_deals: Annotated[int, Between(1, 2**16)] = setting(128, "the deals for each point")
    nash_conv: StrictBool = setting(
        False, "each point also has the exact NashConv, in a game that has a solver"
    )
    extensions: Annotated[tuple[tuple[_Steps, _Steps], ...], entries(0, 10_000)] = setting(
        (), "written by `--resume --steps`: the steps done by then, and the earlier `steps`"
    )

    _as_plain = field_validator("*", mode="before")(_plain)

    def as_json(self) -> Json:
        """As the manifest has them."""
        as_json: Json = with_classes_named("settings", dict(self))
        return as_json

    @classmethod
    def from_recipe(cls, recipe: Json, given: Json) -> Json:
        """Those of a game's recipe for this learner that hold beside the settings `given`."""
        return recipe

    def check(self, game: Game) -> None:
        """Raise a ValueError if they don't go together, or don't suit the game."""


def validated_as(kind: type[_Settings], values: Mapping[str, Any]) -> _Settings:
    with in_one_line(kind, "", key="setting"):
        return kind.model_validate(dict(values))
