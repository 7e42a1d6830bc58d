"""What a search found."""

import dataclasses

from runnerup.base.arrays import Floats


@dataclasses.dataclass(frozen=True)
class Analysis:
    """What a search's `analyse(view)` returns. Each array is [N, A].

    Attributes:
        prior: where it began: the softmax of its policy's logits, even if that policy is greedy.
        action_values: the return still to come after each action, or NaN if that is unknown.
        improved: the distribution that it arrived at.
    """

    prior: Floats
    action_values: Floats
    improved: Floats
