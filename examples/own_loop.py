"""Your own loop on our league: a GRU policy with a centralised critic, trained by PPO.

python examples/own_loop.py [ROLLOUTS]
"""

import sys

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import runnerup
from runnerup.train import Decisions, League, Rollout, collect, compute_gae

GAME = runnerup.make_game("why_first")
GAMES, WIDTH, MINIBATCH, CLIP, ENTROPY_WEIGHT = 256, 64, 64, 0.2, 0.01


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(GAME.observation_size, WIDTH), nn.ReLU())
        self.gru = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.head = nn.Linear(WIDTH, GAME.num_actions)
        inputs = GAME.observation_size + GAME.state_layout.size
        self.critic = nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, seen: Tensor, masks: Tensor, memory: Tensor | None = None) -> tuple:
        """`seen` and `masks` are [seat, decision, ...]."""
        embedded = self.embed(seen)
        recalled, memory = self.gru(embedded, memory)
        return Categorical(logits=self.head(embedded + recalled).where(masks, -1e9)), memory


class Player:
    """The network with a memory for each slot. It is both the learner's policy and an agent."""

    def __init__(self, network: Network) -> None:
        self.network, self.memory = network, torch.zeros(1, GAMES * GAME.num_players, WIDTH)
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    @torch.no_grad()
    def choose(self, seen: np.ndarray, masks: np.ndarray, slots: np.ndarray) -> tuple:
        inputs = torch.tensor(seen)[:, None], torch.tensor(masks)[:, None], self.memory[:, slots]
        policy, self.memory[:, slots] = self.network(*inputs)
        log_probs = policy.logits[:, 0].numpy()
        actions = (log_probs + self.rng.gumbel(size=log_probs.shape)).argmax(axis=1)
        return actions, {"log_probs": log_probs[np.arange(len(actions)), actions]}

    def __call__(self, asked: Decisions) -> tuple:
        self.memory[:, asked.trajectories[asked.episode_starts]] = 0
        return self.choose(asked.observations, asked.masks, asked.trajectories)

    def act(self, view: runnerup.View) -> np.ndarray:
        self.memory[:, np.flatnonzero(view.first)] = 0
        actions = view.masks.argmax(axis=1)
        if len(rows := np.flatnonzero(view.masks.sum(axis=1) > 1)):  # As `collect` skips the rest.
            actions[rows] = self.choose(view.observations[rows], view.masks[rows], rows)[0]
        return actions


def update(network: Network, optimiser: torch.optim.Optimizer, rollout: Rollout) -> None:
    both = np.hstack([rollout.observations, rollout.global_states])
    values = network.critic(torch.tensor(both)).detach().numpy()[:, 0]
    gae = compute_gae(rollout.rewards, values, rollout.episode_starts, gae_lambda=0.8)
    columns = [rollout.observations, rollout.masks, rollout.actions, rollout.extras["log_probs"]]
    columns += [both, values + gae, (gae - gae.mean()) / gae.std()]
    padded = [torch.tensor(rollout.padded(column)) for column in columns]
    for rows in torch.randperm(len(padded[0])).split(MINIBATCH):
        seen, masks, actions, old, states, targets, advantages = (each[rows] for each in padded)
        policy, _ = network(seen, masks)
        ratios = (policy.log_prob(actions) - old).exp()
        gains = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
        losses = (network.critic(states)[..., 0] - targets) ** 2 - ENTROPY_WEIGHT * policy.entropy()
        optimiser.zero_grad()
        (losses - gains)[masks.any(dim=2)].mean().backward()  # Padding has no legal action.
        optimiser.step()


def main(rollouts: int = 200) -> None:
    torch.manual_seed(0)
    player, league = Player(Network()), League(GAME, ["self", "past"])
    optimiser = torch.optim.Adam(player.network.parameters(), 3e-3)
    for number in range(rollouts):
        if number % 20 == 0:
            league.add_snapshot(player, number)
        rollout = collect(league, player, GAMES, seed=number, global_states=True)
        update(player.network, optimiser, rollout)
    results = runnerup.benchmarks.run_benchmark(GAME, [player, "random"])
    print("win share against random:", results.agents[0].win_share)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
