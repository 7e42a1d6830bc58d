"""Several trained policies, of which each game draws one."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from runnerup.agents.policies.agent import Policy
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.envs.core.game import Game

MOST_MEMBERS = 250


@dataclasses.dataclass(frozen=True, eq=False)
class Mixture:
    """The members have one architecture and no memory. Its own memory is a member's number."""

    members: Sequence[Policy]
    shares: Sequence[float]
    objective = None
    memory_size = 1

    @classmethod
    def from_arrays(
        cls, arrays: dict[str, Any], shares: object, build: Callable[[dict[str, Any]], Policy]
    ) -> Self:
        listed = checks.items("the mixture", shares, 2, MOST_MEMBERS)
        checked = [checks.real("a share of the mixture", each, 0, 1) for each in listed]
        checks.real("the sum of the mixture's shares", sum(checked), 1 - 1e-9, 1 + 1e-9)
        members = [
            build({n.removeprefix(prefix): arrays[n] for n in arrays if n.startswith(prefix)})
            for prefix in map(_prefix, range(len(checked)))
        ]
        mixture = cls(_without_memory(members), checked)
        checks.keys("the archive", arrays, mixture.arrays())
        return mixture

    def architecture(self) -> Json:
        return self.members[0].architecture()

    def arrays(self) -> dict[str, Any]:
        return {
            _prefix(number) + name: array
            for number, member in enumerate(self.members)
            for name, array in member.arrays().items()
        }

    def first_memory(self, rows: int, rng: np.random.Generator) -> Floats:
        return rng.choice(len(self.shares), (rows, 1), p=self.shares).astype(np.float32)

    def remember(self, game: Game, observations: Floats, memory: Floats) -> Floats:
        return memory

    def logits(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        logits, drawn = np.empty(masks.shape, np.float32), memory[:, 0].astype(np.int64)
        for number in np.unique(drawn):
            rows = np.flatnonzero(drawn == number)
            seen = observations[rows], masks[rows], memory[rows, :0]
            logits[rows] = self.members[number].logits(game, *seen)
        return logits

    def values(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        raise ValueError("a mixture has no critic")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def mixture_of(policies: Sequence[Policy], weights: Sequence[float]) -> Policy:
    """Of those that have any weight. One alone needs no mixture."""
    given = checks.items("a mixture's weights", weights, len(policies))
    kept = {n: w for n, w in enumerate(given) if checks.real("a mixture's weight", w, 0, 1e9)}
    checks.integer("the number of a mixture's members", len(kept), 1, MOST_MEMBERS)
    members = _without_memory([policies[number] for number in kept])
    if any(each.architecture() != members[0].architecture() for each in members):
        raise ValueError("a mixture's members must have one architecture")
    shares = [float(weight / sum(kept.values())) for weight in kept.values()]
    return Mixture(members, shares) if len(members) > 1 else members[0]


def _without_memory(members: list[Policy]) -> list[Policy]:
    if any(each.memory_size for each in members):
        raise ValueError("a mixture's members must have no memory")
    return members


def _prefix(number: int) -> str:
    return f"member_{number}_"
