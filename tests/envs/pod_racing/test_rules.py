import itertools
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runnerup import make_game
from runnerup.envs.pod_racing.tracks import BUILT_IN
from tests.support import assert_frequencies, play, walk

DECKS = [[2, 3, 3, 4, 4, 5, 5, 5, 6, 9, 9], [3, 3, 4, 4, 5, 5, 5, 6, 6, 7, 7]]
GAME = make_game("pod_racing")


def set_up(game, bids, seed=0):
    """The start of a race in which all racers list the spots in their own order."""
    state = game.new_state(seed)
    for ship in range(2):
        play(state, [f"bid {bid}" for bid in bids[ship::2]])
    for _ in range(2):
        play(state, ["spot rest"] * 4)
    return state


def cards_of(position, racer):
    return Counter(
        card for pile in ("hands", "decks", "discards") for card in position[pile][racer]
    )


@given(
    st.text(".AFSO", min_size=10, max_size=120),
    st.lists(st.integers(0, 50), min_size=4, max_size=4),
    st.integers(0, 999),
)
def test_cards_room_and_garnets_are_conserved(track, pools, seed):
    cards = [Counter(DECKS[racer % 2]) for racer in range(8)]
    for state in walk(make_game("pod_racing", track=track, garnets=pools), seed):
        position = state.position()
        if position["phase"] == "race":
            for racer, played in enumerate(position["last_cards"]):
                cards[racer] -= Counter([played])
                cards[racer] += Counter({2: position["last_low_energy"][racer]})
                if not cards[racer] and not state.done:
                    cards[racer] = Counter([2])
            for space, count in Counter(position["spaces"]).items():
                assert count <= (1 if ("....." + track)[space : space + 1] == "O" else 2)
        assert [cards_of(position, racer) for racer in range(8)] == cards
        paid = [sum(bids) * (position["phase"] == "race") for bids in position["bids"]]
        assert position["garnets"] == [pool - bid for pool, bid in zip(pools, paid, strict=True)]
    assert sum(state.result()["garnets"]) == sum(pools) - sum(paid) + 5
    assert sum(state.returns) == pytest.approx(0.01 * (5 - sum(paid)))


def test_the_higher_bid_and_then_the_higher_share_is_served_first():
    game = make_game("pod_racing", garnets=[20, 10, 5, 30])
    position = set_up(game, [3, 7, 3, 2, 3, 1, 0, 9]).position()
    assert position["order"] == [7, 1, 4, 2, 0, 3, 5, 6]
    assert position["spaces"] == [2, 4, 3, 2, 3, 1, 1, 4]


