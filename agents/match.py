"""The one loop in which agents play each other."""

from collections.abc import Sequence

import numpy as np

from runnerup.agents.catalogue import AgentSource, agent_from, name_of
from runnerup.envs.core.arrays import Floats, Words
from runnerup.envs.core.final import Final
from runnerup.envs.core.game import Game
from runnerup.envs.core.streams import Purpose, derive_seed
from runnerup.envs.core.view import Agent, ask, reseed


def play_match(game: Game, agents: Sequence[Agent], seeds: Words) -> Final:
    """Play one game for each seed to its end, with `agents[seat]` in each seat.

    A game stays in its row and every agent is asked at every step, so agents can have memory.
    """
    batch = game.new_batch(seeds=seeds, auto_reset=False)
    done = batch.done
    while not done.all():
        actions = [ask(agent, batch.view(seat)) for seat, agent in enumerate(agents)]
        _, done = batch.step(np.stack(actions, axis=1))
    return batch.final


def play_rotations(
    game: Game, line_up: Sequence[AgentSource], seeds: Words
) -> tuple[Floats, Floats]:
    """The mean win share and return of each place in the line-up, for each deal."""
    players = game.num_players
    wins, returns = np.zeros((2, len(seeds), players))
    for rotation in range(players):
        seated = [line_up[(seat - rotation) % players] for seat in range(players)]
        agents = [agent_from(source, game) for source in seated]
        for seat, agent in enumerate(agents):
            reseed(agent, derive_seed(int(seeds[0]), Purpose.AGENT, rotation * players + seat))
        try:
            final = play_match(game, agents, seeds)
        except ValueError as error:
            names = ", ".join(map(name_of, seated))
            raise ValueError(f"{game.name} with {names} in the seats: {error}") from error
        wins += np.roll(final.win_shares, -rotation, axis=1)
        returns += np.roll(final.returns, -rotation, axis=1)
    return wins / players, returns / players
