import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

import runnerup


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("wrap", [lambda vec: vec, VecNormalize], ids=["bare", "normalised"])
def test_a_stock_maskable_ppo_trains_and_evaluates(wrap):
    vec = wrap(runnerup.train.make_vec_env("why_first", n_envs=8, opponents="random", seed=0))
    model = MaskablePPO("MlpPolicy", vec, n_steps=32, n_epochs=1, seed=0).learn(256)
    assert [episode["l"] for episode in model.ep_info_buffer] == [25] * 8
    _, lengths = evaluate_policy(model, vec, n_eval_episodes=8, return_episode_rewards=True)
    assert lengths == [25] * 8


def test_observations_are_never_refilled():
    vec = runnerup.train.make_vec_env("why_first", n_envs=2, seed=0)
    observations = vec.reset()
    kept = observations.copy()
    masks = [row_mask() for row_mask in vec.get_attr("action_masks")]
    assert not np.array_equal(vec.step(np.argmax(masks, axis=1))[0], kept)
    assert np.array_equal(observations, kept)


def test_a_seed_restarts_it_and_a_plain_reset_goes_on():
    vec = runnerup.train.make_vec_env("why_first", n_envs=2, seed=0)
    first, second = vec.reset(), vec.reset()
    vec.seed(0)
    assert np.array_equal(vec.reset(), first)
    assert not np.array_equal(second, first)


def test_an_illegal_action_raises():
    vec = runnerup.train.make_vec_env("why_first", n_envs=2, seed=0)
    vec.reset()
    with pytest.raises(ValueError, match="illegal"):
        vec.step(np.full(2, vec.game.wait_action))


def test_infos_and_reset_infos_have_the_seat_and_the_mask():
    vec = runnerup.train.make_vec_env("why_first", n_envs=6, seed=0, stages=1)

    def shown(observations):
        return vec.game.observation_layout["seat"].read(observations).argmax(axis=1).tolist()

    for _ in range(2):
        seats = shown(vec.reset())
        assert [info["seat"] for info in vec.reset_infos] == seats
        for _ in range(5):
            observations, _, _, infos = vec.step(vec.action_masks().argmax(axis=1))
            assert [info["seat"] for info in infos] == seats
        assert [info["seat"] for info in vec.reset_infos] == shown(observations) != seats
        assert np.array_equal([info["action_mask"] for info in vec.reset_infos], vec.action_masks())


def test_a_policy_over_features_obeys_masks_and_is_saved_alone(tmp_path):
    from runnerup.train.placement_policy import PlacementPolicy

    vec = runnerup.train.make_vec_env("second_chance", n_envs=4, seed=0)
    keywords = {"game_name": "second_chance", "game_options": {}, "net_arch": [8]}
    policy = MaskablePPO(PlacementPolicy, vec, policy_kwargs=keywords, seed=0).policy
    observations, masks = vec.reset(), vec.action_masks()
    policy.save(tmp_path / "policy.pt")
    loaded = PlacementPolicy.load(tmp_path / "policy.pt")
    for _ in range(14):  # More than the features list.
        chosen, _ = policy.predict(observations, action_masks=masks, deterministic=True)
        again, _ = loaded.predict(observations, action_masks=masks, deterministic=True)
        assert masks[range(4), chosen].all()
        assert again.tolist() == chosen.tolist()
        masks[range(4), chosen] = masks.sum(axis=1) == 1
