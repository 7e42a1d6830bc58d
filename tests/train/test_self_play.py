"""Swapping the vector environment's opponents, and the callback that does so."""

import collections

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import runnerup
from runnerup.train import SelfPlayCallback, make_vec_env


class Lowest:
    def __init__(self, game):
        pass

    def act(self, view):
        return view.masks.argmax(axis=1)


def always_lowest(record, seat):
    steps = [(record.state(step), moves) for step, moves in enumerate(record.moves)]
    return all(
        at.action_name(seat, at.legal_actions(seat)[0]) == moves[seat] for at, moves in steps
    )


def play_on(vec, steps):
    for _ in range(steps):
        vec.step(vec.action_masks().argmax(axis=1))


@pytest.mark.parametrize("indices", [None, [0, 2], 1])
def test_opponents_are_swapped_from_each_rows_next_game(indices, tmp_path):
    vec = make_vec_env("why_first", 3, seed=0, stages=2, record=tmp_path)
    vec.reset()
    play_on(vec, 3)
    vec.set_attr("opponents", Lowest, indices)
    rows = range(3) if indices is None else np.atleast_1d(indices)
    assert vec.get_attr("opponents") == [Lowest if row in rows else "random" for row in range(3)]

    seen = set()
    for swapped in ([], rows, rows):
        seeds = vec._learner.batch.seeds
        play_on(vec, 7 if not seen else 10)
        for row, seed in enumerate(seeds):
            record = runnerup.load_record(tmp_path / f"why_first-{seed}.json")
            rivals = [seat for seat, name in enumerate(record.players) if name != "learner"]
            assert {record.players[seat] for seat in rivals} == {
                "Lowest" if row in swapped else "random"
            }
            assert {always_lowest(record, seat) for seat in rivals} == {row in swapped}
            seen.add(seed)
    assert len(seen) == 9


def test_swapped_opponents_are_seeded_and_old_ones_are_let_go():
    def observations():
        vec = make_vec_env("first_to_reverse", 4, seed=0, reroll=True)
        vec.reset()
        for _ in range(30):
            vec.set_attr("opponents", "random")
            play_on(vec, 4)
        assert len(vec._learner._line_ups) <= 5
        return vec._learner.observations()

    assert np.array_equal(observations(), observations())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("opponents", "nobody"), "unknown agent 'nobody'"),
        (("opponents", ["random"]), "must have 3 entries"),
        (("opponents", "ppo", [5]), "an index must be"),
        (("seat", 1), "seat can't be changed"),
        (("stages", 1), "stages can't be changed"),
    ],
)
def test_what_would_be_ignored_is_refused(arguments, message):
    vec = make_vec_env("why_first", 2)
    with pytest.raises(ValueError, match=message):
        vec.set_attr(*arguments)
    assert vec.get_attr("opponents") == ["random"] * 2


def small_model(vec):
    return MaskablePPO("MlpPolicy", vec, n_steps=10, batch_size=80, learning_rate=0.01, seed=0)


def test_the_callback_seats_the_model_its_past_and_other_agents(tmp_path):
    model = small_model(make_vec_env("why_first", 8, seed=0, stages=1, record=tmp_path))
    callback = SelfPlayCallback(["self", "past", Lowest], snapshots=2, snapshot_every=2)
    model.learn(480, callback=callback)
    met = collections.Counter(
        name for file in tmp_path.iterdir() for name in set(runnerup.load_record(file).players)
    )
    assert met["random"] == 8  # The games that had begun already.
    assert met.keys() >= {"self", "Lowest", "past@0", "past@160", "past@320"}
    itself, lowest, *past = callback.league.members
    assert (itself.strength, len(past)) == (0.5, 2)
    assert lowest.strength != 0.5


def test_self_follows_the_model_and_a_snapshot_does_not_with_normalised_observations():
    vec = VecNormalize(make_vec_env("why_first", 8, seed=0, stages=1))
    model, callback = small_model(vec), SelfPlayCallback(snapshot_every=1)
    game = vec.unwrapped.game
    view = game.new_batch(20, seed=0).view(0)

    def models_chances():
        with torch.no_grad():
            seen = torch.tensor(vec.normalize_obs(view.observations))
            return model.policy.get_distribution(seen, view.masks).distribution.probs.numpy()

    model.learn(80, callback=callback)
    earlier = models_chances()
    model.learn(80, callback=callback, reset_num_timesteps=False)
    seated = {maker.label: maker(game) for maker in vec.get_attr("opponents")}
    assert not np.allclose(earlier, models_chances(), atol=1e-3)
    np.testing.assert_allclose(seated["past@80"].probabilities(view), earlier, atol=1e-5)
    np.testing.assert_allclose(seated["self"].probabilities(view), models_chances(), atol=1e-5)


def test_a_model_that_sees_something_else_cannot_be_an_opponent():
    model = small_model(VecFrameStack(make_vec_env("why_first", 8), 2))
    with pytest.raises(ValueError, match="a wrapper changes the observations"):
        model.learn(1, callback=SelfPlayCallback())
