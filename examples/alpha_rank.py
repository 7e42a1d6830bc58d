"""Rank agents by OpenSpiel's alpha-Rank (Omidshafiei and others, arXiv 1903.01373).

It needs the openspiel extra and NetworkX, which OpenSpiel imports here but does not install.

runnerup benchmark why_first --agents random heuristic ppo --payoffs --out results/payoffs
python examples/alpha_rank.py results/payoffs
"""

import json
import sys
from pathlib import Path

import numpy as np
from open_spiel.python.egt import alpharank


def main(folder: str) -> None:
    with np.load(Path(folder, "payoffs.npz")) as file:
        agents, payoffs = json.loads(str(file["header"]))["agents"], file["payoffs"]
    # One table for each seat, with an axis for each seat's agent.
    _, _, masses, _, _ = alpharank.compute(list(payoffs), use_inf_alpha=True)
    masses = masses.reshape(payoffs.shape[1:])
    by_seat = [np.moveaxis(masses, seat, 0).reshape(len(agents), -1) for seat in range(masses.ndim)]
    shares = np.mean(by_seat, axis=0).sum(axis=1)
    for index in np.argsort(-shares):
        print(f"{agents[index]}: {shares[index]:.3f} of the seats in the stationary distribution")


if __name__ == "__main__":
    main(*sys.argv[1:])
