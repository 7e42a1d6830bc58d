"""Gymnasium's `AsyncVectorEnv` plays the same games in spawned processes as in this one."""

import gymnasium
import numpy as np


def main() -> None:
    import runnerup  # Only here, since a spawned process repeats the imports above.

    for name in runnerup.games():
        env_id, spawn = f"runnerup/{name}-v0", {"context": "spawn"}
        here = gymnasium.make_vec(env_id, 2, "sync", illegal="raise")
        spawned = gymnasium.make_vec(env_id, 2, "async", spawn, illegal="raise")
        observations, info = here.reset(seed=0)
        np.testing.assert_equal(spawned.reset(seed=0), (observations, info))
        games_ended = 0
        while games_ended < 4:
            actions = info["action_mask"].argmax(axis=1)
            _, _, ended, _, info = outcome = here.step(actions)
            np.testing.assert_equal(spawned.step(actions), outcome)
            games_ended += ended.sum()
        spawned.close()


if __name__ == "__main__":
    main()
