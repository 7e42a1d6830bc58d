"""Information states: keys for all that a seat has observed and played so far."""

import hashlib

from runnerup.base.arrays import Floats
from runnerup.envs.core.game import Game

BEFORE_THE_GAME = "", -1  # A seat's key and action.


def next_key(game: Game, seat: int, key: str, action: int, observation: Floats) -> str:
    """After a step in which the seat, with `key`, played `action`."""
    if game.traits.recall == "perfect":
        key, action = BEFORE_THE_GAME  # So an agent with no memory can work it out too.
    return chained(seat, key, action, observation)


def chained(seat: int, key: str, action: int, observation: Floats) -> str:
    seen = (observation + 0).astype("<f4").tobytes()  # Adding 0 turns -0.0 into 0.0.
    return (
        f"{seat}:{hashlib.blake2b(f'{key} {action} '.encode() + seen, digest_size=16).hexdigest()}"
    )
