from collections import Counter

import numpy as np
import pytest
import torch

import runnerup
from runnerup.benchmarks import run_benchmark
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.play.collector import Collector
from runnerup.train.play.league import seated_members
from tests.train import runs


def trained(game, **settings):
    return runs.trained(game, **{"greedy": True} | settings)


def test_a_short_run_learns_to_beat_chance():
    """In one stage the three who don't score mostly share the win, so 1/3 is about the most."""
    game = runnerup.make_game("why_first", stages=1)
    results = run_benchmark(game, [trained(game, steps=100_000).agent()], deals=1000)
    assert results.agents[0].win_share.low > 0.29


def learns_to_finish_first(monkeypatch):
    """The mover is 3 from home and the next seat only 1, so it needs a 3 now."""
    game = runnerup.make_game("first_to_reverse", reroll=True)
    start = game.new_state(0).position() | {"returning": True}
    toys = [
        start | {"spaces": np.roll([3, 1, 2, 4], seat).tolist(), "to_move": seat, "roll": roll}
        for seat in range(4)
        for roll in (2, 3)
    ]

    def toy_batch(size, seed, auto_reset=True):
        return game.batch_from(game.state_from(toys[n % 8], seed + n) for n in range(size))

    monkeypatch.setattr(game, "new_batch", toy_batch)
    trainer = trained(
        game, opponents="self", steps=40_000, games_per_rollout=256, batch_size=256, n_epochs=4
    )
    states = [game.state_from(toy, 0) for toy in toys]
    moves = [trainer.agent().act(state.view(state.to_act[0]))[0] for state in states]
    return [states[0].action_name(0, move) for move in moves] == ["reroll", "move"] * 4


def test_self_play_learns_the_right_move_for_every_seat(monkeypatch):
    assert learns_to_finish_first(monkeypatch)


def test_that_fails_if_rewards_go_to_the_wrong_seat(monkeypatch):
    def misdirected(*arguments):
        return np.roll(step(*arguments).reshape(-1, 4), -1, axis=1).ravel()

    step = Collector.step
    monkeypatch.setattr(Collector, "step", misdirected)
    assert not learns_to_finish_first(monkeypatch)


def first_buffer(game, **settings):
    """All runs of one seed play the same first rollout, whatever they make of its rewards."""
    trainer = trained(game, steps=1, opponents="self", games_per_rollout=3, **settings)
    return trainer.learner.model.rollout_buffer


def test_gamma_and_lambda_reach_the_advantages():
    buffer = first_buffer(runnerup.make_game("why_first", stages=1), gamma=0.5, gae_lambda=1)
    starts = np.flatnonzero(buffer.episode_starts)
    lengths = np.diff([*starts, buffer.buffer_size])
    discounted = buffer.rewards[starts + lengths - 1] * 0.5 ** (lengths - 1)
    assert discounted.any()
    assert buffer.returns[starts] == pytest.approx(discounted, abs=1e-6)
    one_step = first_buffer(runnerup.make_game("why_first", stages=1), gamma=0.5, gae_lambda=0)
    assert one_step.returns[starts] == pytest.approx(0.5 * one_step.values[starts + 1], abs=1e-6)


def test_shaping_and_reward_scale_change_the_value_targets_and_not_the_logged_return():
    game = runnerup.make_game("second_chance")
    settings = {"steps": 1, "opponents": "self", "games_per_rollout": 3, "gae_lambda": 1}
    plain, changed = (
        trained(game, **settings | each) for each in ({}, {"shaping": 0.1, "reward_scale": 3})
    )
    buffer = plain.learner.model.rollout_buffer

    batch = game.new_batch(3, derive_seed(0, Purpose.ROLLOUT), auto_reset=False)
    moves = np.split(buffer.actions, np.flatnonzero(buffer.episode_starts)[1:])
    returns, leads = [], []
    for row in range(3):
        state, left = batch.state(row), [iter(each) for each in moves[4 * row :][:4]]
        while not state.done:
            legal = {seat: state.legal_actions(seat) for seat in state.to_act}
            state.step({s: next(left[s]) if each[1:] else each[0] for s, each in legal.items()})
        returns += state.returns
        leads += (state.scores - np.mean(state.scores)).tolist()

    targets = [
        each.learner.model.rollout_buffer.returns[buffer.episode_starts]
        for each in (plain, changed)
    ]
    assert any(leads)
    assert targets[0] == pytest.approx(returns, abs=1e-5)
    assert targets[1] == pytest.approx(3 * (returns + 0.1 * np.array(leads)), abs=1e-5)
    assert changed.history[0]["mean_return"] == pytest.approx(0.25)


