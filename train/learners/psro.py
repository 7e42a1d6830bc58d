"""Policy-space response oracles (Lanctot and others, arXiv 1711.00832).

It grows a population. Each new member is trained as a response to a mixture of the earlier ones:
an equilibrium of the meta-game among them, whose payoffs are sampled. The agent is that mixture.

It departs from the paper thus:
- One population serves all seats, and each seat draws its member on its own.
- The meta-game is always one of two players and a zero sum: a member's return against copies of
  another, less the other's against copies of it. With two players and a constant sum that is exact.
  With more it is a heuristic, where the paper has a payoff for each line-up.
- The meta-solver is a linear programme, as in the double oracle algorithm.
- The oracle is the learner `mmd` without its KL term: PPO, whose entropy bonus softens a response.
"""

import copy
from typing import Annotated, Any

import numpy as np
from scipy.optimize import linprog

from runnerup.agents.match import play_rotations
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.mixture import MOST_MEMBERS
from runnerup.base.arrays import Floats
from runnerup.base.validation import Between
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_seeds
from runnerup.train.learners.descent import Descent
from runnerup.train.learners.mmd import MMD
from runnerup.train.networks.network import mixed_agent
from runnerup.train.play.league import SELF, League
from runnerup.train.play.rollout import Rollout
from runnerup.train.settings import Epochs, Share, Weight, setting


class PSRO(MMD):
    class Settings(MMD.Settings):
        responses: Annotated[int, Between(1, MOST_MEMBERS - 1)] = setting(
            10, "how many members share the steps, if there is a rollout for each"
        )
        payoff_deals: Annotated[int, Between(1, 2**16)] = setting(
            128, "the deals for each payoff, which are not counted as steps"
        )
        exploration: Share = setting(0.0, "a response meets all members alike in this share: gamma")
        warm_start: bool = setting(
            True, "each response begins as the last one, or else as the first"
        )
        kl_coef: Weight = setting(0.0, "as in `mmd`")
        n_epochs: Epochs = setting(1, "as in `mmd`")

        def check(self, game: Game) -> None:
            if self.opponents != (SELF,):
                raise ValueError("psro plays its own population, so leave opponents out")
            if self.payoff_deals < self.workers:
                raise ValueError("payoff_deals must be at least the number of workers")

    settings: Settings
    saved = *MMD.saved, "members", "payoffs"
    takes = ("workers",)

    def setup(self) -> None:
        super().setup()
        self.members = [copy.deepcopy(self.network.state_dict())]
        self.payoffs = np.zeros((1, 1))
        self._rebuild_the_agents()

    def play(self, league: League) -> Rollout:
        share = self.settings.exploration
        rivals = mixed_agent(self._agents, (1 - share) * self._shares + share / len(self._shares))
        return super().play(League(self.game, {"population": rivals}))

    def update(self, rollout: Rollout) -> dict[str, Any]:
        figures, steps = super().update(rollout), self.progress.steps
        if int(self._responses_by(steps + rollout.steps)) > int(self._responses_by(steps)):
            self._add_the_response()
            if not self.settings.warm_start:
                self.network.load_state_dict(self.members[0])
                self.descent = Descent(self.network, self.settings.optimizer)
        return figures | {"members": len(self.members), "support": np.count_nonzero(self._shares)}

    def agent(self) -> NetworkAgent:
        return mixed_agent(self._agents, self._shares)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self._rebuild_the_agents()

    @property
    def fraction(self) -> float:
        return self._responses_by(self.progress.steps) % 1

    def _responses_by(self, steps: int) -> float:
        return self.settings.responses * steps / self.progress.planned_steps

    def _add_the_response(self) -> None:
        new = self.network.agent()
        leads = [self._lead(new, old) for old in self._agents]
        self.payoffs = np.pad(self.payoffs, (0, 1))
        self.payoffs[-1, :-1], self.payoffs[:-1, -1] = leads, np.negative(leads)
        self.members.append(copy.deepcopy(self.network.state_dict()))
        self._agents.append(new)
        self._shares = maximin(self.payoffs)

    def _lead(self, new: NetworkAgent, old: NetworkAgent) -> float:
        deals = derive_seeds(self.progress.seed, Purpose.TRIAL, self.settings.payoff_deals)
        deals, rivals = self.workers.share_of(deals), self.game.num_players - 1
        returns = play_rotations(self.game, [new, *[old] * rivals], deals).returns
        if rivals == 1:
            leads = returns[..., 0] - returns[..., 1]
        else:
            reverse = play_rotations(self.game, [old, *[new] * rivals], deals).returns
            leads = (returns - reverse)[..., 0]
        return float(self.workers.joined(leads).mean())

    def _rebuild_the_agents(self) -> None:
        blank, self._agents = self.copy_of(self.network), list[NetworkAgent]()
        for weights in self.members:
            blank.load_state_dict(weights)
            self._agents.append(blank.agent())
        self._shares = maximin(self.payoffs)


def maximin(payoffs: Floats) -> Floats:
    """The mixture of rows whose worst column pays most. The last unknown is that payoff."""
    rows, columns = payoffs.shape
    solution = linprog(
        c=[*[0] * rows, -1],
        A_ub=np.c_[-payoffs.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[[*[1] * rows, 0]],
        b_eq=[1],
        bounds=[*[(0, None)] * rows, (None, None)],
    )
    shares: Floats = solution.x[:-1].clip(min=0)
    return shares
