"""MaskablePPO learns the same weights from `SubprocVecEnv` as from games in this process."""

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecEnv

ENV_ID = "runnerup:runnerup/why_first-v0"  # With the prefix, each process imports runnerup itself.
OPTIONS = {"illegal": "raise"}


def weights_learnt_from(vec: VecEnv) -> np.ndarray:
    model = MaskablePPO("MlpPolicy", vec, n_steps=64, seed=0, device="cpu")
    first_weights = model.policy.parameters_to_vector()
    weights = model.learn(256).policy.parameters_to_vector()
    vec.close()
    assert not np.array_equal(weights, first_weights), "nothing was learnt"
    return weights


def main() -> None:
    here = make_vec_env(ENV_ID, 2, env_kwargs=OPTIONS)
    spawned = make_vec_env(
        ENV_ID,
        2,
        env_kwargs=OPTIONS,
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": "spawn"},
    )
    np.testing.assert_equal(weights_learnt_from(spawned), weights_learnt_from(here))


if __name__ == "__main__":
    main()
