"""Putting agents in the seats of one game."""

from collections.abc import Collection, Sequence

import numpy as np

from runnerup.agents.match import play_match
from runnerup.agents.naming.catalogue import AgentSource, agent_from, name_of, pinned
from runnerup.base.arrays import Ints
from runnerup.envs.core.player import Player
from runnerup.envs.core.records import Record
from runnerup.envs.kernels.streams import Purpose, derive_seed


def filled(flag: str, names: list[str], num_seats: int) -> list[str]:
    """A name for each seat: the last one fills those that are left."""
    if not 1 <= len(names) <= max(num_seats, 1):
        raise ValueError(f"{flag} has {len(names)} names for {num_seats} seats")
    return (names + names[-1:] * num_seats)[:num_seats]


def agents_in(
    record: Record, seats: Collection[int], sources: Sequence[AgentSource]
) -> dict[int, Player]:
    """`sources` has one for each seat. The record's seed decides their random choices."""
    game, players = record.game, {}
    for seat, source in zip(seats, pinned([sources[seat] for seat in seats]), strict=True):
        players[seat] = Player(agent_from(source, game), name_of(source), game.name)
        players[seat].reseed(derive_seed(record.seed, Purpose.AGENT, seat))
    return players


def play_out(record: Record, sources: Sequence[AgentSource]) -> None:
    """Let those agents play a new record's game."""

    def note(actions: Ints) -> None:
        record.step(dict(enumerate(actions[0].tolist())))

    agents = agents_in(record, range(record.game.num_players), sources)
    play_match(record.game, list(agents.values()), np.array([record.seed], np.uint64), on_step=note)
