import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup.agents import nash_conv
from runnerup.train import League, collect, train_agent
from tests.train.runs import trainer_for, weights

RECURRENT = {"learner": "recurrent_ppo", "games_per_rollout": 6, "evaluations": 0}


def with_strong_weights(game, **settings):
    learner = trainer_for(game, **RECURRENT | settings).learner
    learner.network.body.actor[-1].weight.data *= 200
    return learner


@pytest.mark.parametrize(
    ("name", "options", "policy"),
    [
        ("why_first", {}, "flat"),
        ("why_first", {}, "figures"),
        ("pod_racing", {}, "plays"),
        ("first_to_reverse", {"reroll": True}, "flat"),
    ],
)
def test_the_agent_remembers_in_play_just_what_the_learner_does_in_training(name, options, policy):
    game = runnerup.make_game(name, **options)
    learner = with_strong_weights(game, policy=policy)
    rollout = learner.play(League(game))
    batch = game.new_batch(6, learner.progress.seed, auto_reset=False)
    agents = [learner.agent() for _ in range(game.num_players)]
    games, seats = divmod(rollout.trajectories, game.num_players)
    for step in range(rollout.times.max() + 1):
        actions = batch.masks.argmax(axis=2)
        for seat, agent in enumerate(agents):
            at, view = (rollout.times == step) & (seats == seat), batch.view(seat)
            actions[games[at], seat] = rollout.actions[at]
            agent.act(view)  # Asking again about a step must change nothing.
            chances = agent.probabilities(view)[games[at], rollout.actions[at]]
            np.testing.assert_allclose(np.log(chances), rollout.extras["log_probs"][at], atol=1e-3)
            values = agent.values(view)[games[at]]
            np.testing.assert_allclose(values, rollout.extras["values"][at], atol=1e-3)
        batch.step(actions, ~batch.done)


def test_as_an_opponent_it_has_a_memory_for_each_seat_even_if_it_is_given_as_an_object():
    learner = with_strong_weights(runnerup.make_game("why_first"))

    def seen(opponents):
        env = gymnasium.make("runnerup/why_first-v0", opponents=opponents, seat=0)
        info = env.reset(seed=0)[1]
        for _ in range(12):
            observation, *_, info = env.step(info["action_mask"].argmax())
        return observation.tolist()

    agent = runnerup.make_agent(lambda _: learner.agent(), learner.game, greedy=True)
    assert seen(agent) == seen(lambda _: agent.twin())


def test_the_update_sees_the_policy_that_played():
    game = runnerup.make_game("pod_racing")
    learner = with_strong_weights(game, centralised_critic=True, learning_rate=0, batch_size=10**6)
    rollout = learner.play(League(game, ["self", "random"]))
    # With every ratio at 1, the loss is the mean of the normalised advantages.
    assert learner.update(rollout)["policy_gradient_loss"] == pytest.approx(0, abs=1e-4)
    rollout.extras["log_probs"][:] = np.roll(rollout.extras["log_probs"], 1)
    assert abs(learner.update(rollout)["policy_gradient_loss"]) > 0.01


def test_its_memory_matters_and_ends_with_the_game():
    game = runnerup.make_game("why_first", stages=1)
    learner = with_strong_weights(game, policy="flat")
    agent, batch = learner.agent(), game.new_batch(5, seed=0)
    for step in range(7):
        view = batch.view(0)
        is_as_if_new = np.allclose(agent.probabilities(view), learner.agent().probabilities(view))
        assert is_as_if_new == (step in (0, 4, 5))  # The last card of a game is forced.
        batch.step(batch.random_actions())


def test_it_plays_without_torch_and_starts_another_run(tmp_path):
    run = train_agent("why_first", tmp_path / "run", steps=1, **RECURRENT)
    program = (
        "import sys; sys.modules['torch'] = None; import runnerup\n"
        "runnerup.benchmarks.run_benchmark(runnerup.make_game('why_first'), sys.argv[1:], deals=2)"
    )
    subprocess.run([sys.executable, "-c", program, run], check=True)
    again = train_agent(
        "why_first", tmp_path / "2", steps=1, init=run, learning_rate=0, **RECURRENT
    )
    assert weights(again) == weights(run)
    with pytest.raises(ValueError, match="needs --learner recurrent_ppo"):
        train_agent("why_first", tmp_path / "3", init=run)
    with pytest.raises(ValueError, match="set memory_size=0"):
        train_agent("why_first", tmp_path / "4", init="ppo", **RECURRENT)


def test_a_centralised_critic_stays_behind():
    game = runnerup.make_game("why_first")
    agent = trainer_for(game, centralised_critic=True, **RECURRENT).agent()
    assert not [name for name in agent.network.arrays() if "critic" in name]
    with pytest.raises(ValueError, match="has no critic"):
        agent.values(game.new_state(0).view(0))


def test_the_solver_refuses_it():
    game = runnerup.make_game("why_first", preset="tiny2")
    trainer = trainer_for(game, **RECURRENT)
    assert not trainer.settings.nash_conv
    with pytest.raises(ValueError, match="is recurrent, so it has memory"):
        nash_conv(game, trainer.agent())
    assert len(collect(League(game, trainer.agent()), lambda d: d.masks.argmax(axis=1), 4, 0))
