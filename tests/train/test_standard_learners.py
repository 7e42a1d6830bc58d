"""MMD, R-NaD, NFSP and PSRO: their updates by hand, and what every learner must offer."""

import dataclasses
import math

import numpy as np
import pytest
import torch
from torch import nn

import runnerup
from runnerup.train import League, collect, resume_training, train_agent
from runnerup.train.learners import nfsp, psro, rnad
from runnerup.train.learners.buffers import CircularBuffer, Reservoir
from runnerup.train.networks.network import UNLISTED, Network, over_legal
from runnerup.train.recipes import settings_for
from tests.support import EXAMPLES
from tests.train.runs import repeated, stopped, trained, trainer_for, weights

LEARNERS = {
    "mmd": {},
    "rnad": {"iterations": 3},
    "nfsp": {"anticipatory": 0.5, "replay_size": 70, "reservoir_size": 40},
    "psro": {"responses": 4, "payoff_deals": 4, "exploration": 0.5},
}
TINY2 = runnerup.make_game("why_first", preset="tiny2")
LN2, LN3 = math.log(2), math.log(3)


class Table(Network):
    """The logits and the value of the state whose number is the observation."""

    def __init__(self, logits, values):
        super().__init__(TINY2)
        self.logits = nn.Parameter(torch.tensor(logits, dtype=torch.float32))
        self.values = nn.Parameter(torch.tensor(values, dtype=torch.float32))

    def forward(self, observations, masks):
        return self.logits[observations[:, 0].long()], self.values[observations[:, 0].long()]

    start_from = _export = None


class Gradients:
    """Stands in for a `Descent`, and keeps the last gradient in the weights' `grad`."""

    def __init__(self, network):
        self.network = network

    def step(self, loss, learning_rate):
        self.network.zero_grad()
        loss.backward()


def learner_with(name, **settings):
    return trainer_for(TINY2, learner=name, batch_size=1000, **settings).learner


