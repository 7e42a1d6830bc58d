import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup.train import League, collect

GAME = runnerup.make_game("why_first", stages=1)


def highest(asked):
    return asked.masks.shape[1] - 1 - asked.masks[:, ::-1].argmax(axis=1)


def replayed(state, skip_forced):
    """For each seat, each decision's step, observation, global state, action and later rewards."""
    made, step = [[] for _ in state.returns], 0
    while not state.done:
        moves = {seat: state.legal_actions(seat)[-1] for seat in state.to_act}
        for seat, action in moves.items():
            if len(state.legal_actions(seat)) > 1 or not skip_forced:
                made[seat].append([step, state.observe(seat), state.global_state(), action, 0])
        for decisions, reward in zip(made, state.step(moves), strict=True):
            if decisions:
                decisions[-1][-1] += reward
        step += 1
    return made


@pytest.mark.parametrize("skip_forced", [True, False])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pod_racing", {}),
        ("second_chance", {"num_players": 1}),
        ("second_chance", {}),
        ("first_to_reverse", {"reroll": True}),
    ],
)
def test_each_seats_trajectory_is_its_own_game_in_order(name, options, skip_forced):
    game = runnerup.make_game(name, **options)

    def policy(asked):
        return highest(asked), {"first": asked.episode_starts, "whose": asked.trajectories}

    rollout = collect(League(game), policy, 3, 7, global_states=True, skip_forced=skip_forced)
    batch = game.new_batch(3, seed=7)
    seats = [each for row in range(3) for each in replayed(batch.state(row), skip_forced)]
    columns = map(np.array, zip(*(decision for each in seats for decision in each), strict=True))
    names = ["times", "observations", "global_states", "actions", "rewards"]
    for field, expected in zip(names, columns, strict=True):
        np.testing.assert_array_equal(getattr(rollout, field), expected, field)
    whose = np.repeat(range(len(seats)), [*map(len, seats)])
    assert rollout.trajectories.tolist() == rollout.extras["whose"].tolist() == whose.tolist()
    starts = [at == 0 for each in seats for at in range(len(each))]
    assert rollout.episode_starts.tolist() == rollout.extras["first"].tolist() == starts
    for row, each in zip(rollout.padded(rollout.actions).tolist(), seats, strict=True):
        assert row == [decision[3] for decision in each] + [0] * (len(row) - len(each))


def test_against_an_agent_the_learner_has_one_seat_which_rotates_and_the_league_hears_of_it():
    game = runnerup.make_game("why_first")
    league = League(game, "heuristic")
    rollout = collect(league, highest, 200, seed=0)
    games, seats = divmod(rollout.trajectories[rollout.episode_starts], 4)
    assert games.tolist() == list(range(200))
    assert np.bincount(seats).tolist() == [50] * 4
    assert rollout.global_states is None
    assert rollout.mean_return == pytest.approx(rollout.rewards.sum() / 200)
    assert league.members[0].strength > 0.55


class Lowest:
    def act(self, view):
        return view.masks.argmax(axis=1)


@pytest.mark.parametrize("mixed", [False, True])
def test_a_rollout_says_who_played_and_fixed_weights_hold(mixed):
    league = League(GAME, ["self", Lowest(), "past", "random"], weights=[1, 2, 2, 0], mixed=mixed)
    for steps in (1, 2):
        league.add_snapshot(Lowest(), steps)
    league.members[1].strength = 0
    rollout = collect(league, highest, 400, seed=3)
    names, seats = np.unique(rollout.line_ups, return_counts=True)
    shares = dict(zip(names, (seats - 400 * (names == "self")) / 1200, strict=True))
    expected = {"self": 0.2, "Lowest": 0.4, "past@1": 0.2, "past@2": 0.2}
    assert shares == pytest.approx(expected, abs=0.03 if mixed else 0.003)
    assert max(len({*line_up} - {"self"}) for line_up in rollout.line_ups) == (3 if mixed else 1)
    learns = rollout.line_ups == "self"
    assert np.unique(rollout.trajectories).tolist() == np.flatnonzero(learns).tolist()

    batch = GAME.new_batch(400, seed=3, auto_reset=False)
    while not batch.done.all():
        last = batch.masks.shape[2] - 1 - batch.masks[..., ::-1].argmax(axis=2)
        batch.step(np.where(learns, last, batch.masks.argmax(axis=2)))
    assert rollout.returns.tolist() == batch.final.returns.tolist()
    assert rollout.win_shares.tolist() == batch.final.win_shares.tolist()


