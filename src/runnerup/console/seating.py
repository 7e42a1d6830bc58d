"""Putting agents in the seats of one game."""

from collections.abc import Mapping, Sequence

import numpy as np

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.match import play_match
from runnerup.agents.naming.catalogue import built_in
from runnerup.agents.naming.labels import resolve_labelled
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.arrays import Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.records import Record
from runnerup.envs.kernels.streams import Purpose, derive_seed


def filled(
    flag: str, names: list[str] | None, game: Game, num_seats: int, trust: bool
) -> list[AgentSpec]:
    """One for each seat: the last fills those that are left. By default, the best rule-based."""
    if names is None:
        return [built_in(rule_based_agents(game)[-1])] * num_seats
    if not 1 <= len(names) <= max(num_seats, 1):
        raise ValueError(f"{flag} has {len(names)} names for {num_seats} seats")
    return resolve_labelled((names + names[-1:] * num_seats)[:num_seats], trust)


def agents_in(game: Game, specs: Mapping[int, AgentSpec], seed: int) -> dict[int, Player]:
    """By seat. Players get their record's seed, and advisers one that owes nothing to the deal."""
    players = {seat: Player(spec(game), spec.label, game.name) for seat, spec in specs.items()}
    for seat, player in players.items():
        player.reseed(derive_seed(seed, Purpose.AGENT, seat))
    return players


def play_out(record: Record, specs: Sequence[AgentSpec]) -> None:
    """Let those agents play a new record's game."""

    def note(actions: Ints) -> None:
        record.step(dict(enumerate(actions[0].tolist())))

    agents = agents_in(record.game, dict(enumerate(specs)), record.seed)
    play_match(record.game, list(agents.values()), np.array([record.seed], np.uint64), on_step=note)
