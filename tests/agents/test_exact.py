import numpy as np
import pytest

from runnerup import make_agent, make_game
from runnerup.agents import best_responses, solve
from runnerup.agents.match import play_match
from runnerup.envs.kernels.streams import Purpose, derive_seeds

# So cramped that all four pawns often block each other, and positions recur.
SMALL = make_game("first_to_reverse", turnarounds=[6, 8, 9, 11], reroll=True)


class RerollsWhenBlocked:
    def act(self, view):
        blocked = view.game.observation_layout["blocked"].read(view.observations)[:, 0] > 0
        return np.where(blocked & view.masks[:, 1], 1, view.masks.argmax(axis=1))


def assert_play_agrees(game, agents, seats, chances, games=40_000):
    shares = play_match(game, agents, derive_seeds(0, Purpose.EVALUATION, games)).returns.mean(0)
    for seat, chance in zip(seats, chances, strict=True):
        assert shares[seat] == pytest.approx(chance, abs=4 * (chance * (1 - chance) / games) ** 0.5)


@pytest.mark.parametrize(
    ("turnarounds", "chances"),
    [
        ([12, 20, 29, 43], [0.2408, 0.2636, 0.2365, 0.2592]),
        ([10, 18, 28, 35], [0.2511, 0.2975, 0.2230, 0.2284]),
    ],
)
def test_the_known_chances(turnarounds, chances):
    solution = solve(make_game("first_to_reverse", turnarounds=turnarounds))
    assert solution.win_chances == pytest.approx(chances, abs=5e-5)
    assert sum(solution.win_chances) == pytest.approx(1, abs=1e-12)


@pytest.mark.soak
def test_a_million_games_agree_with_the_solver():
    game, wins = make_game("first_to_reverse"), np.zeros(4)
    batch = game.new_batch(2000, seed=0, auto_reset=False)
    for _ in range(500):
        while not (done := batch.done).all():
            batch.step(batch.random_actions(), where=~done)
        wins += batch.final.returns.sum(axis=0)
        batch.reset()
    assert wins.sum() == 1_000_000
    assert wins / 1e6 == pytest.approx(solve(game).win_chances, abs=3.5 * (0.1875 / 1e6) ** 0.5)


def test_the_agent_exact_plays_the_equilibrium():
    agents = [make_agent("exact", SMALL)] * 4
    assert_play_agrees(SMALL, agents, range(4), solve(SMALL).win_chances)
    for responses in (best_responses(SMALL), best_responses(SMALL, agents)):
        as_played = [response.win_chance - response.gain for response in responses]
        assert as_played == pytest.approx(solve(SMALL).win_chances, abs=1e-10)
        # A few cells of this board have no pure-strategy equilibrium.
        assert 0 < max(response.gain for response in responses) < 1e-6


def test_a_best_response_wins_as_often_as_it_says():
    agents = [RerollsWhenBlocked(), make_agent("exact", SMALL)]
    agents += [make_agent("random", SMALL, seed) for seed in range(2)]
    responses = best_responses(SMALL, agents)
    assert_play_agrees(SMALL, agents, range(4), [r.win_chance - r.gain for r in responses])
    for response in responses[::2]:
        assert response.gain > 0.05
        seated = [response.agent if s == response.seat else agents[s] for s in range(4)]
        assert_play_agrees(SMALL, seated, [response.seat], [response.win_chance])


@pytest.mark.parametrize("turnarounds", [[1, 1, 1, 1], [4, 3, 2, 1], [5, 5, 5, 5]])
@pytest.mark.parametrize("reroll", [False, True])
def test_tiny_boards(turnarounds, reroll):
    game = make_game("first_to_reverse", turnarounds=turnarounds, reroll=reroll)
    agents = [make_agent("exact", game)] * 4
    chances = np.clip(solve(game).win_chances, 0, 1)
    assert_play_agrees(game, agents, range(4), chances, games=10_000)


def test_what_cannot_be_solved_is_refused():
    with pytest.raises(ValueError, match="the limit is 64,000,000 positions"):
        solve(make_game("first_to_reverse", turnarounds=[100] * 4))
    with pytest.raises(ValueError, match="why_first is solved for one stage only"):
        make_agent("exact", make_game("why_first"))


def test_an_agent_that_waits_has_no_best_response():
    class Idler:
        def act(self, view):
            return np.full(len(view), SMALL.wait_action)

    with pytest.raises(ValueError, match=r"Idler.*is illegal"):
        best_responses(SMALL, [Idler()] * 4)
