"""How far and how widely search over a policy looks."""

import dataclasses

from runnerup.base import checks

MOST_ROLLOUTS = 100_000


@dataclasses.dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """The settings of a `PolicySearch`. A game's `Baselines` may have its own.

    Attributes:
        rollouts: the budget for one decision. It is a count and not a time, so that results repeat.
        candidates: how many of the policy's likeliest actions are tried at most.
        temperature: an action that is worth this much more return becomes e times as likely.
        horizon: after this many steps, the critic cuts a rollout off at the seat's next choice.
        period: the cut also waits for a multiple of this many steps of the game, such as a stage.
        draws: each determinization is chosen from this many, by how likely the rivals' moves so
            far were in them. That needs the game's `Baselines.retrace`.
    """

    rollouts: int = 512
    candidates: int = 8
    temperature: float = 0.02
    horizon: int = 8
    period: int = 1
    draws: int = 1

    def __post_init__(self) -> None:
        checks.integer("rollouts", self.rollouts, 1, MOST_ROLLOUTS)
        checks.integer("candidates", self.candidates, 2, 64)
        checks.real("temperature", self.temperature, 1e-6, 1e6)
        checks.integer("horizon", self.horizon, 1, 10**9)
        checks.integer("period", self.period, 1, 10**9)
        checks.integer("draws", self.draws, 1, 64)
