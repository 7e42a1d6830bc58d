"""The one loop in which agents play each other."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np

from runnerup.agents.clocks import Clocks, clocks
from runnerup.agents.naming.catalogue import AgentSource, resolve_all
from runnerup.agents.seating import Seating
from runnerup.agents.text import TextAgent
from runnerup.base.arrays import Floats, Ints, Words
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.final import Final
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player, as_player
from runnerup.envs.kernels.streams import Purpose, derive_seed

EFFORTS = 6


@dataclasses.dataclass(frozen=True)
class Rotations:
    """How each place in a line-up did. In rotation r, place p sits in seat p + r."""

    wins: Floats  # [deal, rotation, place]
    returns: Floats
    # [place]: its decisions, their wall time and CPU time in seconds, and any `reply_counts`.
    effort: Floats
    actions: Ints  # [recorded deal, rotation, step, seat], with waits after a game's end.


def play_match(
    game: Game,
    agents: Sequence[Agent | Player],
    seeds: Words,
    *,
    effort: Floats | None = None,
    on_step: Callable[[Ints], None] | None = None,
) -> Final:
    """Play one game for each seed to its end, with `agents[seat]` in each seat.

    A game stays in its row and every agent is asked at every step, so agents can have memory.
    """
    batch = game.new_batch(seeds=seeds, auto_reset=False)
    players = [as_player(agent, game) for agent in agents]
    effort = np.zeros((len(players), EFFORTS)) if effort is None else effort
    with clocks() as running:
        while not batch.done.all():
            answers = [
                _timed(player, batch, seat, effort[seat], running)
                for seat, player in enumerate(players)
            ]
            actions = np.stack(answers, axis=1)
            batch.step(actions)
            if on_step:
                on_step(actions)
    return batch.final


def play_rotations(
    game: Game,
    line_up: Sequence[AgentSource],
    seeds: Words,
    recorded: int = 0,
    seating: Seating | None = None,
) -> Rotations:
    """Play each deal once with each rotation, and keep the actions of the first `recorded`."""
    players, specs = game.num_players, resolve_all(line_up)
    wins, returns = np.zeros((2, len(seeds), players, players))
    effort = np.zeros((players, EFFORTS))
    steps: list[list[Ints]] = []
    for rotation in range(players):
        seated = [specs[(seat - rotation) % players] for seat in range(players)]
        names = [spec.label for spec in seated]
        table = f"{game.name} with {', '.join(names)} in the seats"
        agents = (seating or Seating()).agents_for(seated, game)
        line = [Player(*each, table) for each in zip(agents, names, strict=True)]
        for seat, player in enumerate(line):
            player.reseed(derive_seed(int(seeds[0]), Purpose.AGENT, rotation * players + seat))
        by_seat = np.zeros_like(effort)
        steps.append([])
        final = play_match(
            game,
            line,
            seeds,
            effort=by_seat,
            on_step=lambda actions: steps[-1].append(actions[:recorded].copy()),
        )
        wins[:, rotation] = np.roll(final.win_shares, -rotation, axis=1)
        returns[:, rotation] = np.roll(final.returns, -rotation, axis=1)
        effort += np.roll(by_seat, -rotation, axis=0)
    return Rotations(wins, returns, effort, _padded(steps, game.wait_action))


def _timed(player: Player, batch: Batch, seat: int, effort: Floats, running: Clocks) -> Ints:
    view, before = batch.view(seat), _meters(player, running)
    answer = player.answer(view)
    effort[1:] += [now - then for now, then in zip(_meters(player, running), before, strict=True)]
    effort[0] += np.count_nonzero(batch.to_act[:, seat])
    return player.checked(answer, view)


def _meters(player: Player, running: Clocks) -> tuple[float, ...]:
    replies = player.agent.reply_counts if isinstance(player.agent, TextAgent) else (0, 0, 0)
    return *running.now(), *replies


def _padded(steps: list[list[Ints]], wait: int) -> Ints:
    recorded, seats = steps[0][0].shape
    actions = np.full((recorded, len(steps), max(map(len, steps)), seats), wait)
    for rotation, played in enumerate(steps):
        actions[:, rotation, : len(played)] = np.stack(played, axis=1)
    return actions