def rollout_of(states, trajectories, times, actions, rewards, seats=2, **extras):
    """With two actions in each state."""
    real = collect(League(TINY2), lambda asked: asked.masks.argmax(axis=1), 1, 0)
    return dataclasses.replace(
        real,
        observations=np.array(states, np.float32)[:, None],
        masks=np.ones((len(states), 2), np.bool_),
        trajectories=np.array(trajectories),
        episode_starts=np.diff(trajectories, prepend=-1) != 0,
        times=np.array(times),
        actions=np.array(actions),
        rewards=np.array(rewards, float),
        returns=np.zeros((max(trajectories) // seats + 1, seats)),
        extras={name: np.asarray(each) for name, each in extras.items()},
    )


def test_mmds_gradient_by_hand():
    learner = learner_with("mmd", n_epochs=1, ent_coef=0.3, kl_coef=2, clip_range=0.2, vf_coef=0.5)
    learner.network = table = Table([[LN3, 0], [LN3, 0]], [0.25, 0.25])
    learner.descent = Gradients(table)
    old = np.log(np.full((2, 2), 0.5, np.float32))
    # The advantages are 0.5 and -0.5, so 1 and -1. The policy has gone from 1/2 to 3/4.
    figures = learner.update(
        rollout_of(
            [0, 1], [0, 1], [0, 0], [0, 0], [1, 0], log_policy=old, values=np.float32([0.5] * 2)
        )
    )
    assert figures["policy_loss"].item() == pytest.approx(-(1.2 - 1.5) / 2)
    assert figures["kl"].item() == pytest.approx(0.75 * math.log(1.5) + 0.25 * math.log(0.5))
    # The KL divergence from a uniform policy and minus the entropy both have this slope.
    regularisers = (0.3 + 2) * 3 / 16 * LN3
    first_logits = [regularisers / 2, (regularisers + 3 / 16 / 0.5) / 2]  # The first is clipped.
    assert table.logits.grad[:, 0].tolist() == pytest.approx(first_logits)
    assert table.values.grad.tolist() == pytest.approx([0.5 * -0.75, 0.5 * 0.25])


def test_rnads_rivals_share_what_a_seat_pays_until_their_next_decision():
    # In game 0, seat 0 decides in steps 0 and 2, seat 1 in 0 and 1, and seat 2 in 3.
    rollout = rollout_of([0] * 6, [0, 0, 1, 1, 2, 4], [0, 2, 0, 1, 3, 0], [0] * 6, [0] * 6, seats=3)
    paid = np.array([1.0, 2, 4, 8, 16, 32])
    by_rivals = [4 + 8, 16, 1, 2 + 16, 0, 0]
    assert rnad.received(rollout, paid).tolist() == [each / 2 for each in by_rivals]


def test_rnads_gradient_by_hand():
    learner = learner_with("rnad", eta=0.2, vf_coef=1, gae_lambda=1, target_rate=0.5)
    learner.network = table = Table([[LN3, 0], [0, 0]], [0, 0])
    learner.target, learner.descent = Table([[0, 0]] * 2, [0, 0]), Gradients(table)
    kl = 0.75 * math.log(1.5) + 0.25 * math.log(0.5)
    extras = {"chances": [0.25, 0.5], "kl": [kl, 0], "values": [0.5, 0.25]}
    extras = {name: np.float32(each) for name, each in extras.items()}
    uniform = np.log(np.full((2, 2), 0.5, np.float32))
    learner.update(rollout_of([0, 1], [0, 1], [0, 0], [1, 0], [1, 0], log_anchor=uniform, **extras))

    # Seat 0 won with its rarer action. Seat 1 lost, and is paid for seat 0's distance.
    gap_of_q = [-0.2 * LN3 - (1 - 0.5) / 0.25, (0.2 * kl - 0.25) / 0.5]
    assert table.logits.grad[:, 0].tolist() == pytest.approx([-gap / 4 for gap in gap_of_q])
    assert table.values.grad.tolist() == pytest.approx([-(1 - 0.2 * kl), -0.2 * kl])
    assert learner.target.logits[0].tolist() == pytest.approx([LN3 / 2, 0])


def test_neurd_pushes_no_logit_further_out_and_none_that_cannot_be_played():
    logits = torch.tensor([[3, -3, 0, UNLISTED, 9]] * 2, requires_grad=True)
    policy = over_legal(logits, torch.tensor([[True] * 4 + [False]] * 2))
    q_values = torch.tensor([[1.0, -1, 0, 5, 5], [-1, 1, 0, 5, 5]])
    rnad.neurd_loss(policy, q_values, bound=2).backward()
    mean = (policy.probs[0] @ q_values[0]).item()
    forces = np.array([[0, 0, -mean], [mean - 1, 1 + mean, mean]])
    centred = np.pad(forces - forces.mean(axis=1, keepdims=True), [(0, 0), (0, 2)])
    np.testing.assert_allclose(logits.grad, -centred / 2, atol=1e-6)


def test_rnad_fades_to_its_target_network_as_the_next_anchor():
    trainer = trainer_for(TINY2, learner="rnad", iterations=4, games_per_rollout=8, steps=800)
    learner, view = trainer.learner, TINY2.new_batch(4, seed=0).view(0)
    seen = view.observations, view.masks
    first = learner.network.evaluate(*seen)[0].logits.detach()
    for _ in range(4):  # Of 32 steps each. The first iteration ends at step 107.
        torch.testing.assert_close(learner.anchor.evaluate(*seen)[0].logits, first)
        trainer.advance()
    then = learner.target.evaluate(*seen)[0].logits
    assert not torch.allclose(first, then, atol=1e-4)
    for steps, share in [(400, 0), (480, 0.72), (640, 1)]:  # In iterations: 3, 3.36 and 3.84.
        learner.progress = dataclasses.replace(learner.progress, steps=steps)
        torch.testing.assert_close(learner._log_anchor(*seen), first.lerp(then, share))


def test_nfsps_losses_by_hand(monkeypatch):
    learner = learner_with("nfsp", target_every=2, imitate_greedy=False)
    learner.response, learner.target = (
        Table([[2, 0], [0, 0]], [1, 3]),
        Table([[0, 0], [0, 4]], [9, 5]),
    )
    learner.average = Table([[LN3, 0], [0, 0]], [0, 0])
    learner.q_descent, learner.average_descent = map(Gradients, [learner.response, learner.average])
    monkeypatch.setattr(CircularBuffer, "sample", lambda buffer, _: np.arange(len(buffer)))
    responds = [False, False, True]
    rollout = rollout_of([0, 1, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [0.5, 1, 0], responds=responds)
    figures = learner.update(rollout)
    # Q is (2, 0) and (3, 3). The target network's best in state 1 is 5 + 2.
    errors = [2 - (0.5 + 7), 3 - 1, 0 - 0]
    assert figures["q_loss"].item() == pytest.approx(np.square(errors).mean())
    assert figures["imitation_loss"].item() == pytest.approx(2 * LN2)
    assert learner.target.values.tolist() == [9, 5]
    learner.progress = dataclasses.replace(learner.progress, rollouts=1)
    learner.update(rollout)
    assert learner.target.values.tolist() == [1, 3]


def test_nfsps_seats_keep_to_one_policy_for_a_game_and_respond_greedily():
    trainer = trainer_for(TINY2, learner="nfsp", anticipatory=0.3, epsilon=0, games_per_rollout=500)
    torch.manual_seed(0)
    rollout = trainer.learner.play(trainer.league)
    responds = rollout.extras["responds"]
    first, second = rollout.padded(responds).T
    assert (first == second).all()
    assert first.mean() == pytest.approx(0.3, abs=0.05)
    q_values = nfsp.q_values(trainer.learner.response, rollout.observations, rollout.masks)
    is_best = q_values.argmax(dim=1).numpy() == rollout.actions
    assert is_best[responds].all()
    assert is_best[~responds].mean() < 0.4


@pytest.mark.parametrize("imitate_greedy", [False, True])
def test_nfsps_reservoir_has_the_explored_moves_unless_it_imitates_the_greedy_ones(imitate_greedy):
    settings = {"anticipatory": 1, "epsilon": 1, "games_per_rollout": 100}
    trainer = trainer_for(TINY2, learner="nfsp", imitate_greedy=imitate_greedy, **settings)
    learner = trainer.learner
    rollout = learner.play(trainer.league)
    best = nfsp.q_values(learner.response, rollout.observations, rollout.masks).argmax(dim=1)
    assert (best.numpy() == rollout.actions).mean() < 0.5
    learner.update(rollout)
    (kept,) = learner.reservoir.take(np.arange(len(rollout)), "actions")
    assert kept.tolist() == (best if imitate_greedy else rollout.actions).tolist()


def test_a_circular_buffer_keeps_the_latest_rows_in_order():
    buffer = CircularBuffer(5)
    for first, last in [(0, 3), (3, 7), (7, 19)]:
        buffer.add(numbers=np.arange(first, last))
        oldest = last - len(buffer)
        assert buffer.take(oldest + np.arange(len(buffer)), "numbers")[0].tolist() == [
            *range(oldest, last)
        ]


def test_a_reservoir_keeps_each_row_with_the_same_chance():
    np.random.seed(0)  # noqa: NPY002
    kept = np.zeros(20)
    for _ in range(1000):
        reservoir = Reservoir(5)
        for part in np.split(np.arange(20), [3, 12]):
            reservoir.add(numbers=part)
        kept[reservoir.take(np.arange(5), "numbers")[0]] += 1
    np.testing.assert_allclose(kept / 1000, 0.25, atol=0.05)


def test_maximin_solves_rock_paper_scissors_in_which_rock_wins_double():
    payoffs = np.array([[0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]])
    assert psro.maximin(payoffs) == pytest.approx([1 / 4, 1 / 2, 1 / 4, 0])


def test_psros_payoffs_are_its_members_leads_and_its_agent_their_equilibrium():
    sizes = {"responses": 3, "payoff_deals": 2000, "games_per_rollout": 256, "steps": 30_000}
    learner = trained(TINY2, learner="psro", **sizes).learner
    assert learner.payoffs.shape == (4, 4)
    assert (learner.payoffs == -learner.payoffs.T).all()
    pair = [learner._agents[1], learner._agents[0]]
    result = runnerup.benchmarks.run_benchmark(TINY2, pair, deals=2000).agents[0]
    assert 0.1 < learner.payoffs[1, 0] == pytest.approx(2 * result.mean_return - 1, abs=0.05)
    assert (learner._shares @ learner.payoffs).min() == pytest.approx(0, abs=1e-9)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("learner", LEARNERS)
def test_it_resumes_exactly_and_its_command_repeats_it(learner, tmp_path):
    settings = {"options": {"stages": 1}, "learner": learner, **LEARNERS[learner], "steps": 1000}
    settings |= {"hidden_layers": [8], "games_per_rollout": 8, "batch_size": 32, "evaluations": 0}
    whole = train_agent("why_first", tmp_path / "whole", **settings)
    broken = stopped("why_first", tmp_path / "broken", 600, **settings)
    assert weights(resume_training(broken)) == weights(whole)
    assert weights(repeated(whole, tmp_path / "again")) == weights(whole)
    first, second = (np.load(each / "checkpoint.npz") for each in (whole, broken))
    assert all(np.array_equal(first[name], second[name]) for name in first if name != "header")


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("name", "options", "policy"),
    [
        ("why_first", {"num_players": 3, "stages": 1}, "own_network:Network"),
        ("pod_racing", {"track": "." * 12}, "entities"),
        ("second_chance", {"num_players": 1, "sheets": 1}, "placements"),
        ("first_to_reverse", {"reroll": True, "turnarounds": [4, 5, 6, 7]}, "flat"),
    ],
)
def test_it_runs_on_every_game_and_network(learner, name, options, policy, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    game, sizes = runnerup.make_game(name, **options), {"games_per_rollout": 4, "batch_size": 16}
    trainer = trainer_for(
        game, learner=learner, policy=policy, steps=1, **sizes, **LEARNERS[learner]
    )
    losses = [each for key, each in trainer.advance().items() if key.endswith("loss")]
    assert len(losses) == 2
    assert np.abs(losses).max() < 1000  # Logits that stand for no action must stay out of them.
    results = runnerup.benchmarks.run_benchmark(game, [trainer.agent()], deals=1)
    assert game.traits.min_return <= results.agents[0].mean_return <= game.traits.max_return


@pytest.mark.parametrize("learner", ["mmd", "rnad"])
def test_it_trains_over_player_counts(learner):
    game = runnerup.make_game("why_first", stages=1)
    trainer = trainer_for(game, learner=learner, player_counts=[3, 5], games_per_rollout=4)
    assert [trainer.advance()["steps"] for _ in range(2)] == [4 * 3 * 4, 4 * 8 * 4]


class Variant(rnad.RNaD):
    pass


def test_a_subclass_of_one_gets_the_recipes_settings_for_it():
    ours, variant = (settings_for(TINY2, {"learner": each}) for each in ("rnad", Variant))
    assert dict(variant) | {"learner": "rnad"} == dict(ours)
    assert ours.eta != rnad.RNaD.Settings().eta


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner": "psro", "opponents": "random"}, "leave opponents out"),
        ({"learner": "nfsp", "reservoir_size": 10**7}, r"need [\d,]+ MB in this game"),
        ({"learner": "mmd", "optimizer": "sgd"}, "unknown optimizer"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        settings_for(TINY2, settings)
