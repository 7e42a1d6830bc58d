"""What self-play bids in Pod Racing, at each worth of a garnet.

python scripts/pod_racing_bids.py [GARNET_VALUE ...]
"""

import sys
import tempfile

import numpy as np

import runnerup
from runnerup.train import train_agent

STEPS = 2_000_000
GARNETS = 10


def bids_at(garnet_value: float) -> str:
    """Every game starts alike, so one game shows the policy's bids."""
    game = runnerup.make_game("pod_racing", garnet_value=garnet_value)
    with tempfile.TemporaryDirectory() as run:
        train_agent(
            game.id, run, options=game.options, opponents="self", steps=STEPS, evaluations=0
        )
        agent = runnerup.make_agent(run, game, greedy=False)
    assert hasattr(agent, "probabilities")
    batch = game.new_batch(1, seed=0)
    first = agent.probabilities(batch.view(0))[0, : GARNETS + 1]
    batch.step(np.full((1, game.num_players), first.argmax()))
    second = agent.probabilities(batch.view(0))[0].argmax()
    cells = f"{first.argmax()} and {second}", f"{first @ np.arange(GARNETS + 1):.1f}"
    return f"| {garnet_value} | {' | '.join(cells)} | {first[-1]:.2f} |"


if __name__ == "__main__":
    print("| `garnet_value` | greedy bids | mean first bid | chance of 10 |")
    for value in sys.argv[1:]:
        print(bids_at(float(value)), flush=True)
