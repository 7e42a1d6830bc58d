"""Neural fictitious self-play (Heinrich and Silver, arXiv 1603.01121).

DQN learns a best response, and a second network learns the average of all past responses by
imitating a reservoir of their moves. In each game, a seat plays the response with the anticipatory
probability, and else the average. The agent is the average.

It departs from the paper thus:
- All seats share both networks and both memories, however many seats there are.
- The Q-network is a duelling one, since each of our networks has logits and a value.
- It learns after each rollout and not every 128 steps, by Adam or SOAP and not by plain SGD. The
  gradients are clipped, and the learning rates and the exploration fall linearly.
- Only if `imitate_greedy` is set, the reservoir gets the move that exploration may have replaced.
"""

from typing import Annotated, Any

import torch
from torch import Tensor

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base.arrays import Ints
from runnerup.base.validation import Between
from runnerup.envs.core.game import Game
from runnerup.train import settings as shared
from runnerup.train.learners.buffers import CircularBuffer, Reservoir
from runnerup.train.learners.descent import Descent
from runnerup.train.learners.learner import Learner
from runnerup.train.networks.network import Network, centred_logits, over_legal, playable
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.rollout import Rollout
from runnerup.train.settings import BatchSize, Optimizer, Share, Weight, setting

_Capacity = Annotated[int, Between(2, 10**8)]
_MOST_MEGABYTES = 900  # A checkpoint holds the memories.
_SEEN = "observations", "masks"


class NFSP(Learner):
    class Settings(shared.Settings):
        anticipatory: Share = setting(0.1, "the chance that a seat plays the response: eta")
        epsilon: Share = setting(0.06, "the response's exploration at the start; it falls to 0")
        imitate_greedy: bool = setting(
            False, "the average leaves that exploration out, so `epsilon` can be larger"
        )
        replay_size: _Capacity = setting(50_000, "the latest decisions, which DQN learns from")
        reservoir_size: _Capacity = setting(200_000, "the response's moves that are kept")
        replay_ratio: Weight = setting(1.0, "each network's samples for each step of a rollout")
        target_every: Annotated[int, Between(1, 10**9)] = setting(
            1, "the rollouts between two copies of the target network"
        )
        optimizer: Optimizer = setting("soap", "`adam` or `soap`")
        learning_rate: Share = setting(3e-3, "the response's, at the start; it falls linearly to 0")
        average_learning_rate: Share = setting(3e-3, "the same for the average")
        batch_size: BatchSize = setting(1024, "the decisions in a minibatch")

        def check(self, game: Game) -> None:
            row = 4 * game.observation_size + game.num_actions + 13  # With action, reward and end.
            if (size := (self.replay_size + self.reservoir_size) * row / 2**20) > _MOST_MEGABYTES:
                raise ValueError(
                    f"replay_size and reservoir_size need {size:,.0f} MB in this game, "
                    f"but the limit is {_MOST_MEGABYTES} MB"
                )

    settings: Settings
    saved = "response", "target", "average", "replay", "reservoir", "q_descent", "average_descent"
    takes = ("workers",)

    def setup(self) -> None:
        settings = self.settings
        self.response, self.average = self.new_network(), self.new_network()
        self.target = self.copy_of(self.response)
        self.q_descent = Descent(self.response, settings.optimizer)
        self.average_descent = Descent(self.average, settings.optimizer)
        self.replay = CircularBuffer(settings.replay_size)
        self.reservoir = Reservoir(settings.reservoir_size)
        self._responds = torch.zeros(settings.games_per_rollout * self.game.num_players).bool()

    def act(self, decisions: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        beginning = decisions.trajectories[decisions.episode_starts]
        self._responds[beginning] = torch.rand(len(beginning)) < self.settings.anticipatory
        responds = self._responds[decisions.trajectories]
        actions = self.average.evaluate(decisions.observations, decisions.masks)[0].sample()
        greedy = actions.clone()
        if len(rows := responds.nonzero()[:, 0].numpy()):
            q = q_values(self.response, decisions.observations[rows], decisions.masks[rows])
            at_random = over_legal(torch.zeros_like(q), q.isfinite()).sample()
            epsilon = self.settings.epsilon * (1 - self.progress.fraction)
            greedy[rows] = q.argmax(dim=1)
            actions[rows] = at_random.where(torch.rand_like(q[:, 0]) < epsilon, greedy[rows])
        return actions, {"responds": responds, "greedy": greedy}

    def update(self, rollout: Rollout) -> dict[str, Any]:
        settings, left = self.settings, 1 - self.progress.fraction
        moves = {name: getattr(rollout, name) for name in (*_SEEN, "actions")}
        rewards = rollout.rewards.astype("float32")
        self._store(self.replay, **moves, rewards=rewards, ends=rollout.episode_ends)
        if settings.imitate_greedy:
            moves["actions"] = rollout.extras["greedy"]
        responses = {name: moves[name][rollout.extras["responds"]] for name in moves}
        self._store(self.reservoir, **responses)

        figures = {}
        for _ in range(max(round(settings.replay_ratio * rollout.steps / settings.batch_size), 1)):
            figures["q_loss"] = self._q_loss(self._sample(self.replay))
            self.q_descent.step(figures["q_loss"], left * settings.learning_rate)
            if len(self.reservoir):
                loss = self._imitation_loss(self._sample(self.reservoir))
                self.average_descent.step(loss, left * settings.average_learning_rate)
                figures["imitation_loss"] = loss
        if (self.progress.rollouts + 1) % settings.target_every == 0:
            self.target.move_towards(self.response, 1)
        return figures

    def agent(self) -> NetworkAgent:
        return self.average.agent()

    def _store(self, memory: CircularBuffer, **columns: Any) -> None:
        """Each worker keeps the decisions of all, so that a run can go on with another number."""
        memory.add(**{name: self.workers.joined(column) for name, column in columns.items()})

    def _sample(self, memory: CircularBuffer) -> Ints:
        return self.workers.share_of(memory.sample(self.settings.batch_size))

    def _q_loss(self, slots: Ints) -> Tensor:
        actions, rewards, ends = map(
            self.response.tensor, self.replay.take(slots, "actions", "rewards", "ends")
        )
        with torch.no_grad():  # The newest row ends a game, so no row's successor is missing.
            ahead = q_values(self.target, *self.replay.take(slots + 1, *_SEEN)).amax(dim=1)
        chosen = q_values(self.response, *self.replay.take(slots, *_SEEN)).gather(
            1, actions[:, None]
        )
        return (chosen[:, 0] - rewards - ahead.where(~ends, 0)).square().mean()

    def _imitation_loss(self, slots: Ints) -> Tensor:
        *seen, actions = self.reservoir.take(slots, *_SEEN, "actions")
        policy, _ = self.average.evaluate(*seen)
        loss: Tensor = -policy.log_prob(self.average.tensor(actions)).mean()
        return loss


def q_values(network: Network, *seen: Any) -> Tensor:
    """[N, A]: the value and each action's advantage, or minus infinity if it can't be played."""
    policy, values = network.evaluate(*seen)
    return (values[:, None] + centred_logits(policy)).where(playable(policy), -torch.inf)
