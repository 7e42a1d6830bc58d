"""From a run's folder back to its trainer."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from runnerup.agents.naming.catalogue import built_in, is_built_in, resolve
from runnerup.agents.naming.searching import search_over, split_search
from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.base import checks
from runnerup.base.importing import is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.train.learners.learner import Learner
from runnerup.train.play.league import UNNAMED
from runnerup.train.runs.checkpoint import load_checkpoint
from runnerup.train.runs.experiments import Experiment, agents_named, initial_policy
from runnerup.train.runs.files import CHECKPOINT
from runnerup.train.runs.manifest import Manifest, read_manifest
from runnerup.train.runs.trainer import Trainer
from runnerup.train.runs.trust import IF_YOU_TRUST_IT, refuse_strange_code
from runnerup.train.settings import AGENT_ROLES


def load_learner(run: PathName, *, trust: bool = False) -> Learner:
    """The run's `Learner` as of its last checkpoint. `trust` is as in `resume_training`."""
    return load_trainer(run, trust).learner


def load_trainer(run: PathName, trust: bool) -> Trainer:
    """To be looked at. Its opponents' code needs `trust` only if they are to play."""
    folder = checked_path("run", run)
    manifest = read_manifest(folder)
    if not checks.flag("trust", trust):
        refuse_strange_code(manifest.config, folder, unused=AGENT_ROLES)
    experiment = stored_experiment(manifest, trust, may_import=trust)
    if not (folder / CHECKPOINT).exists():
        raise ValueError(f"{run} has no {CHECKPOINT} yet")
    return restored(experiment, folder)


def stored_experiment(manifest: Manifest, trust: bool, may_import: bool) -> Experiment:
    settings = manifest.settings()
    agents = {name: _stored_agent(name, trust, may_import) for name in agents_named(settings)}
    return Experiment(manifest.game, settings, agents)


def restored(experiment: Experiment, folder: Path) -> Trainer:
    if not (folder / CHECKPOINT).exists():
        return Trainer(experiment, initial_policy(experiment))
    return load_checkpoint(folder / CHECKPOINT, experiment)


def _stored_agent(name: str, trust: bool, may_import: bool) -> AgentSpec:
    """One that can't be had, such as the teacher of long ago, fails only if it is to play."""
    try:
        if parts := split_search(name):
            return search_over(_stored_agent(parts.policy, trust, may_import), parts.rollouts)
        if is_import_path(name) and not may_import:
            raise ValueError(f"{checks.shown(name)} is code that the run names. {IF_YOU_TRUST_IT}")
        if name == UNNAMED and not Path(name).exists():
            raise ValueError(f"{UNNAMED} was an object, which a run can't store")
        return built_in(name) if is_built_in(name) else resolve(name, trust)
    except ValueError as error:
        return AgentSpec(Kind.BUILT_IN, name, name, _refusal(error), f"missing {name}")


def _refusal(error: ValueError) -> Callable[[object], NoReturn]:
    def refuse(_game: object) -> NoReturn:
        raise error

    return refuse
