"""The one loop in which agents play each other."""

import dataclasses
import time
import traceback
from collections.abc import Callable, Sequence

import numpy as np

from runnerup.agents.catalogue import AgentSource, agents_for, name_of
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints, Words
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent, reseed
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.final import Final
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed


class AgentError(ValueError):
    """An agent raised, or played what it may not. The message has the game, seed and step."""


@dataclasses.dataclass(frozen=True)
class Rotations:
    """How each place in a line-up did. In rotation r, place p sits in seat p + r."""

    wins: Floats  # [deal, rotation, place]
    returns: Floats
    effort: Floats  # [place]: its decisions, and their wall time and CPU time in seconds.
    actions: Ints  # [recorded deal, rotation, step, seat], with waits after a game's end.


def play_match(
    game: Game,
    agents: Sequence[Agent],
    seeds: Words,
    *,
    effort: Floats | None = None,
    on_step: Callable[[Ints], None] | None = None,
) -> Final:
    """Play one game for each seed to its end, with `agents[seat]` in each seat.

    A game stays in its row and every agent is asked at every step, so agents can have memory.
    """
    batch = game.new_batch(seeds=seeds, auto_reset=False)
    effort = np.zeros((len(agents), 3)) if effort is None else effort
    step = 0
    while not batch.done.all():
        step += 1
        answers = [
            _ask(agent, batch, seat, step, effort[seat]) for seat, agent in enumerate(agents)
        ]
        actions = np.stack(answers, axis=1)
        try:
            batch.step(actions)
        except ValueError as illegal:
            raise AgentError(f"step {step}, {illegal}") from None
        if on_step:
            on_step(actions)
    return batch.final


def play_rotations(
    game: Game, line_up: Sequence[AgentSource], seeds: Words, recorded: int = 0
) -> Rotations:
    """Play each deal once with each rotation, and keep the actions of the first `recorded`."""
    players = game.num_players
    wins, returns = np.zeros((2, len(seeds), players, players))
    effort = np.zeros((players, 3))
    steps: list[list[Ints]] = []
    for rotation in range(players):
        seated = [line_up[(seat - rotation) % players] for seat in range(players)]
        agents = agents_for(seated, game)
        for seat, agent in enumerate(agents):
            reseed(agent, derive_seed(int(seeds[0]), Purpose.AGENT, rotation * players + seat))
        by_seat = np.zeros_like(effort)
        steps.append([])
        try:
            final = play_match(
                game,
                agents,
                seeds,
                effort=by_seat,
                on_step=lambda actions: steps[-1].append(actions[:recorded].copy()),
            )
        except AgentError as error:
            table = f"{game.name} with {', '.join(map(name_of, seated))} in the seats"
            raise AgentError(f"{table}: {error}") from error.__cause__
        wins[:, rotation] = np.roll(final.win_shares, -rotation, axis=1)
        returns[:, rotation] = np.roll(final.returns, -rotation, axis=1)
        effort += np.roll(by_seat, -rotation, axis=0)
    return Rotations(wins, returns, effort, _padded(steps, game.wait_action))


def _ask(agent: Agent, batch: Batch, seat: int, step: int, effort: Floats) -> Ints:
    view = batch.view(seat)
    clock, processor = time.perf_counter(), time.process_time()
    try:
        answer = agent.act(view)
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise AgentError(
            f"{_occasion(view, step)}: seat {seat} raised {type(error).__name__} "
            f"at {place.filename}:{place.lineno}: {error}"
        ) from error
    seconds = time.perf_counter() - clock, time.process_time() - processor
    effort += (float(np.count_nonzero(batch.to_act[:, seat])), *seconds)
    try:
        return checks.integer_array(f"seat {seat}'s actions", answer, (len(batch),))
    except ValueError as error:
        raise AgentError(f"{_occasion(view, step)}: {error}") from None


def _occasion(view: View, step: int) -> str:
    """An agent is asked about all rows at once, so no one of them can be blamed."""
    first = f"seed {raw.tables(view)['seed'][0]}"
    games = first if len(view) == 1 else f"{len(view)} games at once, the first with {first}"
    return f"step {step}, {games}"


def _padded(steps: list[list[Ints]], wait: int) -> Ints:
    recorded, seats = steps[0][0].shape
    actions = np.full((recorded, len(steps), max(map(len, steps)), seats), wait)
    for rotation, played in enumerate(steps):
        actions[:, rotation, : len(played)] = np.stack(played, axis=1)
    return actions
