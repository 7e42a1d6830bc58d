"""The settings of a training run. Every recipe is a change to these defaults."""

import functools
import json
import os
from collections.abc import Mapping
from typing import Annotated, Any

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
from runnerup.agents.naming.catalogue import name_of
from runnerup.agents.naming.files import AgentFile
from runnerup.agents.policies.kinds import FLAT
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path, with_classes_named
from runnerup.base.validation import THE_VALUE, Between, entries, in_one_line

ARCHITECTURE = "policy", "hidden_layers", "policy_kwargs"
KEYWORD_TABLES = "policy_kwargs", "algorithm_kwargs"
ADAM, SOAP = "adam", "soap"
_MOST_STEPS = 10**12


def _plain(value: object) -> object:
    """NumPy's numbers as Python's, and 1e6 as the integer that it is meant for."""
    value = value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value
    return (
        int(value) if isinstance(value, float) and value % 1 == 0 and abs(value) < 2**64 else value
    )


def _listed(value: object) -> object:
    return value if checks.is_list(value) else [value]


def _name(value: object) -> str:
    if not isinstance(value, str | os.PathLike | AgentFile):
        raise ValueError(f"{THE_VALUE} must be a name, not {checks.shown(value)}")
    return str(name_of(value))


def _storable(keywords: Json) -> Json:
    try:
        json.dumps(keywords, allow_nan=False)
    except (TypeError, ValueError):
        found = checks.shown(keywords)
        raise ValueError(f"{THE_VALUE} must be JSON with finite numbers, not {found}") from None
    return keywords


def _with_sound_stock_keywords(keywords: Json) -> Json:
    """MaskablePPO itself would take any value, and fail on it only in its first update."""
    for name in ("clip_range_vf", "target_kl"):
        value = keywords.get(name)
        if value is not None and not is_import_path(value):
            checks.real(f"{THE_VALUE}.{name}", value, 1e-9, 1e9)
    checks.flag(f"{THE_VALUE}.normalize_advantage", keywords.get("normalize_advantage", True))
    return keywords


def _known_optimizer(name: str) -> str:
    return checks.one_of("optimizer", name.lower(), [ADAM, SOAP])


_Plain = BeforeValidator(_plain)
_Name = Annotated[str, BeforeValidator(_name)]
_Named = BeforeValidator(functools.partial(with_classes_named, THE_VALUE))
_Class = Annotated[_Name, _Named]
_Keywords = Annotated[dict[str, Any], _Named, AfterValidator(_storable)]
_Share = Annotated[float, Between(0, 1)]
_Weight = Annotated[float, Between(0, 100)]
_Steps = Annotated[int, Between(0, _MOST_STEPS)]
_Width = Annotated[int, Between(1, 4096), _Plain]


