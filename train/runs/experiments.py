"""From what a user asks for to an experiment. Whatever is wrong fails before there is a folder."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from runnerup.agents.naming.catalogue import AgentSource, agent_from, name_of, needs_trust, pinned
from runnerup.agents.naming.files import TrustedFile
from runnerup.agents.policies.agent import NetworkAgent, Policy
from runnerup.agents.solving import check_solvable
from runnerup.base import checks
from runnerup.base.paths import PathName
from runnerup.base.text import as_command, listed
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_flags, as_typed
from runnerup.train.learner.league import TRAINING_OPPONENTS
from runnerup.train.learner.model import checked_device
from runnerup.train.learner.trainer import Experiment
from runnerup.train.policies.catalogue import architecture_for
from runnerup.train.recipes import merged, read_settings, settings_for
from runnerup.train.sb3.trusted import TrustedModel
from runnerup.train.settings import Settings

_ROLES = "opponents", "teacher", "init"


def new_experiment(
    game: Game,
    file: PathName | None,
    flags: Mapping[str, Any],
    trust: bool = False,
    known: Mapping[str, AgentSource] | None = None,
) -> Experiment:
    """`known` has files that have been read already, by their names."""
    if variant := game.traits.options_for_decisions:
        raise ValueError(
            f"{game.name} as printed has nothing to decide, so nothing to learn: "
            f"train on its variant with {as_command(as_flags('--option', dict(variant)))}"
        )
    given = (read_settings(file) if file else {}) | dict(flags)
    settings = settings_for(game, given)
    agents = _vouched_for(given) | (trusted_agents(settings) if trust else {})
    agents |= {name: known[name] for name in agents_named(settings) if known and name in known}
    experiment = with_files_read(Experiment(game, settings, agents), agents_named(settings))
    if settings.init:
        experiment = Experiment(
            game, _in_architecture_of_init(experiment, given), experiment.agents
        )

    checked_device(settings.device)
    architecture_for(game, experiment.settings)
    check_agents(experiment)
    if settings.nash_conv:
        check_solvable(game)
    return experiment


def check_agents(experiment: Experiment) -> None:
    settings = experiment.settings
    if experiment.held_out and not settings.allow_held_out:
        raise ValueError(
            f"this would learn from {listed(experiment.held_out)}, which the suite population "
            "holds out for evaluation. To train all the same, pass --set allow_held_out=true"
        )
    for game in experiment.games:
        for name in settings.opponents:
            if name not in TRAINING_OPPONENTS:
                agent_from(experiment.agent_named(name), game, TRAINING_OPPONENTS)
        if settings.teacher:
            agent_from(experiment.agent_named(settings.teacher), game)


def trusted_agents(settings: Settings) -> dict[str, AgentSource]:
    return {name: TrustedModel(name) for name in agents_named(settings) if needs_trust(name)}


def agents_named(settings: Settings) -> list[str]:
    names = [*settings.opponents, settings.teacher, settings.init]
    return [name for name in names if name and name not in TRAINING_OPPONENTS]


def with_files_read(experiment: Experiment, names: list[str]) -> Experiment:
    """So that they stay the same for the whole run, even if they are other runs in training."""
    sources = pinned([*map(experiment.agent_named, names)], TRAINING_OPPONENTS)
    files = {name: each for name, each in zip(names, sources, strict=True) if each != name}
    return dataclasses.replace(experiment, agents={**experiment.agents, **files})


def initial_policy(experiment: Experiment) -> Policy:
    name = experiment.settings.init
    agent = agent_from(experiment.agent_named(name), experiment.game)
    if not isinstance(agent, NetworkAgent):
        raise ValueError(
            f"init must be a trained policy, and {name} is none: "
            "to start by imitating it, set teacher and teacher_steps"
        )
    return agent.network


def _vouched_for(given: Mapping[str, Any]) -> dict[str, AgentSource]:
    values = [given.get(role) for role in _ROLES]
    sources = (each for value in values for each in (value if checks.is_list(value) else [value]))
    return {name_of(source): source for source in sources if isinstance(source, TrustedFile)}


def _in_architecture_of_init(experiment: Experiment, given: Mapping[str, Any]) -> Settings:
    architecture, asked = initial_policy(experiment).architecture(), experiment.settings.as_json()
    for name in architecture.keys() & merged({}, given).keys():
        if asked[name] != architecture[name]:
            raise ValueError(
                f"init keeps the architecture of {experiment.settings.init}, whose {name} is "
                f"{as_typed(architecture[name])}: leave {name} out"
            )
    return settings_for(experiment.game, {**given, **architecture})
