"""The scenes of states and records."""

from runnerup.base import checks
from runnerup.envs.core import raw
from runnerup.envs.core.display.scene import Scene, default_players
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State


def scene_of(source: State | Record, seat: int | None = None, step: int | None = None) -> Scene:
    if isinstance(source, Record):
        states, players = raw.states(source)[: raw.checked_step(source, step) + 1], source.players
    elif not isinstance(source, State):
        raise ValueError(f"only a state or a record can be shown, not {checks.shown(source)}")
    elif step is not None:
        raise ValueError("a state has no earlier steps: step goes with a record")
    else:
        states, players = [source], default_players(source.game)
    return Scene(states, players, None if seat is None else raw.checked_seat(source.game, seat))


def scenes_of(record: Record, seat: int | None = None) -> list[Scene]:
    """The deal, and the game after each step."""
    return [scene_of(record, seat, step) for step in range(record.num_steps + 1)]
