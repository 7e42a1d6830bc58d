"""How the trainers' examples show what they learnt: any torch network can be benchmarked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

import runnerup

DEALS = 500
Scores = Callable[[Tensor, Tensor], Tensor]  # From observations and masks, a score for each action.


class Greedy:
    """An agent that plays the legal action with the highest score."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores

    @torch.no_grad()
    def act(self, view: runnerup.View) -> np.ndarray:
        masks = torch.tensor(view.masks)
        scores = self.scores(torch.tensor(view.observations), masks)
        return scores.masked_fill(~masks, -torch.inf).argmax(dim=1).numpy()


@contextmanager
def progress(game: runnerup.Game, network: nn.Module, scores: Scores) -> Iterator[None]:
    """Prints the win share against random players before and after the training inside."""

    def print_win_share(when: str) -> None:
        results = runnerup.benchmarks.run_benchmark(game, [Greedy(scores)], deals=DEALS)
        share = results.agents[0].win_share
        print(f"Win share {when}: {share.mean:.3f} ({share.low:.3f} to {share.high:.3f})")

    first_weights = nn.utils.parameters_to_vector(network.parameters())
    print_win_share("before")
    yield
    print_win_share("after")
    distance = torch.dist(first_weights, nn.utils.parameters_to_vector(network.parameters()))
    print(f"The weights moved by {distance:.3f}")
