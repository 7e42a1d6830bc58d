"""What a policy is asked in one step of a rollout."""

import dataclasses
from collections.abc import Callable

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View


@dataclasses.dataclass(frozen=True)
class Decisions:
    """What `collect` asks a policy about in one step: n seats, each with its own view of a game.

    Attributes:
        game: the game that they play.
        observations: [n, D] float32, each seat's observation.
        masks: [n, A] bool, the action masks.
        trajectories: [n], each seat's number in the rollout, `game * num_players + seat`. Keep a
            recurrent state by it.
        episode_starts: [n], where this is the seat's first decision.
        global_states: [n, S], if they were asked for. They hold all secrets: for critics only.
    """

    game: Game
    observations: Floats
    masks: Bools
    trajectories: Ints
    episode_starts: Bools
    global_states: Floats | None
    _view_of: Callable[[int, Ints], View] = dataclasses.field(repr=False)

    @property
    def seats(self) -> Ints:
        """[n], whose decision each is."""
        return self.trajectories % self.game.num_players

    def view(self, seat: int) -> View:
        """A `View` of the decisions where `seats == seat`, in order, such as to `resample`.

        It can be taken only while the policy is being asked.
        """
        seat = raw.checked_seat(self.game, seat)
        return self._view_of(seat, self.trajectories[self.seats == seat] // self.game.num_players)
