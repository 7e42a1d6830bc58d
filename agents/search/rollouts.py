"""What a seat earns by each of several actions, if a policy and a model of its rivals play on."""

import dataclasses

import numpy as np

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.sampling import drawn
from runnerup.agents.search.beliefs import likely_tables
from runnerup.agents.search.settings import SearchSettings
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_from_each
from runnerup.envs.kernels.tables import rows_of


@dataclasses.dataclass(frozen=True)
class Rollouts:
    """From the rows of a view, which `policy` has just been asked about."""

    view: View
    policy: NetworkAgent
    rivals: Agent
    settings: SearchSettings

    def returns(self, rows: Ints, candidates: Ints, deals: int, seed: int) -> Floats:
        """[row, deal, candidate]: the return still to come, or NaN where a candidate is -1.

        A row's candidates meet the same determinizations.
        """
        game, seat = self.view.game, self.view.seat
        returns = np.full((len(rows), deals, candidates.shape[1]), np.nan)
        row, deal, slot = np.nonzero(np.broadcast_to(candidates[:, None] >= 0, returns.shape))
        real = rows_of(raw.tables(self.view), rows)
        tables = likely_tables(game, real, seat, deals, seed, self.rivals, self.settings.draws)
        of_rollout = row * deals + deal

        # Rivals can't see which candidate is tried, so their first moves are asked for once.
        rivals = {o: self._new_rival(seed + o) for o in range(game.num_players) if o != seat}
        opening = _moves(Batch(game, tables, False), rivals, np.ones(len(tables), np.bool_))
        actions = opening[of_rollout]
        actions[:, seat] = candidates[row, slot]

        rivals = {other: _in_rows(agent, of_rollout) for other, agent in rivals.items()}
        batch = Batch(game, rows_of(tables, of_rollout), False)
        own = self.policy.in_rows(rows[row])
        returns[row, deal, slot] = self._played_on(batch, actions, own, rivals)
        return returns

    def _new_rival(self, seed: int) -> Agent:
        """What a rival remembers is hidden, so its memory begins anew."""
        if not isinstance(self.rivals, NetworkAgent) or not self.rivals.has_memory:
            return self.rivals
        rival = self.rivals.twin()
        rival.reseed(seed)
        return rival

    def _played_on(
        self, batch: Batch, actions: Ints, own: NetworkAgent, rivals: dict[int, Agent]
    ) -> Floats:
        seat, steps, period = self.view.seat, raw.tables(batch)["steps"], self.settings.period
        cut = np.ceil((steps + self.settings.horizon) / period) * period
        earned, running = np.zeros(len(batch)), np.ones(len(batch), np.bool_)
        while True:
            rewards, done = batch.step(actions, running)
            earned += rewards[:, seat]
            running &= ~done
            if own.has_critic:  # It has learnt only the positions in which a seat has a choice.
                due = np.flatnonzero(running & (steps >= cut))
                running[due] = batch.masks[due, seat].sum(axis=1) == 1
            if not running.any():
                return earned + own.values(batch.view(seat)) if own.has_critic else earned
            actions = _moves(batch, {seat: own, **rivals}, running)


def _in_rows(agent: Agent, rows: Ints) -> Agent:
    return agent.in_rows(rows) if isinstance(agent, NetworkAgent) else agent


def _moves(batch: Batch, agents: dict[int, Agent], running: Bools) -> Ints:
    game, tables = batch.game, raw.tables(batch)
    actions = np.full(batch.to_act.shape, game.wait_action)
    for seat, agent in agents.items():
        view, player = batch.view(seat), Player(agent, "in a rollout of search", game.name)
        raw.pause(view, ~running)
        if isinstance(agent, NetworkAgent) and not agent.samples_in(view).any():
            actions[:, seat] = player.act(view)
        else:  # All candidates on one determinization get the same luck.
            turn = (tables["steps"] * game.num_players + seat).astype(np.uint64)
            luck = derive_from_each(tables["seed"] + turn, Purpose.AGENT) / 2.0**62
            actions[:, seat] = drawn(player.probabilities(view), luck)
    return actions
