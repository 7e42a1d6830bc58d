"""What an adapter does with an action that the mask forbids."""

import warnings

from runnerup.base import checks
from runnerup.envs.core import raw
from runnerup.envs.core.state import State
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.envs.kernels.tables import MAX_PLAYERS


class Referee:
    """Raises, or substitutes: several official checkers sample actions without the mask."""

    def __init__(self, illegal: str) -> None:
        self.raises = checks.one_of("illegal mode", illegal, ["substitute", "raise"]) == "raise"
        self._has_warned = False

    def replace(self, state: State, seat: int, action: int) -> int:
        """A legal action for an illegal one. The game's seed, the step and the seat decide it."""
        if self.raises:
            raise raw.illegal_move(state, seat, action)
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"{raw.illegal_move(state, seat, action)}. A random legal move is played instead, "
                "and info['illegal_action'] is set. Pass illegal='raise' to get an error.",
                stacklevel=4,
            )
        legal = state.legal_actions(seat)
        occasion = int(raw.tables(state)["steps"][0]) * MAX_PLAYERS + seat
        return legal[derive_seed(state.seed, Purpose.SUBSTITUTE, occasion) % len(legal)]
