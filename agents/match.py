"""The one loop in which agents play each other."""

from collections.abc import Sequence

import numpy as np

from runnerup.envs.core.arrays import Words
from runnerup.envs.core.final import Final
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import Agent, ask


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
