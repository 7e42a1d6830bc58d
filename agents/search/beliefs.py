"""Determinizations in which the rivals would have played as they did, by importance resampling."""

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.agent import NetworkAgent, softmax
from runnerup.agents.sampling import evenly_drawn
from runnerup.base.arrays import Floats, Records
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View, determinize
from runnerup.envs.kernels.tables import rows_of

_SURPRISE = 0.01  # Added to each move's chance, since the model of the rivals may be wrong.
_GREEDY_SHARPNESS = 2  # Few of the draws would fit a greedy policy exactly.


def likely_tables(
    game: Game, tables: Records, seat: int, count: int, seed: int, rivals: Agent, draws: int
) -> Records:
    """`count` for each table, out of `draws` times as many."""
    retrace = baselines_of(game).retrace
    if draws == 1 or retrace is None or getattr(rivals, "has_memory", False):
        return determinize(game, tables, seat, count, seed)
    drawn = determinize(game, tables, seat, count * draws, seed)
    start, steps = retrace(game, drawn)
    batch, log_chances = Batch(game, start, False), np.zeros(len(drawn))
    for actions in steps:
        played = actions[:, 0] >= 0
        for rival in (each for each in range(game.num_players) if each != seat):
            raw.pause(view := batch.view(rival), ~played)
            chances = _chances(rivals, view)[played, actions[played, rival]]
            log_chances[played] += np.log(chances + _SURPRISE)
        batch.step(np.where(played[:, None], actions, game.wait_action), played)

    shares = softmax(log_chances.reshape(len(tables), -1))
    luck = np.random.default_rng(seed).random()
    kept = [evenly_drawn(each, count, luck) + row * len(each) for row, each in enumerate(shares)]
    return rows_of(drawn, np.concatenate(kept))


def _chances(rivals: Agent, view: View) -> Floats:
    if isinstance(rivals, NetworkAgent) and rivals.greedy:
        return softmax(_GREEDY_SHARPNESS * rivals.logits(view))
    return Player(rivals, "the model of the rivals", view.game.name).probabilities(view)
