"""Each game's features against the game itself. `check_game` holds them to their contract."""

import numpy as np
import pytest
from scipy import ndimage

import runnerup
from runnerup.agents.games.first_to_reverse import features as first_to_reverse
from runnerup.agents.games.pod_racing import features as pod_racing
from runnerup.agents.games.second_chance import coverage, lookahead
from runnerup.agents.games.why_first import features as why_first
from runnerup.agents.games.why_first import tells
from runnerup.agents.policies.features import described
from tests.support import sample_states

CASES = [
    ("why_first", {"num_players": 2}, why_first.FIGURES),
    ("why_first", {"num_players": 6, "deck": [-9, 9, 1] * 10, "stages": 10}, why_first.FIGURES),
    ("why_first", {"num_players": 2}, tells.TELLS),
    ("why_first", {"num_players": 6, "deck": [-9, 9, 1] * 10, "stages": 10}, tells.TELLS),
    ("second_chance", {}, coverage.COVERAGE),
    ("pod_racing", {"track": "random"}, pod_racing.PLAYS),
    ("pod_racing", {"track": "A" * 200, "garnets": [50, 0, 7, 11]}, pod_racing.PLAYS),
    ("second_chance", {"num_players": 1}, lookahead.LOOKAHEAD),
    ("first_to_reverse", {"reroll": True}, first_to_reverse.OUTCOMES),
]


def decisions(game, games=2):
    states = sample_states(game, 60, games=games)
    return [(s, seat) for s in states for seat in s.to_act if len(s.legal_actions(seat)) > 1]


@pytest.mark.parametrize(("name", "options", "features"), CASES)
def test_all_that_is_listed_is_legal_and_no_row_depends_on_the_one_before(name, options, features):
    game = runnerup.make_game(name, **options)
    asked = decisions(game)
    observations = np.stack([state.observe(seat) for state, seat in asked])
    actions, values = described(features, game, observations)
    backwards = described(features, game, observations[::-1])
    assert np.array_equal(backwards[0][::-1], actions)
    assert np.array_equal(backwards[1][::-1], values)
    assert abs(values).max() < 50
    for (state, seat), row in zip(asked, actions, strict=True):
        listed, legal = sorted(row[row >= 0]), state.legal_actions(seat)
        assert set(listed) <= set(legal)
        if name == "why_first" or state.position().get("phase") == "race":
            assert listed == list(legal)


@pytest.mark.parametrize(("pool", "bids"), [(10, range(11)), (3, range(4)), (50, range(0, 51, 5))])
def test_the_bids_span_the_pool(pool, bids):
    game = runnerup.make_game("pod_racing", garnets=[pool, 1, 1, 1])
    actions, _ = described(pod_racing.PLAYS, game, game.new_state(0).observe(0)[None])
    assert actions[actions >= 0].tolist() == list(bids)


def test_the_critic_sees_the_cost_of_the_bids_all_through_the_race():
    game = runnerup.make_game("pod_racing", garnet_value=0.1)
    racing = [
        (state, seat) for state, seat in decisions(game) if state.position()["phase"] == "race"
    ]
    seen = np.stack([state.observe(seat) for state, seat in racing])
    costs = [0.2 * sum(state.position()["bids"][seat]) for state, seat in racing]
    assert any(costs)
    assert described(pod_racing.PLAYS, game, seen)[1][:, 0, pod_racing.COST] == pytest.approx(costs)


def test_why_first_knows_who_will_score_and_who_will_win():
    game = runnerup.make_game("why_first", num_players=3, stages=1)
    hands = [[-4, -3], [1, 2], [1, 2]]
    position = {"stage": 1, "figures": [16, 1, -12], "totals": [0, 16, -12], "hands": hands}
    actions, values = described(why_first.FIGURES, game, game.state_from(position).observe(0)[None])
    # One is second on totals already, and all but sure to stay so: nothing is at stake.
    assert values[0, 0, 5] > 4 * 0.95 - 1
    assert values[0, :, why_first.TARGET + 2].argmax() == 1  # The figure that will score.
    assert sorted(actions[actions >= 0]) == list(range(6))