def test_the_placement_policy_learns():
    """Its candidates are good already, so it is set beside itself, untrained."""
    game = runnerup.make_game("second_chance", num_players=1, sheets=1)
    settings = {"games_per_rollout": 64, "batch_size": 256, "reward_scale": 0.2, "greedy": False}
    untrained = trained(game, steps=1, **settings | {"learning_rate": 0})
    before, after = (
        run_benchmark(game, [each.agent()], deals=300).agents[0].return_interval
        for each in (untrained, trained(game, steps=20_000, **settings))
    )
    assert after.low > before.high + 2


@pytest.mark.parametrize("layer", [torch.nn.LayerNorm(8), torch.nn.Tanh()])
def test_an_export_never_drops_a_layer(layer):
    trainer = trained(
        runnerup.make_game("why_first"), steps=1, games_per_rollout=1, hidden_layers=8
    )
    trainer.learner.model.policy.scorer.insert(2, layer)
    with pytest.raises(ValueError, match=f"but has Linear, ReLU, {type(layer).__name__}, Linear"):
        trainer.agent()


@pytest.mark.parametrize("name", ["why_first", "pod_racing", "second_chance"])
def test_exported_weights_choose_as_the_model_does(name):
    game = runnerup.make_game(name)
    trainer = trained(game, steps=1, games_per_rollout=64, greedy=False)
    batch, model, agent = game.new_batch(100, seed=1), trainer.learner.model, trainer.agent()
    for _ in range(16):
        view = batch.view(2)
        with torch.no_grad():
            choice = model.policy.get_distribution(torch.tensor(view.observations), view.masks)
        chances = agent.probabilities(view)
        np.testing.assert_allclose(chances, choice.distribution.probs, atol=1e-5)
        chosen, _ = model.predict(view.observations, action_masks=view.masks, deterministic=True)
        np.testing.assert_allclose(chances[np.arange(100), chosen], chances.max(axis=1), atol=1e-6)
        batch.step(batch.random_actions())


def test_a_warm_start_imitates_the_teacher():
    game = runnerup.make_game("first_to_reverse", reroll=True)
    settings = {"teacher": "heuristic", "games_per_rollout": 256, "batch_size": 128}
    agent = trained(game, steps=60_000, teacher_steps=60_000, **settings).agent()
    batch = game.new_batch(4000, seed=0)
    for _ in range(20):
        batch.step(batch.random_actions())
    view = batch.view(1)
    agrees = agent.act(view) == runnerup.make_agent("heuristic", game).act(view)
    assert agrees[view.masks[:, 1]].mean() > 0.85


def test_a_teachers_move_that_the_features_do_not_list_teaches_nothing():
    game = runnerup.make_game("second_chance", num_players=1, sheets=1)
    trainer = trained(game, steps=1, teacher="random", teacher_steps=1, games_per_rollout=16)
    policy, buffer = trainer.learner.model.policy, trainer.learner.model.rollout_buffer
    seen, taught = torch.tensor(buffer.observations), torch.tensor(buffer.actions)
    chances = policy.get_distribution(seen, buffer.action_masks).distribution.probs
    is_unlisted = chances[range(len(taught)), taught] == 0
    _, log_probs, _ = policy.evaluate_actions(seen, taught, buffer.action_masks)
    assert log_probs.isneginf().tolist() == is_unlisted.tolist()
    share = trainer.history[0]["unlisted_teacher_moves"]
    assert 0.3 < share == pytest.approx(is_unlisted.float().mean().item())
    assert trainer.history[0]["imitation_loss"] < np.log(32) + 0.01


def test_the_league_meets_most_those_who_beat_the_learner():
    game = runnerup.make_game("why_first", stages=1)
    settings = {"opponents": "league", "snapshots": 2, "snapshot_every": 2}
    league = trained(game, steps=50_000, games_per_rollout=512, **settings).league
    assert [member.name.split("@")[0] for member in league.members] == [
        *("self", "heuristic", "random", "past", "past")
    ]
    strengths = {member.name: member.strength for member in league.members}
    assert strengths["random"] < strengths["self"] == 0.5

    league.members[1].record(its_wins=0.3, learners_wins=0)
    league.members[2].record(its_wins=0, learners_wins=0.9)
    games = Counter()
    for seed in range(50):
        drawn = seated_members(league, 512, np.random.default_rng(seed))[:, 0]
        games.update(league.members[number].name for number in drawn)
    assert games.total() == 50 * 512
    assert games["heuristic"] > games["self"] > games["random"] > 0


def test_no_minibatch_has_a_single_decision_whose_advantage_would_be_nan():
    game = runnerup.make_game("why_first", num_players=3, stages=1)
    for seed in range(4):
        trainer = trained(game, steps=1, games_per_rollout=3, batch_size=2, seed=seed)
        assert all(each.isfinite().all() for each in trainer.learner.model.policy.parameters())
