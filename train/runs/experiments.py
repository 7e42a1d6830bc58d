"""From what a user asks for to an experiment. Whatever is wrong fails before there is a folder."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Self

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import built_in, refuse_if_shadowed, resolve
from runnerup.agents.naming.files import AgentFile
from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.naming.versions import as_typed_now
from runnerup.agents.policies.agent import NetworkAgent, Policy
from runnerup.agents.policies.mixture import Mixture
from runnerup.agents.solving import check_solvable
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import refuse_what_workers_cannot_import
from runnerup.base.paths import PathName
from runnerup.base.text import as_command, as_flags, as_typed, listed
from runnerup.envs.core.game import Game
from runnerup.train.learners.catalogue import learner_class, validated
from runnerup.train.networks.catalogue import check_size
from runnerup.train.play.league import TRAINING_OPPONENTS
from runnerup.train.recipes import merged, read_settings, settings_for, with_player_counts
from runnerup.train.seeding import device_named
from runnerup.train.settings import AGENT_ROLES, SOAP, Settings


@dataclasses.dataclass(frozen=True)
class Experiment:
    """All that decides a run. Settings hold only names, and `agents` says what those stand for."""

    game: Game
    settings: Settings
    agents: Mapping[str, AgentSpec] = dataclasses.field(default_factory=dict)

    @property
    def games(self) -> list[Game]:
        return with_player_counts(self.game, self.settings)

    @property
    def held_out(self) -> list[str]:
        """The held-out opponents that it learns from, itself or through another run."""
        specs = [self.agents[name] for name in agents_named(self.settings) if name in self.agents]
        return sorted({name for spec in specs for name in spec.held_out})

    def with_settings(self, **changes: Any) -> Self:
        """The changes must have been checked."""
        return dataclasses.replace(self, settings=self.settings.model_copy(update=changes))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker imports a user's learner by its name, which may lead to the current folder."""
        return _received, (self.game, self.settings.as_json(), self.agents)


def _received(game: Game, settings: Json, agents: Mapping[str, AgentSpec]) -> Experiment:
    return Experiment(game, validated(settings), agents)


def new_experiment(
    game: Game,
    file: PathName | None,
    flags: Mapping[str, Any],
    trust: bool = False,
    known: Mapping[str, AgentSpec] | None = None,
) -> Experiment:
    """`known` has agents that have been resolved already, by their names."""
    if variant := game.traits.options_for_decisions:
        raise ValueError(
            f"{game.name} as printed has nothing to decide, so nothing to learn: "
            f"train on its variant with {as_command(as_flags('--option', dict(variant)))}"
        )
    given = (read_settings(file, flags) if file else {}) | dict(flags)
    settings = settings_for(game, given)
    experiment = Experiment(game, settings, _agents_of(game, settings, given, trust, known or {}))
    if settings.init:
        settings = _in_architecture_of_init(experiment, given)
        experiment = dataclasses.replace(experiment, settings=settings)

    for name in {"teacher", "player_counts"} - {*learner_class(settings.learner).takes}:
        if getattr(settings, name):
            raise ValueError(f"the learner {settings.learner} takes no {name}")
    if settings.device.startswith("mps") and getattr(settings, "optimizer", None) == SOAP:
        raise ValueError("SOAP needs an eigensolver, which mps lacks: set optimizer=adam")
    device_named(settings.device)
    check_workers(experiment)
    check_size(game, settings)
    check_agents(experiment)
    if settings.nash_conv:
        check_solvable(game)
    return experiment


def check_workers(experiment: Experiment) -> None:
    settings = experiment.settings
    if settings.workers == 1:
        return
    if "workers" not in learner_class(settings.learner).takes:
        raise ValueError(f'the learner {settings.learner} has no "workers" in its takes')
    if settings.workers > min(settings.games_per_rollout, getattr(settings, "batch_size", 2**24)):
        raise ValueError("games_per_rollout and batch_size must be at least the number of workers")
    refuse_what_workers_cannot_import(settings.as_json())
    settings.check(experiment.game)  # A resumed run may have more than it began with.


def check_agents(experiment: Experiment) -> None:
    settings = experiment.settings
    refuse_held_out(experiment.held_out, settings)
    for game in experiment.games:
        for name in (*settings.opponents, settings.teacher):
            if name in experiment.agents:
                experiment.agents[name](game)


def refuse_held_out(names: list[str], settings: Settings) -> None:
    if names and not settings.allow_held_out:
        raise ValueError(
            f"this would learn from {listed(names)}, which the suite population "
            "holds out for evaluation. To train all the same, pass --set allow_held_out=true"
        )


def agents_named(settings: Settings) -> list[str]:
    opponents = [name for name in settings.opponents if name not in TRAINING_OPPONENTS]
    return [*opponents, *filter(None, [settings.teacher, settings.init])]


def initial_policy(experiment: Experiment) -> Policy | None:
    if not (name := experiment.settings.init):
        return None
    agent = experiment.agents[name](experiment.game)
    if not isinstance(agent, NetworkAgent):
        raise ValueError(
            f"init must be a trained policy, and {name} is none: "
            "to start by imitating it, set teacher and teacher_steps"
        )
    if isinstance(agent.network, Mixture):
        raise ValueError(f"init must be one network, and {name} is a mixture of several")
    return agent.network


def _agents_of(
    game: Game,
    settings: Settings,
    given: Mapping[str, Any],
    trust: bool,
    known: Mapping[str, AgentSpec],
) -> dict[str, AgentSpec]:
    """Files are read now, so they stay the same even if they are other runs in training."""
    values = [given.get(role) for role in AGENT_ROLES]
    sources = [each for value in values for each in (value if checks.is_list(value) else [value])]
    typed = {each.lower() for each in sources if isinstance(each, str)}
    for word in typed & {*TRAINING_OPPONENTS}:
        refuse_if_shadowed(word, "rename that folder")
    for source in sources:
        if isinstance(source, str) and as_typed_now(source) != source:
            resolve(source)  # As it was typed, which a run in the current folder may shadow.
    # Those that `league` or a recipe brought in are ours, whatever the current folder holds.
    specs = {name: built_in(name) for name in rule_based_agents(game) if name not in typed}
    objects = [resolve(each) for each in sources if isinstance(each, AgentFile | AgentSpec)]
    specs |= {spec.name: spec for spec in objects} | dict(known)
    names = dict.fromkeys(agents_named(settings))
    return {name: specs.get(name) or resolve(name, trust, TRAINING_OPPONENTS) for name in names}


def _in_architecture_of_init(experiment: Experiment, given: Mapping[str, Any]) -> Settings:
    policy = initial_policy(experiment)
    assert policy
    architecture, asked = policy.architecture(), experiment.settings.as_json()
    for name in architecture.keys() & merged({}, given).keys():
        if asked[name] != architecture[name]:
            raise ValueError(
                f"init keeps the architecture of {experiment.settings.init}, whose {name} is "
                f"{as_typed(architecture[name])}: leave {name} out"
            )
    return settings_for(experiment.game, {**given, **architecture})
