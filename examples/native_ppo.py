"""PPO written out, straight on a batch: one network learns from every seat of 256 games at once.

python examples/native_ppo.py [UPDATES [GAME]]
"""

import sys

import torch
from progress import progress
from torch import Tensor, nn
from torch.distributions import Categorical

import runnerup

GAMES, STEPS, MINIBATCH, EPOCHS = 256, 25, 2048, 2
LEARNING_RATE, GAE_LAMBDA, CLIP, VALUE_WEIGHT, ENTROPY_WEIGHT = 2e-3, 0.8, 0.2, 0.5, 0.01


class Network(nn.Module):
    def __init__(self, game: runnerup.Game) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(game.observation_size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        )
        self.actor, self.critic = nn.Linear(128, game.num_actions), nn.Linear(128, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Categorical, Tensor]:
        features = self.body(observations)
        logits = self.actor(features).masked_fill(~masks, -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(features).squeeze(-1)


@torch.no_grad()
def collect(network: Network, batch: runnerup.Batch) -> list[Tensor]:
    """Play on for `STEPS` steps, and return a row for each seat at each step."""
    played, outcomes = [], []
    for _ in range(STEPS):
        # torch.tensor copies. That matters, since the batch refills these arrays.
        observations, masks = torch.tensor(batch.observations), torch.tensor(batch.masks)
        policy, values = network(observations, masks)
        actions = policy.sample()
        rewards, done = batch.step(actions.numpy())  # An idle seat's mask allows only `wait`.
        played.append((observations, masks, actions, policy.log_prob(actions), values))
        outcomes.append((torch.tensor(rewards).float(), torch.tensor(~done)[:, None]))
    observations, masks, actions, log_chances, values = map(torch.stack, zip(*played, strict=True))

    # Tensors are [step, game, seat], so each advantage runs along one seat's own rewards.
    advantages, advantage = torch.zeros_like(values), torch.zeros_like(values[0])
    _, next_values = network(torch.tensor(batch.observations), torch.tensor(batch.masks))
    for step, (rewards, goes_on) in reversed(list(enumerate(outcomes))):
        advantage = rewards + goes_on * (next_values + GAE_LAMBDA * advantage) - values[step]
        advantages[step], next_values = advantage, values[step]

    columns = observations, masks, actions, log_chances, advantages, advantages + values
    return [column.flatten(end_dim=2) for column in columns]


def improve(network: Network, optimiser: torch.optim.Optimizer, rollout: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(rollout[0])).split(MINIBATCH):
            observations, masks, actions, old_log_chances, advantages, returns = (
                column[rows] for column in rollout
            )
            policy, values = network(observations, masks)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratios = (policy.log_prob(actions) - old_log_chances).exp()
            gains = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
            losses = VALUE_WEIGHT * (values - returns) ** 2 - ENTROPY_WEIGHT * policy.entropy()
            optimiser.zero_grad()
            (losses - gains).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimiser.step()


def main(updates: int = 60, name: str = "why_first") -> None:
    torch.manual_seed(0)
    game = runnerup.make_game(name)
    batch, network = game.new_batch(GAMES, seed=0), Network(game)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)

    with progress(game, network, lambda *seen: network(*seen)[0].logits):
        for _ in range(updates):
            improve(network, optimiser, collect(network, batch))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
