import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runnerup import make_game
from tests.support import assert_frequencies, play, random_moves, walk

CARDS = st.integers(-9, 9).filter(bool)
PRINTED_DECK = {-4: 1, -3: 3, -2: 4, -1: 5, 1: 6, 2: 5, 3: 4, 4: 3, 5: 1}


def second_highest(values):
    distinct = sorted(set(values))
    return distinct[-2] if len(distinct) > 1 else None


@given(st.integers(2, 6), st.integers(1, 3), st.lists(CARDS, min_size=30), st.integers(0, 999))
def test_every_step_follows_the_rules_and_keeps_the_cards(players, stages, deck, seed):
    game = make_game("why_first", num_players=players, stages=stages, deck=deck)
    state, rng = game.new_state(seed), random.Random(seed)
    for step in range(5 * stages):
        before, moves = state.position(), random_moves(state, rng)
        if step % 5 == 0:
            assert before["figures"] == [0] * max(players, 3)
            dealt = [*before["hands"], before.get("leo_cards", [])]
            assert [len(cards) for cards in dealt] == [5] * players + [4 * (players == 2)]
            assert Counter(card for cards in dealt for card in cards) <= Counter(deck)
        figures, hands, totals = before["figures"], before["hands"], before["totals"]
        for seat, action in moves.items():
            card, target = state.action_name(seat, action).replace("leo", "2").split(" on ")
            hands[seat].remove(int(card))
            figures[int(target)] += int(card)
            assert hands[seat] or int(target) == seat
        if before.get("leo_cards"):
            figures[2] += before["leo_cards"].pop(0)
        figures = [min(max(space, -12), 16) for space in figures]
        if not hands[0]:
            for figure, space in enumerate(figures):
                totals[figure] += space * (space == second_highest(figures))

        state.step(moves)
        after = state.position()
        assert after["totals"] == totals
        if hands[0] or state.done:
            assert (after["figures"], after["hands"]) == (figures, hands)
            assert after.get("leo_cards") == before.get("leo_cards")

    wins = [second_highest(totals) in (total, None) for total in totals]
    assert state.done
    assert state.returns == [won / sum(wins) for won in wins[:players]]
    assert state.scores == totals[:players]
    assert state.result()["totals"] == totals


def test_the_default_deck_is_the_printed_one():
    assert Counter(make_game("why_first").options["deck"]) == PRINTED_DECK


def test_any_card_goes_on_any_figure_but_the_last_on_ones_own():
    game = make_game("why_first", num_players=2)
    position = {"stage": 1, "figures": [0] * 3, "totals": [0] * 3, "leo_cards": [1]}
    state = game.state_from(position | {"hands": [[2, 2], [-1, 3]]})

    def names(seat):
        return [state.action_name(seat, action) for action in state.legal_actions(seat)]

    assert names(0) == ["+2 on 0", "+2 on 1", "+2 on leo"]
    assert names(1) == ["-1 on 1", "-1 on 0", "-1 on leo", "+3 on 1", "+3 on 0", "+3 on leo"]
    play(state, ["+2 on 1", "-1 on leo"])
    assert (names(0), names(1)) == (["+2 on 0"], ["+3 on 1"])


@pytest.mark.parametrize(
    ("totals", "rewards"), [([3, 3, 3], [1 / 3, 1 / 3]), ([9, 3, 3], [0, 1 / 2])]
)
def test_leos_share_of_a_win_is_paid_to_nobody(totals, rewards):
    position = {"stage": 5, "figures": [0, 0, 1], "hands": [[1], [1]], "leo_cards": []}
    state = make_game("why_first", num_players=2).state_from(position | {"totals": totals})
    assert play(state, ["+1 on 0", "+1 on 1"]) == rewards


def test_a_new_stage_shows_only_the_last_round_of_the_one_before():
    states = list(walk(make_game("why_first"), 0))
    assert [len(state.position()["played"]) for state in states[:7]] == [0, 1, 2, 3, 4, 1, 1]
    last_cards = [f"{hand[0]:+d} on {s}" for s, hand in enumerate(states[4].position()["hands"])]
    assert states[5].position()["played"] == [last_cards]
    assert len(states[-1].position()["played"]) == 5


def test_a_seed_deals_the_same_whatever_the_players_do():
    game = make_game("why_first", num_players=2)

    def deals(rng):
        state = game.new_state(7)
        for step in range(25):
            if step % 5 == 0:
                yield state.position()["hands"], state.position()["leo_cards"]
            state.step(random_moves(state, rng))

    first, second = list(deals(random.Random(1))), list(deals(random.Random(2)))
    assert first == second
    assert len({str(deal) for deal in first}) == 5


def test_deals_are_spread_as_the_deck_says():
    game = make_game("why_first", num_players=2)
    positions = [game.new_state(seed).position() for seed in range(3000)]
    chances = {value: count / 32 for value, count in PRINTED_DECK.items()}
    for seat in range(2):
        assert_frequencies(Counter(c for p in positions for c in p["hands"][seat]), chances)
    for depth in range(4):
        assert_frequencies(Counter(p["leo_cards"][depth] for p in positions), chances)


def test_resamples_are_spread_over_the_cards_that_the_seat_has_not_seen():
    game = make_game("why_first", num_players=2)
    position = {"stage": 1, "figures": [0] * 3, "totals": [0] * 3, "leo_cards": [4, 1, 1, 1]}
    state = game.state_from(position | {"hands": [[4, 4, 3, 2, 2], [5, -4, 1, 1, 1]]})
    play(state, ["+3 on 0", "+5 on 0"])
    unseen = Counter(PRINTED_DECK) - Counter([4, 4, 3, 2, 2, 5, 4])
    chances = {value: count / unseen.total() for value, count in unseen.items()}
    positions = [state.resample(0, seed).position() for seed in range(3000)]
    assert_frequencies(Counter(card for p in positions for card in p["hands"][1]), chances)
    for depth in range(3):
        assert_frequencies(Counter(p["leo_cards"][depth] for p in positions), chances)
