"""The engine and the plain-Python reference must agree on every step of random games."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runnerup import make_game
from tests.envs.second_chance import reference
from tests.support import play

SEEDS = st.integers(0, 2**64 - 1)
PLAYERS = st.integers(1, 6)
# The rules don't say which cards lie on the table once the game is over.
FINAL_KEYS = ("grids", "deck", "out", "ones", "past_empty")


def compare_game(game, state, position, rng):
    done = False
    while not done:
        legal = reference.legal_moves(position)
        assert legal == {
            seat: sorted(state.action_name(seat, action) for action in state.legal_actions(seat))
            for seat in state.to_act
        }
        assert state.winners == []
        moves = {seat: rng.choice(names) for seat, names in legal.items()}
        rewards = play(state, moves)
        seen = state.position()
        position, expected_rewards, done = reference.step(game.options, position, moves, seen)
        keys = FINAL_KEYS if done else position
        assert {key: seen[key] for key in keys} == {key: position[key] for key in keys}
        assert list(rewards) == pytest.approx(expected_rewards)
        assert (state.done, state.scores) == (done, reference.scores(position))

    result = reference.result(position)
    assert state.result() == result | {"returns": pytest.approx(result["returns"])}
    assert state.winners == result["winners"]


def compare_new_game(game, seed):
    state = game.new_state(seed)
    position = reference.new_sheet(game.options, [], state.position())
    assert {key: state.position()[key] for key in position} == position
    compare_game(game, state, position, random.Random(seed))


def random_shape(rng):
    """A connected shape of any size that fits 5x5."""
    squares, size = {(rng.randrange(5), rng.randrange(5))}, rng.choice([1, 2, 3, 5, 9, 16, 25])
    while len(squares) < size:
        y, x = rng.choice(sorted(squares))
        neighbour = rng.choice([(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)])
        if set(neighbour) <= set(range(5)):
            squares.add(neighbour)
    ys, xs = (sorted(set(axis)) for axis in zip(*squares, strict=True))
    return "/".join("".join(".#"[(y, x) in squares] for x in xs) for y in ys)


def nearly_full_grid(rng):
    """A grid whose few empty squares lie close together, so that small cards can fill it."""
    top, left = rng.choice([0, 1, 7]), rng.randrange(7)
    patch = list(product(range(top, top + 2), range(left, left + 3)))
    empty = rng.sample(patch, rng.randint(1, 6))
    return reference.rows_of(set(product(range(9), repeat=2)) - set(empty))


def endgame(players, deck, rng):
    """A round with nearly full grids in which some seat has a move."""
    # Solo, this is the first of two sheets, or the last one with the target within reach.
    past_empty = [rng.randint(5, 9)] if players == 1 and rng.random() < 0.8 else []
    while True:
        cards = rng.sample(deck, rng.randint(2, len(deck)))
        position = {
            "phase": "place",
            "grids": [nearly_full_grid(rng) for _ in range(players)],
            "revealed": cards[:2],
            "own_cards": [None] * players,
            "deck": cards[2:],
            "out": [False] * players,
            "ones": [False] * players,
            "past_empty": past_empty,
        }
        if reference.legal_moves(position):
            return position


@pytest.mark.parametrize("players", range(1, 7))
def test_games_with_the_default_cards_agree(players):
    compare_new_game(make_game("second_chance", num_players=players), seed=players)


@settings(max_examples=50)
@given(PLAYERS, st.integers(1, 3), st.sampled_from([2, 3, 9, 30, 100]), SEEDS)
def test_games_with_any_shapes_agree(players, sheets, cards, seed):
    rng = random.Random(seed)
    shapes = [random_shape(rng) for _ in range(6)]
    options = {"deck": rng.choices(shapes, k=cards), "starting_tiles": shapes[:players]}
    if players == 1:
        options["sheets"] = sheets
    compare_new_game(make_game("second_chance", num_players=players, **options), seed)


@settings(max_examples=400)
@given(PLAYERS, SEEDS)
def test_endgames_agree(players, seed):
    deck = ["#", "##", "##", "###", "#./##", "##/##", "####", "###/###"] * 2
    options = {"sheets": 2} if players == 1 else {}
    game = make_game("second_chance", num_players=players, deck=deck, **options)
    rng = random.Random(seed)
    position = endgame(players, deck, rng)
    compare_game(game, game.state_from(position, seed), position, rng)
