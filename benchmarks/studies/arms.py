"""The arms of a sweep: what each trains, which for an unfinished sweep is what it began with."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.arrays import Json
from runnerup.base.importing import import_paths_in
from runnerup.base.paths import PathName
from runnerup.base.text import listed
from runnerup.benchmarks.jobs.finished_work import OtherRunError
from runnerup.benchmarks.jobs.workspace import settings_begun_in
from runnerup.benchmarks.studies import experiments
from runnerup.envs.core.game import Game

if TYPE_CHECKING:
    from runnerup.train.runs.experiments import Experiment


@dataclasses.dataclass(frozen=True)
class Arm:
    experiment: Experiment
    inputs: list[AgentSpec]
    inherited: list[str]  # The settings that it has from its folder, and not from today's defaults.

    @property
    def settings(self) -> Json:
        return self.experiment.settings.as_json()


def arms_of(game: Game, asked: Mapping[str, Json], out: PathName, trust: bool) -> dict[str, Arm]:
    """All of them meet each file as it was at first."""
    arms: dict[str, Arm] = {}
    begun = settings_begun_in(out, "sweep", game)
    # By position, since a release may label them otherwise. Other arms are another command.
    stored = begun if len(begun) == len(asked) else {name: {} for name in asked}
    for name, settings in zip(stored, asked.values(), strict=True):
        known = [spec for arm in arms.values() for spec in arm.inputs]
        arms[name] = _arm(game, settings, stored[name], trust, known, out)
    return arms


def inherited_settings(arms: Sequence[Arm]) -> tuple[Json, list[str]]:
    """Those that a command must add to repeat the sweep, and a caution if no command can."""
    keys = sorted({key for arm in arms for key in arm.inherited})
    first, *others = (arm.settings for arm in arms)
    unequal = [key for key in keys if any(each.get(key) != first.get(key) for each in others)]
    caution = (
        "Caution: this sweep began under earlier defaults, by which the settings that it compares "
        f"also differ in their {', '.join(unequal)}. Its command does not repeat that."
    )
    return {key: first[key] for key in keys if key not in unequal}, [caution] if unequal else []


def _arm(
    game: Game, asked: Json, stored: Json, trust: bool, known: list[AgentSpec], out: PathName
) -> Arm:
    def refuse_other(keys: list[str]) -> None:
        if keys:
            raise OtherRunError(f"{out} holds another unfinished run, of other {listed(keys)}")

    inherited = {"recipe": stored.get("recipe")} if stored and "recipe" not in asked else {}
    experiment = experiments.experiment_for(game, inherited | asked, trust, known)
    if stored:
        today = experiment.settings.as_json()
        # The folder may be a stranger's, so it never chooses what is imported.
        named = {*import_paths_in(today)}
        refuse_other([key for key in stored if {*import_paths_in(stored[key])} - named])
        stored = experiments.spelt_out(game, stored)
        inherited |= {k: v for k, v in stored.items() if k not in asked and today.get(k) != v}
        experiment = experiments.experiment_for(game, inherited | asked, trust, known)
        now = experiment.settings.as_json()
        refuse_other([key for key in stored if now.get(key) != stored[key]])
    return Arm(experiment, experiments.inputs_of(experiment), [*inherited])