def test_ties_are_random_but_for_a_players_own_two_ships():
    game = make_game("pod_racing", garnets=[10, 10, 0, 50])
    orders = [set_up(game, [0] * 8, seed).position()["order"] for seed in range(1200)]
    assert all(order.index(r) < order.index(r + 1) for order in orders for r in (0, 2, 4, 6))
    assert_frequencies(Counter(order[0] for order in orders), dict.fromkeys([0, 2, 4, 6], 1 / 4))
    teams = Counter(tuple(racer // 2 for racer in order if racer < 4) for order in orders)
    assert_frequencies(teams, dict.fromkeys(itertools.permutations([0, 0, 1, 1]), 1 / 6))


def test_a_seat_that_is_ready_sees_nothing_change_while_the_others_list():
    state = GAME.new_state(0)
    for moves in (
        ["bid 1"] * 4,
        ["bid 2"] * 4,
        *[["spot rest"] * 3 + [f"spot {n}"] for n in (4, 5)],
    ):
        play(state, moves)
    seen = state.observe(0).tolist()
    for spot in (1, 2, 3, 6, 7, 8, 9):
        assert state.to_act == [3]
        play(state, [f"spot {spot}"])
        assert state.observe(0).tolist() == seen
    assert state.position()["lists"][6] == [4, 5, 1, 2, 3, 6, 7, 8, 9, 10]

    determinized = [state.resample(0, seed) for seed in range(200)]
    assert {seat for other in determinized for seat in other.to_act} == {1, 2, 3}
    assert {other.position()["bids"][1][0] for other in determinized} == set(range(11))
    assert len({str(other.position()["lists"][2]) for other in determinized}) > 100


@pytest.mark.parametrize("seat", range(4))
def test_a_resample_keeps_no_rivals_bids_or_lists(seat):
    def after(rivals_moves):
        state = GAME.new_state(0)
        for own, theirs in zip(["bid 1", "bid 2", "spot 3"], rivals_moves, strict=True):
            play(state, [own if each == seat else theirs for each in range(4)])
        return state.resample(seat, seed=0).position()

    assert after(["bid 0", "bid 7", "spot rest"]) == after(["bid 5", "bid 0", "spot 9"])


def test_resamples_spread_a_rivals_cards_but_keep_what_is_known():
    state = set_up(GAME, [0, 0, 5, 4, 0, 0, 0, 0])
    play(state, [state.action_name(seat, state.legal_actions(seat)[-1]) for seat in range(4)])
    truth = state.position()
    rival = next(racer for racer in (3, 5, 7) if truth["last_low_energy"][racer])
    positions = [state.resample(0, seed).position() for seed in range(2000)]

    assert all(2 in position["discards"][rival] for position in positions)
    hidden = cards_of(truth, rival) - Counter([2])
    in_hand = Counter(card for position in positions for card in position["hands"][rival])
    assert_frequencies(in_hand, {card: count / hidden.total() for card, count in hidden.items()})
    own_deck = Counter(truth["decks"][0])
    on_top = Counter(position["decks"][0][0] for position in positions)
    assert_frequencies(on_top, {card: count / own_deck.total() for card, count in own_deck.items()})


def test_every_racer_is_dealt_evenly_and_whatever_the_bids():
    hands = [set_up(GAME, [0] * 8, seed).position()["hands"] for seed in range(600)]
    assert hands[5] == set_up(GAME, [1, 2, 3, 4, 0, 0, 5, 5], seed=5).position()["hands"]
    assert any(dealt[0] != dealt[2] for dealt in hands)
    for racer in range(8):
        chances = {card: count / 11 for card, count in Counter(DECKS[racer % 2]).items()}
        assert_frequencies(Counter(card for dealt in hands for card in dealt[racer]), chances)


def test_tracks():
    assert all(len(letters) == 50 for letters in BUILT_IN.values())
    assert BUILT_IN["grand_final"] == "......SSSSS....AAAAAAFFFF......OOOOO....AAA..SSSSS"
    game = make_game("pod_racing", track="random")
    tracks = [game.new_state(seed).position()["track"] for seed in range(50)]
    assert len(set(tracks)) == 50
    assert ({len(track) for track in tracks}, set("".join(tracks))) == ({50}, set(".AFSO"))
    assert game.observation_size == GAME.observation_size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_players": 3}, "num_players must be 4"),
        ({"track": "grand_finale"}, "did you mean 'grand_final'"),
        ({"track": "..AA"}, "the length of the track must be an integer from 10 to 200, not 4"),
        ({"track": 7}, "track must be letters"),
        ({"garnets": [51, 0, 0, 0]}, "garnets[0] must be"),
        ({"garnet_value": float("nan")}, "garnet_value must be a number from 0 to 1"),
    ],
)
def test_a_bad_option(options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make_game("pod_racing", **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"track": "." * 49}, "the length of the track must be 50"),
        ({"garnets": [11, 0, 0, 0]}, "garnets[0] must be an integer from 0 to 10"),
        ({"spaces": [4, 4, 4, 3, 2, 2, 1, 1]}, "3 racers on 4"),
        ({"spaces": [36, 36, 4, 3, 2, 2, 1, 1]}, "2 racers on 36"),
        ({"order": [7, 6, 5, 4, 3, 2, 1, 0]}, "leader first"),
        ({"hands": [[]] * 8}, "hands[0] must have 1 to 3 entries"),
        ({"hands": [[7]] * 8}, "hands[0] has a 7"),
        ({"discards": [[6]] * 8}, "2 of 6, but its ship has 1"),
        ({"known_discards": [1] * 8}, "known_discards"),
        ({"lists": []}, "lists"),
    ],
)
def test_an_impossible_position(change, message):
    position = set_up(GAME, [7, 3, 3, 2, 2, 1, 1, 0]).position()
    with pytest.raises(ValueError, match=re.escape(message)):
        GAME.state_from(position | change)


def test_a_set_up_cannot_have_more_steps_than_its_seats_made_moves():
    position = GAME.new_state(0).position() | {"bids": [[1, 2], [1], [1], [1]], "setup_steps": 2}
    with pytest.raises(ValueError, match="setup_steps must be an integer from 0 to 1, not 2"):
        GAME.state_from(position)
