"""Your own network inside any learner: here, one trunk with LayerNorm for actor and critic.

python examples/own_network.py [STEPS [FOLDER]]

Or, from this folder:
runnerup train why_first --set policy=own_network:Network --set hidden_layers=128,64
"""

import itertools
import sys

from torch import Tensor, nn

import runnerup


class Network(nn.Module):
    def __init__(self, game: runnerup.Game, hidden_layers: list[int]) -> None:
        super().__init__()
        self.trunk = nn.Sequential()
        for inputs, outputs in itertools.pairwise([game.observation_size, *hidden_layers]):
            self.trunk.extend([nn.Linear(inputs, outputs), nn.LayerNorm(outputs), nn.ReLU()])
        self.actor = nn.Linear(hidden_layers[-1], game.num_actions)
        self.critic = nn.Linear(hidden_layers[-1], 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, which the learner masks, and the values."""
        hidden = self.trunk(observations)
        return self.actor(hidden), self.critic(hidden)


def main(steps: int = 1_000_000, folder: str = "runs/own_network") -> None:
    own = {"policy": "own_network:Network", "hidden_layers": [128, 64]}
    run = runnerup.train.train_agent("why_first", folder, steps=steps, **own)
    # Loading the run imports its policy's class, so we must vouch for it.
    agent, game = runnerup.train.TrustedModel(run), runnerup.make_game("why_first")
    results = runnerup.benchmarks.run_benchmark(game, [agent, "random"])
    print("win share against random:", results.agents[0].win_share)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