def test_decisions_give_each_seats_view_to_determinize_while_they_are_asked():
    def policy(asked):
        kept.append(asked)
        for seat in range(4):
            view, own = asked.view(seat), asked.observations[asked.seats == seat]
            assert view.observations.tolist() == own.tolist()
            worlds = view.resample(2, seed=0).observations
            assert worlds[:, seat].tolist() == own.repeat(2, axis=0).tolist()
        return highest(asked)

    kept = []
    collect(League(GAME, ["self", "random"]), policy, 16, seed=0)
    assert len(kept) == 4
    with pytest.raises(ValueError, match="have been played"):
        kept[0].view(0)


def test_a_snapshot_is_frozen_and_each_seat_gets_its_own_copy():
    class Stubborn:
        takes_lowest = True

        def act(self, view):
            assert vars(self).setdefault("seat", view.seat) == view.seat
            seen.add(self.takes_lowest)
            return view.masks.argmax(axis=1)

    agent, league, seen = Stubborn(), League(GAME, "past"), set()
    with pytest.raises(ValueError, match="needs add_snapshot first"):
        collect(league, highest, 4, 0)
    league.add_snapshot(agent, 5)
    agent.takes_lowest = False
    collect(league, highest, 4, 0)
    assert (seen, [member.name for member in league.members]) == ({True}, ["past@5"])


def test_extras_keep_their_values_whatever_the_type_of_the_first():
    def policy(asked):
        return highest(asked), {"odds": [1 if first else 0.5 for first in asked.episode_starts]}

    rollout = collect(League(GAME), policy, 2, 0)
    assert rollout.extras["odds"].tolist() == np.where(rollout.episode_starts, 1, 0.5).tolist()


def test_extras_whose_shape_changes_are_refused():
    def policy(asked):
        return highest(asked), {"odds": np.ones((len(asked.masks), 1 + asked.episode_starts[0]))}

    with pytest.raises(ValueError, match=r"not {'odds': \(1,\)} and {'odds': \(2,\)}"):
        collect(League(GAME), policy, 2, 0)


@pytest.mark.parametrize(
    "meet",
    [
        lambda name: League(runnerup.make_game("why_first"), name),
        lambda name: collect(League(runnerup.make_game("why_first")), highest, 2, 0, teacher=name),
        lambda name: runnerup.train.make_vec_env("why_first", 2, opponents=name),
        lambda name: gymnasium.make("runnerup/why_first-v0", opponents=name),
        lambda name: runnerup.train.make_vec_env("why_first", 2).set_attr("opponents", [name] * 3),
    ],
)
def test_meeting_a_held_out_opponent_is_remarked(meet):
    with pytest.warns(UserWarning, match="population@shadow is held out"):
        meet("population@shadow")


def test_a_game_with_no_choice_gives_an_empty_rollout():
    rollout = collect(League(runnerup.make_game("first_to_reverse")), highest, 2, 0)
    assert (len(rollout), rollout.padded(rollout.masks).shape) == (0, (0, 0, 3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: League(GAME).add_snapshot("random"), "only if past is among"),
        (lambda: League(GAME, "past").add_snapshot(highest), "a snapshot is an agent"),
        (lambda: League(GAME, ["self", "random"], weights=[1]), "weights must have 2 entries"),
        (lambda: League(GAME, "league", weights=[1]), "name each opponent once"),
        (lambda: League(GAME, weights=[0]), "can't all be 0"),
        (lambda: League(GAME, "slef"), "did you mean 'self'"),
        (lambda: collect(League(GAME), "ppo", 2, 0), "policy must be a function"),
        (lambda: League("why_first"), "must come from make_game"),
        (lambda: collect(GAME, highest, 2, 0), "must be a League"),
        (lambda: collect(League(GAME), highest, 0, 0), "games must be"),
        (lambda: collect(League(GAME), lambda _: [0], 2, 0), r"actions must have shape \(8,\)"),
        (lambda: collect(League(GAME), lambda _: [36] * 8, 2, 0), "illegal for seat 0"),
        (
            lambda: collect(League(GAME), lambda asked: (highest(asked), {"value": [0]}), 2, 0),
            "value must have a row for each of 8 decisions",
        ),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_it_needs_no_torch():
    program = (
        "import sys; sys.modules['torch'] = None\n"
        "import runnerup; from runnerup.train import League, collect\n"
        "league = League(runnerup.make_game('why_first'), ['self', 'ppo'])\n"
        "assert len(collect(league, lambda asked: asked.masks.argmax(axis=1), 8, 0))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
