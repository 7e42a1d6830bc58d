"""A user's class as a network. It is exported whole, and plays on torch."""

import dataclasses
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from runnerup.agents.policies.agent import Objective, Policy
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.base.faults import blaming
from runnerup.base.importing import imported, with_classes_imported, with_classes_named
from runnerup.envs.adapters import spaces
from runnerup.envs.core.game import Game
from runnerup.train.networks.modules import arrays_of, load_arrays
from runnerup.train.networks.network import Network, rescale
from runnerup.train.seeding import undisturbed

_LONGEST_CAUSE = 300
_BAD_KEYWORDS = TypeError, AssertionError, RuntimeError


class ModuleNetwork(Network):
    """Of a class that is made as `cls(game, hidden_layers, **policy_kwargs)`."""

    def __init__(self, game: Game, module: Any, keywords: dict[str, Any]) -> None:
        """`keywords` are those that `module` was made with."""
        super().__init__(game)
        self.module, self.keywords = module, keywords

    @classmethod
    def made(cls, game: Game, kind: type, keywords: dict[str, Any]) -> Self:
        name = f"{kind.__module__}:{kind.__qualname__}"
        try:
            with blaming(lambda: f"making the policy {name}", *_BAD_KEYWORDS):
                return cls(game, cls._build(game, kind, keywords), keywords)
        except _BAD_KEYWORDS as error:
            cause = checks.shortened(str(error), _LONGEST_CAUSE)
            if "multiple values" in cause:
                cause += ". To fix one in the class, pass on **kwargs | {name: value}"
            raise ValueError(
                f"the policy {name} can't be made with the keywords {', '.join(keywords)}: {cause}"
            ) from error

    @staticmethod
    def _build(game: Game, kind: Any, keywords: dict[str, Any]) -> Any:
        return kind(game, **keywords)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.module(observations, masks)
        if logits.shape != masks.shape or values.numel() != len(masks):
            raise ValueError(
                f"{type(self.module).__name__} must return logits {tuple(masks.shape)} and values "
                f"({len(masks)},), not {tuple(logits.shape)} and {tuple(values.shape)}"
            )
        return logits, values.reshape(-1)

    def logits(self, observations: Tensor, masks: Tensor) -> Tensor:
        return self.forward(observations, masks)[0]

    def turn_to(self, game: Game) -> None:
        if game != self.game:
            self.game = self.module.game = game

    def architecture(self) -> Json:
        keywords = with_classes_named("policy_kwargs", self.keywords)
        named = {"policy": with_classes_named("policy", type(self.module))}
        return named | {"hidden_layers": keywords.pop("hidden_layers"), "policy_kwargs": keywords}

    def start_from(self, trained: Policy) -> None:
        load_arrays(self.module, trained.arrays())
        if trained.objective and isinstance(
            last := getattr(self.module, "value_net", 0), nn.Linear
        ):
            rescale(last, trained.objective, self.objective)

    def _export(self, objective: Objective | None) -> "TorchPolicy":
        """As loading does it, so that what a run evaluates is what it stores."""
        with undisturbed():
            blank = self.made(self.game, type(self.module), self.keywords)
        blank.module.load_state_dict(self.module.state_dict())
        return TorchPolicy(blank, objective)


class PolicyClassNetwork(ModuleNetwork):
    """Of a subclass of Stable-Baselines3's MaskableActorCriticPolicy."""

    @staticmethod
    def _build(game: Game, kind: Any, keywords: dict[str, Any]) -> Any:
        sizes = spaces.box(game.observation_layout), spaces.actions(game)
        # The optimiser that it makes is never used, and its keywords may be for another one.
        needed = {name: each for name, each in keywords.items() if name != "optimizer_kwargs"}
        return kind(*sizes, lambda _: 1e-3, **needed)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        return self.logits(observations, masks), self.module.predict_values(observations)[:, 0]

    def logits(self, observations: Tensor, masks: Tensor) -> Tensor:
        choice = self.module.get_distribution(observations, masks.numpy(force=True))
        logits: Tensor = choice.distribution.logits
        return logits

    def turn_to(self, game: Game) -> None:
        if game.num_players != self.game.num_players:
            raise ValueError("a Stable-Baselines3 policy has fixed spaces, so use a plain module")

    def architecture(self) -> Json:
        # Stable-Baselines3's defaults are not ours, so they are spelt out.
        own = {"net_arch": self.module.net_arch, "activation_fn": self.module.activation_fn}
        keywords = with_classes_named("policy_kwargs", own | self.keywords)
        named = {"policy": with_classes_named("policy", type(self.module))}
        if isinstance(keywords["net_arch"], list) and keywords["net_arch"]:
            named["hidden_layers"] = keywords.pop("net_arch")
        return named | {"policy_kwargs": keywords}


def class_network(
    game: Game, policy: str, hidden_layers: list[int], policy_kwargs: Json
) -> ModuleNetwork:
    kind, own = imported("policy", policy), with_classes_imported(policy_kwargs)
    if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
        raise ValueError(
            f"the policy {policy} must be a subclass of MaskableActorCriticPolicy or of nn.Module"
        )
    if issubclass(kind, MaskableActorCriticPolicy):
        return PolicyClassNetwork.made(game, kind, sb3_layers(hidden_layers) | own)
    return ModuleNetwork.made(game, kind, {"hidden_layers": hidden_layers} | own)


def sb3_layers(hidden_layers: list[int]) -> dict[str, Any]:
    return {"net_arch": hidden_layers, "activation_fn": nn.ReLU}


@dataclasses.dataclass(frozen=True, eq=False)
class TorchPolicy:
    """A network in play."""

    network: ModuleNetwork
    objective: Objective | None = None
    normalise: Callable[[Floats], Any] | None = None
    memory_size = 0

    def first_memory(self, rows: int, rng: np.random.Generator) -> Floats:
        return np.zeros((rows, 0), np.float32)

    def remember(self, game: Game, observations: Floats, memory: Floats) -> Floats:
        return memory

    @torch.no_grad()
    def logits(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        return self.network.logits(*self._inputs(game, observations, masks)).numpy(force=True)

    @torch.no_grad()
    def values(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        return self.network.forward(*self._inputs(game, observations, masks))[1].numpy(force=True)

    def architecture(self) -> Json:
        return self.network.architecture()

    def arrays(self) -> dict[str, Any]:
        return arrays_of(self.network.module)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It has no memory of a game, so seats can share it.

    def _inputs(self, game: Game, observations: Floats, masks: Bools) -> tuple[Tensor, Tensor]:
        self.network.eval().turn_to(game)
        seen = self.normalise(observations) if self.normalise else observations
        return self.network.tensor(seen).float(), self.network.tensor(masks)
