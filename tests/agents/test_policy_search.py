"""The agent `search@…`. The contract tests show that it can't peek."""

import dataclasses
import shutil
import types

import numpy as np
import pytest

import runnerup
from runnerup.agents import AgentError, PolicySearch, SearchAgent, nash_conv
from runnerup.agents.games.why_first.retracing import retrace
from runnerup.agents.naming.catalogue import path_as_name, resolve
from runnerup.agents.naming.labels import split_label
from runnerup.agents.policies.agent import NetworkAgent, Objective
from runnerup.agents.policies.layers import Layer
from runnerup.agents.policies.mixture import mixture_of
from runnerup.agents.policies.weights_file import save_weights
from runnerup.agents.search.beliefs import likely_tables
from runnerup.agents.search.rollouts import Rollouts
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import combine_results, run_benchmark
from runnerup.benchmarks.report.labels import short_names
from runnerup.envs.core import raw
from runnerup.envs.core.batch import Batch
from runnerup.envs.kernels.tables import rows_of
from tests.agents.small_policies import members

GAME = runnerup.make_game("why_first")
TINY = runnerup.make_game("why_first", preset="tiny2")


def after(steps, game=GAME, rows=3, seat=1):
    batch = game.new_batch(rows, seed=0)
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch.view(seat)


def with_a_critic_that_says(value, **objective):
    policy = runnerup.make_agent("selfplay", GAME).network
    inputs = len(policy.critic[0].weights)
    critic = [Layer(np.zeros((inputs, 1), np.float32), np.full(1, value, np.float32))]
    changed = dataclasses.replace(policy, critic=critic, objective=Objective(**objective))
    return NetworkAgent(changed, greedy=False)


def softened(agent):
    """So that all its actions are candidates."""
    *hidden, last = agent.network.layers
    layers = [*hidden, Layer(last.weights / 3, last.biases / 3)]
    return NetworkAgent(dataclasses.replace(agent.network, layers=layers), agent.greedy)


@pytest.mark.parametrize("rival", ["heuristic", "random", None])
def test_its_values_are_what_each_action_earns_against_its_model_of_the_rivals(rival):
    policy, view = softened(members()[0]), after(0, TINY, rows=1)
    model = runnerup.make_agent(rival, TINY, seed=0) if rival else None
    search = PolicySearch(TINY, policy, rivals=model, rollouts=30_000)
    (values,) = search.analyse(view).action_values
    tried = np.flatnonzero(np.isfinite(values))
    assert tried.size >= 3
    for action in tried:
        batch = view.resample(4000, seed=0)
        own = np.full(4000, action)
        while not batch.done.all():
            batch.step(np.stack([(model or policy).act(batch.view(0)), own], axis=1))
            own = policy.act(batch.view(1))
        assert values[action] == pytest.approx(batch.final.returns[:, 1].mean(), abs=0.04)


@pytest.mark.parametrize(
    ("steps", "settings", "objective", "expected"),
    [
        (16, {}, {}, 7),
        (16, {}, {"reward_scale": 2}, 3.5),
        (16, {"horizon": 5}, {}, None),
        (16, {}, {"gamma": 0.9}, None),
        (21, {}, {}, None),
        (22, {"period": 1}, {}, 7),
        (23, {"period": 1}, {}, None),  # The last round is forced.
    ],
)
def test_the_critic_judges_the_first_choice_past_the_horizon(steps, settings, objective, expected):
    search = PolicySearch(GAME, with_a_critic_that_says(7, **objective), rollouts=48, **settings)
    values = search.analyse(after(steps)).action_values
    found = values[np.isfinite(values)]
    assert found.size
    assert (found == expected).all() if expected else (abs(found) < 2).all()


def test_the_improved_distribution_is_a_step_of_mirror_descent():
    policy, view = runnerup.make_agent("selfplay", GAME, greedy=False), after(6, rows=1)
    search = PolicySearch(GAME, policy, rollouts=64, candidates=3, temperature=0.1)
    (prior,), (values,), (improved,) = dataclasses.astuple(search.analyse(view))
    assert prior == pytest.approx(policy.probabilities(view)[0])
    tried = np.isfinite(values)
    assert {*np.flatnonzero(tried)} == {*np.argsort(-prior)[:3]}
    completed = np.where(tried, values, np.average(values[tried], weights=prior[tried]))
    odds = prior * np.exp(completed / 0.1)
    assert improved == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize("greedy", [False, True])