def _setting(default: Any, meaning: str) -> Any:
    return Field(default, description=meaning)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    recipe: _Name = _setting(BASIC, "the named settings of the game that the others change")
    steps: Annotated[int, Between(1, _MOST_STEPS)] = _setting(
        1_000_000, "the learner's decisions, rounded up to whole rollouts"
    )
    seed: Annotated[int, Between(0, checks.MAX_SEED)] = _setting(
        0, "decides the deals, the first weights and all exploration"
    )
    device: Annotated[_Name, AfterValidator(str.lower)] = _setting("cpu", "as torch names it")
    threads: Annotated[int, Between(1, 1024)] = _setting(
        1, "for torch and NumPy. On a busy machine, two can be far slower than one"
    )

    opponents: Annotated[tuple[_Name, ...], entries(1, 32), BeforeValidator(_listed)] = _setting(
        ("self",), "agents, `self`, `past` or `league`"
    )
    allow_held_out: StrictBool = _setting(
        False, "lets held-out opponents into training, which the run and its results then say"
    )
    player_counts: Annotated[
        tuple[Annotated[int, Between(1, 100), _Plain], ...],
        entries(0, 100),
        BeforeValidator(_listed),
    ] = _setting(
        (), "rollouts take these in turn as `num_players`, if the policy's features allow it"
    )
    snapshots: Annotated[int, Between(1, 100)] = _setting(8, "how many `past` keeps")
    snapshot_every: Annotated[int, Between(1, 10**9)] = _setting(
        10, "the rollouts between two snapshots"
    )

    policy: _Class = _setting(
        FLAT, "`flat`, the name of a game's features, or a policy class as `module:name`"
    )
    hidden_layers: Annotated[tuple[_Width, ...], entries(1, 8), BeforeValidator(_listed)] = (
        _setting((128, 128), "the widths of the ReLU layers, in the actor and in the critic")
    )
    policy_kwargs: _Keywords = _setting({}, "further keywords for a policy class")
    init: _Name = _setting("", "a trained policy to fine-tune, in its own architecture")
    greedy: StrictBool = _setting(
        False, "the exported agent plays its most likely action, where otherwise it samples"
    )

    shaping: _Weight = _setting(
        0.0, "adds this times a seat's final score, less the seats' mean, to its last reward"
    )
    reward_scale: Annotated[float, Between(1e-6, 100)] = _setting(1.0, "multiplies all rewards")
    teacher: _Name = _setting("", "an agent to imitate first, as in DAgger")
    teacher_steps: _Steps = _setting(0, "how many of the steps imitate the teacher")
    teacher_learning_rate: _Share = _setting(3e-3, "the learning rate of those steps")

    algorithm: _Class = _setting("", "a subclass of MaskablePPO, as `module:name`")
    algorithm_kwargs: Annotated[_Keywords, AfterValidator(_with_sound_stock_keywords)] = _setting(
        {}, "further keywords for it, or for MaskablePPO"
    )
    games_per_rollout: Annotated[int, Between(1, 2**16)] = _setting(
        1024, "the games that are played for each update"
    )
    batch_size: Annotated[int, Between(2, 2**24)] = _setting(2048, "the decisions in a minibatch")
    n_epochs: Annotated[int, Between(1, 1000)] = _setting(2, "the passes over each rollout")
    optimizer: Annotated[_Name, AfterValidator(_known_optimizer)] = _setting(
        ADAM, "`adam`, or `soap`: Adam in the eigenbasis of Shampoo's preconditioner"
    )
    learning_rate: _Share = _setting(2e-3, "at the start; it falls linearly to 0")
    warmup_rollouts: Annotated[int, Between(0, 10**9)] = _setting(
        0, "the learning rate rises linearly over this many first rollouts"
    )
    ent_coef: _Weight = _setting(0.01, "the weight of the entropy bonus, at the start")
    ent_decay: Annotated[float, Between(1e-6, 1)] = _setting(
        1.0, "`ent_coef` falls geometrically to this share of itself"
    )
    magnet_coef: _Weight = _setting(
        0.0, "the weight of a KL penalty toward a moving average of the policy's weights"
    )
    magnet_rate: _Share = _setting(0.05, "how far that average moves after each rollout")
    max_grad_norm: Annotated[float, Between(1e-9, 1e9)] = _setting(
        0.5, "each minibatch's gradient is clipped to this norm"
    )
    vf_coef: _Weight = _setting(0.5, "the weight of the value loss")
    clip_range: _Weight = _setting(0.2, "PPO's clipping range")
    gae_lambda: _Share = _setting(0.8, "GAE's lambda, for each of a seat's own decisions")
    gamma: _Share = _setting(1.0, "the discount, for each of a seat's own decisions")

    evaluations: Annotated[int, Between(0, 10_000)] = _setting(
        10, "points on the learning curve, after the one at step 0"
    )
    evaluation_deals: Annotated[int, Between(1, 2**16)] = _setting(128, "the deals for each point")
    nash_conv: StrictBool = _setting(
        False, "each point also has the exact NashConv, in a game that has a solver"
    )
    extensions: Annotated[tuple[tuple[_Steps, _Steps], ...], entries(0, 10_000)] = _setting(
        (), "written by `--resume --steps`: the steps done by then, and the earlier `steps`"
    )

    _as_plain = field_validator("*", mode="before")(_plain)

    def as_json(self) -> Json:
        as_json: Json = with_classes_named("settings", dict(self))
        return as_json

    def planned_steps(self, done: int) -> int:
        """What `steps` was when the run had done this many. Its schedules follow that."""
        return next(
            (max(steps, done + 1) for at, steps in self.extensions if done < at), self.steps
        )


def validated(values: Mapping[str, Any]) -> Settings:
    keywords = values.get("algorithm_kwargs")
    if isinstance(keywords, Mapping) and "max_grad_norm" in keywords:  # As stored configs have it.
        others = dict(keywords)
        values = {
            **values,
            "max_grad_norm": others.pop("max_grad_norm"),
            "algorithm_kwargs": others,
        }
    with in_one_line(Settings, "", key="setting"):
        return Settings.model_validate(dict(values))
