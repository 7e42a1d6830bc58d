"""The engine and the plain-Python reference must agree on every step of random games."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runnerup import make_game
from tests.envs.pod_racing import reference
from tests.support import play

KEYS = ("phase", "track", "garnets", "spaces", "order", "hands", "decks", "discards")
SEEDS = st.integers(0, 2**64 - 1)
# Short stretches put every kind of terrain next to every other.
STRETCHES = st.builds(str.__mul__, st.sampled_from(".SOAF"), st.integers(1, 4))
TRACKS = st.lists(STRETCHES, min_size=10, max_size=50).map("".join)
# Small pools make for tied bids, which the shares of the pools and then the lots must settle.
POOLS = st.lists(st.integers(0, 2) | st.integers(0, 50), min_size=4, max_size=4)


def compare_game(game, state, rng):
    position = state.position()
    while legal := reference.legal_moves(position):
        assert legal == {
            seat: sorted(state.action_name(seat, action) for action in state.legal_actions(seat))
            for seat in state.to_act
        }
        moves = {seat: rng.choice(names) for seat, names in legal.items()}
        rewards = play(state, moves)
        seen = state.position()
        position = reference.step(position, moves, seen)
        keys = (*KEYS, "bids", "lists") if position["phase"] == "setup" else KEYS
        assert {key: seen[key] for key in keys} == {key: position[key] for key in keys}
        assert state.scores == reference.scores(position)
        assert state.done == reference.is_over(position)
        assert state.done or (list(rewards), state.winners) == ([0] * 4, [])

    result = reference.result(game.options, position)
    assert state.result() == result | {"returns": pytest.approx(result["returns"])}
    assert list(rewards) == pytest.approx(result["returns"])
    assert state.winners == result["winners"]


def crowded_position(track, rng):
    """Racers within a few spaces of each other, some of them down to their last cards."""
    position = {"phase": "race", "track": track, "garnets": [10, 7, 0, 4]}
    rear = rng.randrange(len(track) - 5)
    room = [
        space
        for space in range(rear, min(rear + rng.randint(8, 16), len(track) + 5))
        for _ in range(1 if reference.terrain(position, space) == "O" else 2)
    ]
    spaces = rng.sample(room, 8)
    order = sorted(rng.sample(range(8), 8), key=lambda racer: -spaces[racer])
    position |= {"spaces": spaces, "order": order, "hands": [], "decks": [], "discards": []}
    for deck in reference.DECKS:
        cards = rng.sample([*deck, 2, 2, 2], rng.choice([1, 2, 4, 7, 11]))
        cut = rng.randint(3, max(3, len(cards)))
        position["hands"].append(sorted(cards[:3]))
        position["decks"].append(cards[3:cut])
        position["discards"].append(sorted(cards[cut:]))
    return position


@settings(max_examples=100)
@given(TRACKS | st.sampled_from(["grand_final", "random"]), POOLS, st.floats(0, 1), SEEDS)
def test_whole_games_agree(track, garnets, garnet_value, seed):
    game = make_game("pod_racing", track=track, garnets=garnets, garnet_value=garnet_value)
    state = game.new_state(seed)
    assert state.position()["garnets"] == garnets
    assert [sorted(deck) for deck in state.position()["decks"]] == reference.DECKS
    compare_game(game, state, random.Random(seed))


@settings(max_examples=200)
@given(TRACKS, SEEDS)
def test_races_from_crowded_positions_agree(track, seed):
    game, rng = make_game("pod_racing", track=track), random.Random(seed)
    position = crowded_position(track, rng)
    state = game.state_from(position, seed)
    assert {key: state.position()[key] for key in KEYS} == position
    compare_game(game, state, rng)