def test_it_plays_the_improved_distribution_as_its_policy_plays_its_own(greedy):
    policy, view = softened(members(greedy=greedy)[0]), after(1, TINY, rows=2000)
    improved = PolicySearch(TINY, policy, rollouts=8, temperature=1).analyse(view).improved
    actions = PolicySearch(TINY, policy, rollouts=8, temperature=1).act(view)
    expected = improved.max(axis=1) if greedy else (improved**2).sum(axis=1)
    assert improved[np.arange(2000), actions].mean() == pytest.approx(expected.mean(), abs=0.015)
    assert (actions == improved.argmax(axis=1)).all() == greedy


def test_each_search_has_luck_of_its_own_which_its_seed_repeats():
    class Restless:
        def reseed(self, seed):
            self.rng = np.random.default_rng(seed)

        def act(self, view):
            return (self.rng.random(view.masks.shape) * view.masks).argmax(axis=1)

    search = PolicySearch(TINY, softened(members()[0]), rivals=Restless(), rollouts=96)
    view = TINY.batch_from([TINY.new_state(0)] * 2).view(0)
    first, second = (np.nan_to_num(search.analyse(view).action_values) for _ in range(2))
    assert len({row.tobytes() for row in [*first, *second]}) == 4
    search.reseed(0)
    assert (np.nan_to_num(search.analyse(view).action_values) == first).all()


def test_halving_keeps_within_the_budget_and_gives_the_best_most_of_it(monkeypatch):
    rounds = []

    def rigged(_, rows, candidates, deals, seed):
        """The sixth likeliest is best, and each round has better luck for all."""
        rounds.append((np.flatnonzero(candidates[0] >= 0).tolist(), deals))
        returns = np.where(candidates >= 0, len(rounds) - abs(np.arange(8) - 4.9), np.nan)
        return returns[:, None].repeat(deals, axis=1)

    monkeypatch.setattr(Rollouts, "returns", rigged)
    policy = softened(runnerup.make_agent("selfplay", GAME))
    found = PolicySearch(GAME, policy, rollouts=240).analyse(after(0, rows=1))
    assert rounds == [([*range(8)], 10), ([3, 4, 5, 6], 20), ([4, 5], 40)]
    values = found.action_values[0, np.argsort(-found.prior[0], kind="stable")[:8]]
    assert values == pytest.approx((10 + 40 + 120) / 70 - abs(np.arange(8) - 4.9))


def test_a_mixture_searches_as_the_member_that_it_drew():
    agents, view = [softened(each) for each in members(greedy=True)[:2]], after(0, TINY, rows=12)
    mixture = NetworkAgent(mixture_of([each.network for each in agents], [1, 1]), greedy=True)
    model = runnerup.make_agent("heuristic", TINY)
    mixed, *pure = (
        PolicySearch(TINY, each, rivals=model, rollouts=96).analyse(view)
        for each in [mixture, *agents]
    )
    is_first = (mixed.prior == pure[0].prior).all(axis=1, keepdims=True)
    assert 0 < is_first.sum() < 12
    expected = np.where(is_first, pure[0].action_values, pure[1].action_values)
    assert np.array_equal(mixed.action_values, expected, equal_nan=True)
    assert PolicySearch(TINY, mixture, rollouts=8).act(view).shape == (12,)


def test_the_solver_refuses_it():
    with pytest.raises(AgentError, match="samples its rollouts"):
        nash_conv(TINY, PolicySearch(TINY, members()[0]))


def test_results_against_a_policy_and_against_its_search_are_not_combined(tmp_path):
    save_weights(weights := tmp_path / "weights.npz", members()[0], TINY, "")
    for prefix in ("", "search-8@"):
        out = tmp_path / f"{prefix}out"
        run_benchmark(
            TINY, ["random"], against=[f"R={prefix}{weights}"], deals=2, out=out, report=False
        )
    with pytest.raises(ValueError, match="their R are different agents"):
        combine_results([*tmp_path.glob("*out")])


def test_plain_search_gives_its_values_too():
    view, model = after(1, TINY, rows=20), runnerup.make_agent("heuristic", TINY)
    policy = softened(members()[0])  # It has no choice left after this one.
    theirs = (
        PolicySearch(TINY, policy, rivals=model, rollouts=12_000, draws=1)
        .analyse(view)
        .action_values
    )
    found = SearchAgent(TINY, rollouts=4000).analyse(view)
    assert (found.prior == model.probabilities(view)).all()
    assert (found.improved.argmax(axis=1) == SearchAgent(TINY, rollouts=4000).act(view)).all()
    both = np.isfinite(theirs + found.action_values)
    assert both.sum() >= 40
    solo = runnerup.make_game("second_chance", num_players=1)
    assert np.isnan(
        SearchAgent(solo, rollouts=4).analyse(after(2, solo, seat=0)).action_values
    ).all()
    assert found.action_values[both] == pytest.approx(theirs[both], abs=0.1)