def test_tells_know_what_a_rival_has_played_and_what_it_wants():
    game = runnerup.make_game("why_first", num_players=3, stages=1)
    position = {"stage": 1, "figures": [1, 7, 8], "totals": [0, 2, 16]}
    position["hands"] = [[-1, 1, 2], [1, 2, 3], [-2, 1, 3]]
    position["played"] = [["+1 on 0", "+4 on 1", "+5 on 2"], ["-1 on 2", "+3 on 1", "+4 on 2"]]
    values = described(tells.TELLS, game, game.state_from(position).observe(0)[None])[1][0]
    own, second, leader = values[:, tells.FIRST + tells.TOLD :][:, : tells.TOLD]
    shown = [tells.ON_ITSELF, tells.HIGHEST, tells.LOWEST, tells.STRENGTH]
    np.testing.assert_allclose(own[shown], [1 / 2, 1 / 3, -1 / 3, -1])
    np.testing.assert_allclose(second[shown], [1, 4 / 3, 1, 1.5])
    assert own[tells.GUESS] < second[tells.GUESS] < leader[tells.GUESS]
    assert second[tells.CHANCE_TO_WIN] > leader[tells.CHANCE_TO_WIN]
    assert leader[tells.OWN_STAKE] < 0  # It leads on totals, so more points only harm it.


def test_a_reroll_is_the_mean_of_the_moves():
    game = runnerup.make_game("first_to_reverse", reroll=True)
    position = {"spaces": [3, 7, 5, 12], "returning": True, "to_move": 1, "rerolled": False}
    states = [game.state_from(position | {"roll": roll, "finished": []}) for roll in range(1, 7)]
    seen = np.stack([state.observe(1) for state in states])
    outcomes = described(first_to_reverse.OUTCOMES, game, seen)[1][..., first_to_reverse.OUTCOME :]
    np.testing.assert_allclose(outcomes[0, 1], outcomes[:, 0].mean(axis=0), atol=1e-6)
    moved = outcomes[:, 0, 7] / 2 * 3.5
    np.testing.assert_allclose(moved, [-1, 0, -3, 0, -5, -6], atol=1e-6)  # 5 and 3 are taken.


def test_the_lookahead_agrees_with_trying_every_card_square_by_square():
    game, checked = runnerup.make_game("second_chance"), 0
    cross = ndimage.generate_binary_structure(2, 1)
    cross[1, 1] = False

    def neighbours_in(squares):
        return ndimage.convolve(squares.reshape(9, 9) * 1, cross * 1, mode="constant").ravel()

    for state, seat in decisions(game, games=3):
        observation = state.observe(seat)
        before = game.observation_layout["grids"].read(observation)[0].ravel() == 0
        deck = [game.shapes.index(card) for card in state.position()["deck"]]
        if before.sum() > lookahead.MOST_EMPTY or not deck:
            continue
        (actions,), (rows,) = described(lookahead.LOOKAHEAD, game, observation[None])
        place = checked % (actions >= 0).sum()
        empty = before & ~game.action_squares(observation)[actions[place, 0]]
        expected = np.zeros(3)
        for ways in game.covered_squares[deck].reshape(len(deck), -1, 81):
            if len(fits := ways[ways.any(axis=1) & ~(ways & ~empty).any(axis=1)]):
                area = fits[0].sum()
                border = 4 * area - fits[0] @ neighbours_in(fits[0])
                touching = 4 * area - (fits @ neighbours_in(empty)).min()
                expected += 2, area * touching / border, len(fits) ** 0.25
        found = rows[place, lookahead.FITS :][
            [lookahead.CARDS, lookahead.SNUG_AREA, lookahead.FREEDOM]
        ]
        np.testing.assert_allclose(found, expected / len(deck), rtol=1e-4)
        checked += 1
    assert checked > 20


def test_the_coverage_agrees_with_counting_cards_square_by_square():
    game, checked = runnerup.make_game("second_chance"), 0
    for state, seat in decisions(game, games=3):
        observation = state.observe(seat)
        before = game.observation_layout["grids"].read(observation)[0].ravel() == 0
        if before.sum() > lookahead.MOST_EMPTY:
            continue
        (actions,), (rows,) = described(coverage.COVERAGE, game, observation[None])
        place = checked % (actions >= 0).sum()
        empty = before & ~game.action_squares(observation)[actions[place, 0]]
        cards, large_cards = np.zeros((2, 81))
        for card in state.position()["deck"]:
            ways = game.covered_squares[game.shapes.index(card)].reshape(-1, 81)
            covered = ways[~(ways & ~empty).any(axis=1)].any(axis=0)
            cards += covered
            large_cards += covered * (card.count("#") >= 4)
        rare = [(cards[empty] <= k).sum() for k in range(8)]
        rare += [(large_cards[empty] <= k).sum() for k in range(4)]
        np.testing.assert_allclose((rows[place, coverage.FIRST :] + 1) ** 2 - 1, rare, atol=1e-4)
        checked += 1
    assert checked > 20
