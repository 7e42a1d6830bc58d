"""Train a stock MaskablePPO on Why First? by self-play, and benchmark it.

python examples/stock_sb3.py [STEPS]
"""

import sys

from sb3_contrib import MaskablePPO

import runnerup


class ModelAgent:
    def __init__(self, model: MaskablePPO) -> None:
        self.model = model

    def act(self, view: runnerup.View):
        return self.model.predict(view.observations, action_masks=view.masks, deterministic=True)[0]


def main(steps: int = 1_000_000) -> None:
    vec = runnerup.train.make_vec_env("why_first", n_envs=512, seed=0, skip_forced=True)
    model = MaskablePPO(
        "MlpPolicy",
        vec,
        n_steps=40,
        batch_size=2048,
        n_epochs=2,
        learning_rate=2e-3,
        ent_coef=0.01,
        gae_lambda=0.8,
        gamma=1.0,
        seed=0,
    )
    model.learn(steps, callback=runnerup.train.SelfPlayCallback(["self", "past"]))

    results = runnerup.benchmarks.run_benchmark(vec.game, [ModelAgent(model), "random"])
    print("win share against random:", results.agents[0].win_share)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
