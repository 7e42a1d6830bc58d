"""What a run asks of a learning algorithm."""

import dataclasses
import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, TypeVar

from runnerup.train import extra  # noqa: F401

# isort: split
import torch

from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.policies.agent import NetworkAgent, Objective, Policy
from runnerup.base import checks
from runnerup.base.faults import blaming
from runnerup.base.importing import is_import_path
from runnerup.envs.core.game import Game
from runnerup.train import settings as shared
from runnerup.train.networks.catalogue import network_for
from runnerup.train.networks.modules import copy_of
from runnerup.train.networks.network import Network
from runnerup.train.networks.probing import check_export, check_serves, noisy_copy
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.league import League
from runnerup.train.play.rollout import Rollout, collect
from runnerup.train.recipes import with_player_counts
from runnerup.train.seeding import device_named, undisturbed
from runnerup.train.workers.team import Workers, own_seed

_Network = TypeVar("_Network", bound=Network)


@dataclasses.dataclass(frozen=True)
class Progress:
    """Where a run stands as a rollout begins. A schedule that depends on it resumes exactly.

    Attributes:
        steps: the learner's decisions so far.
        rollouts: the rollouts so far.
        planned_steps: the steps that the run is to have.
        seed: this rollout's.
    """

    steps: int
    rollouts: int
    planned_steps: int
    seed: int

    @property
    def fraction(self) -> float:
        """From 0 at the start of the run towards 1 at its end."""
        return self.steps / self.planned_steps

    def learnt_by(self, steps: int) -> float:
        """The share of the run's summed learning rate by then, if that rate falls linearly to 0."""
        return 1 - max(1 - steps / self.planned_steps, 0) ** 2


class Learner(ABC):
    """A learning algorithm. The [tutorial](tutorial.md) has a whole one.

    The global generators of torch, NumPy and Python are seeded for `setup` and for each rollout.

    Attributes:
        Settings: the class of its settings, a subclass of `Settings`.
        settings: the run's.
        game: the run's.
        device: the torch device of the setting `device`.
        progress: a `Progress`, which is renewed before each rollout.
        workers: the run's `Workers`, from the first rollout on. `setup` has `settings.workers`.
        global_states: set it to give them to `act` and `update`, for a centralised critic.
        skip_forced: unset it to be asked even where a seat has one legal move.
        saved: the names of all attributes that change in training, for `state_dict`.
        takes: which of `teacher`, `player_counts` and `workers` it serves. Others are refused.
    """

    Settings: ClassVar[type[shared.Settings]] = shared.Settings
    global_states = False
    skip_forced = True
    saved: ClassVar[tuple[str, ...]] = ()
    takes: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        game: Game,
        settings: Any,
        start: Policy | None = None,
        teacher: AgentSpec | None = None,
    ) -> None:
        self.game, self.settings, self.device = game, settings, device_named(settings.device)
        self.progress = Progress(0, 0, settings.steps, settings.seed)
        self.workers = Workers()
        self._start, self._teacher = start, teacher
        self._networks = weakref.WeakSet[Network]()
        self.setup()
        if self._start and not self._networks:
            raise ValueError(f"{settings.learner} calls no new_network, so it can't take an init")
        self._start = None

    @abstractmethod
    def setup(self) -> None:
        """Make its networks, optimisers and buffers."""

    @abstractmethod
    def act(self, decisions: Decisions) -> Any:
        """Return n actions; or those and a dict of arrays with n rows, the rollout's `extras`.

        Tensors do as well as arrays. It is called with torch's gradients off.
        """

    @abstractmethod
    def update(self, rollout: Rollout) -> Mapping[str, Any] | None:
        """Learn from a rollout, whose rewards are shaped and scaled. Return figures to log."""

    @abstractmethod
    def agent(self) -> NetworkAgent:
        """What the run evaluates, saves and meets as `past`: a network's `agent()`, as a rule."""

    def state_dict(self) -> dict[str, Any]:
        """All that changes in training: tensors, arrays, numbers, text, and containers of those.

        By default it is each attribute in `saved`, or else that attribute's own `state_dict`.
        """
        return {name: as_state(getattr(self, name)) for name in self.saved}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore that, just after `setup`."""
        for name, stored in checks.keys("the learner", state, self.saved).items():
            if hasattr(getattr(self, name), "load_state_dict"):
                getattr(self, name).load_state_dict(stored)
            else:
                setattr(self, name, stored)

    def play(self, league: League) -> Rollout:
        """One rollout. To choose whom it meets, override this and pass on your own `League`."""
        settings, workers = self.settings, self.workers
        return collect(
            league,
            self._asked,
            len(range(workers.rank, settings.games_per_rollout, workers.count)),
            own_seed(workers, self.progress.seed),
            global_states=self.global_states,
            skip_forced=self.skip_forced,
            shaping=settings.shaping,
            teacher=self._teacher if self.progress.steps < settings.teacher_steps else None,
        )

    def new_network(self) -> Network:
        """A `Network` on the run's device, as `policy` and `hidden_layers` say.

        One that `setup` makes has the weights of `init`, if there is one.
        """
        network = network_for(self.game, self.settings)
        if is_import_path(self.settings.policy) and not self._networks:
            with undisturbed():
                check_export(self.settings.policy, noisy_copy(network))
        return self._adopt(network)

    def copy_of(self, network: _Network) -> _Network:
        """A copy of one of its networks that gets no gradients, such as a target network."""
        self._networks.add(twin := copy_of(network).requires_grad_(False))
        return twin

    def check_resumable(self) -> None:  # noqa: B027
        """Raise a ValueError if the state that it has loaded lacks what an exact resume needs."""

    @torch.no_grad()
    def _asked(self, decisions: Decisions) -> Any:
        for network in self._networks:
            network.turn_to(decisions.game)
        with blaming_own_classes(self.game, self.settings, self.progress.steps):
            return _as_arrays(self.act(decisions))

    def _adopt(self, network: _Network) -> _Network:
        settings = self.settings
        gamma = getattr(settings, "gamma", 1.0)
        network.objective = Objective(settings.reward_scale, settings.shaping, gamma)
        if self._start:
            network.start_from(self._start)
        if settings.player_counts and is_import_path(settings.policy) and not self._networks:
            with undisturbed():
                check_serves(settings.policy, network, with_player_counts(self.game, settings))
        self._networks.add(network)
        return network.to(self.device)


def as_state(value: Any) -> Any:
    return value.state_dict() if hasattr(value, "state_dict") else value


def _as_arrays(answer: Any) -> Any:
    if isinstance(answer, tuple):
        return tuple(map(_as_arrays, answer))
    if isinstance(answer, Mapping):
        return {name: _as_arrays(each) for name, each in answer.items()}
    return answer.numpy(force=True) if isinstance(answer, torch.Tensor) else answer


def blaming_own_classes(
    game: Game, settings: shared.Settings, steps: int, *passing: type[Exception]
) -> AbstractContextManager[None]:
    """What is raised inside is laid at the door of any classes that the settings name."""
    roles = {role: name for role, name in settings if role not in shared.AGENT_ROLES}
    own = [f"the {role} {name}" for role, name in roles.items() if is_import_path(name)]
    occasion = f"training on {game.name} with seed {settings.seed}, at step {steps}"
    return blaming(lambda: f"{occasion}: {' or '.join(own)}", *passing) if own else nullcontext()


def networks_of(learner: Learner) -> list[Network]:
    return [*learner._networks]  # noqa: SLF001