def test_its_name_takes_a_budget_and_any_trained_policy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_weights(tmp_path / "lr=0.1", members()[0], TINY, "", held_out=["population@early"])
    results = run_benchmark(TINY, ["Search-8@lr=0.1", "random"], deals=4, out="out", report=False)
    assert results.agents[0].name == "search-8@lr=0.1"
    assert results.digests == {"search-8@lr=0.1": resolve("lr=0.1").digest}
    assert "population@early" in results.cautions[0]
    assert runnerup.make_agent("search-8@lr=0.1", TINY).settings.rollouts == 8
    assert split_label("a=b=search@ppo") == ("a=b", "search@ppo")
    assert short_names(["search@runs/of/wednesday/a", "runs/of/wednesday/a"]) == {
        "search@runs/of/wednesday/a": "search@a",
        "runs/of/wednesday/a": "a",
    }
    shutil.copy(SHIPPED / "why_first-4p.npz", "search@ppo")
    assert resolve(path_as_name("search@ppo")).file
    with pytest.raises(ValueError, match="ambiguous"):
        resolve("search@ppo")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("search@heuristic", "needs a trained policy, and heuristic is none"),
        ("search@" * 5000 + "ppo", "needs a trained policy"),
        ("search@selfplai", "did you mean 'selfplay'"),
        ("search@", "an agent's name"),
        ("search-0@ppo", "rollouts must be an integer from 1 to"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        runnerup.make_agent(name, GAME)


def test_bad_arguments_are_refused():
    policy = runnerup.make_agent("ppo", GAME)
    with pytest.raises(ValueError, match="did you mean 'rollouts'"):
        PolicySearch(GAME, policy, rolouts=5)
    with pytest.raises(ValueError, match="rivals must be an agent"):
        PolicySearch(GAME, policy, rivals="heuristic")


@pytest.mark.parametrize("players", [2, 4])
def test_a_retraced_stage_plays_on_to_the_same_position(players):
    game, states = runnerup.make_game("why_first", num_players=players), []
    for steps in range(6, 11):
        batch = game.new_batch(1, seed=steps)
        for _ in range(steps - 1):
            batch.step(batch.random_actions())
        states.append(batch.state(0))
    real = game.batch_from(states)
    start, steps = retrace(game, raw.tables(real))
    assert (steps[..., 0] >= 0).sum(axis=0).tolist() == [0, 1, 2, 3, 4]
    again = Batch(game, start, False)
    for actions in steps:
        again.step(np.where(actions < 0, game.wait_action, actions), actions[:, 0] >= 0)
    assert np.array_equal(again.observations[1:], real.observations[1:])


def test_it_searches_a_loaded_position_as_it_does_the_game_that_led_there():
    state = GAME.new_state(0)
    for _ in range(7):
        state.step({seat: state.legal_actions(seat)[0] for seat in state.to_act})
    loaded = GAME.state_from(state.position(), state.seed)
    played, again = (
        runnerup.make_agent("search-24@selfplay", GAME, seed=0).analyse(each.view(0))
        for each in (state, loaded)
    )
    assert not np.isnan(played.action_values).all()
    np.testing.assert_array_equal(again.action_values, played.action_values)
    forgetful = GAME.state_from(state.position() | {"played": []})
    assert len(retrace(GAME, raw.tables(forgetful.view(0)))[1]) == 0


def test_determinizations_favour_the_hands_that_explain_a_rivals_move():
    """A rival who always plays its lowest card, and has played a 2, has no -1 left."""
    game = runnerup.make_game("why_first", preset="tiny2")
    lowest = types.SimpleNamespace(act=lambda view: view.masks.argmax(axis=1))
    batch = game.new_batch(64, seed=0)
    batch.step(np.stack([lowest.act(batch.view(seat)) for seat in range(2)], axis=1))
    tables = raw.tables(batch)
    tables = rows_of(tables, np.flatnonzero(tables["played"][:, 0, 1] == 2))

    def share_with_a_low_card(draws):
        hands = likely_tables(game, tables, 0, 32, 0, lowest, draws)["hands"][:, 1, 1:3]
        return (hands == 0).any(axis=1).mean()

    assert share_with_a_low_card(1) > 0.5
    assert share_with_a_low_card(16) < 0.1
