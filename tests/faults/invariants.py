"""What must hold of any game at any step."""

import json

import numpy as np

from tests.support import facts_of

MOST_STEPS = 10_000


def check_batch(batch):
    game, done = batch.game, batch.done
    assert (batch.to_act.any(axis=1) != done).all(), "a game is stuck"
    assert (batch.masks[..., game.wait_action] != batch.to_act).all(), "the wrong seats wait"
    has_moves = batch.masks[..., : game.wait_action].any(axis=2)
    assert (has_moves == batch.to_act).all(), "the wrong seats have moves"
    assert batch._tables["steps"].max() < MOST_STEPS, "a game doesn't end"
    check_bounds(game.observation_layout, batch.observations)


def check_bounds(layout, vectors):
    rows = vectors.reshape(-1, layout.size)
    within = (layout.low <= rows.min(axis=0)) & (rows.max(axis=0) <= layout.high)
    assert within.all(), (
        f"out of bounds: {[n for n, f in layout.items() if not within[f.slice].all()]}"
    )


def check_round_trip(state):
    """Loading a position also checks its cards and spaces."""
    position = json.loads(json.dumps(state.position()))
    loaded = state.game.state_from(position, state.seed)
    assert loaded.position() == position, "a position changes as it is loaded"
    assert loaded.to_act == state.to_act, "a loaded position has other seats to act"


def check_what_is_seen(state, seat, seed):
    game, observation = state.game, state.observe(seat)
    expected = facts_of(game.name).seat_sees(game, state.position(), seat)
    for name, field in game.observation_layout.items():
        assert np.allclose(field.read(observation), expected[name]), f"{name} is seen wrongly"
    determinized = state.resample(seat, seed)
    assert np.array_equal(determinized.observe(seat), observation), (
        "resampling changes what is seen"
    )
    check_round_trip(determinized)


def check_tables(batch):
    """Each game's own, for games in progress."""
    for claim, holds in _CLAIMS[batch.game.name](batch._tables, batch.game):
        assert np.all(holds), f"it is not so that {claim}"


def _why_first(tables, game):
    players, played = game.num_players, tables["rounds_played"]
    figures, held = players + (players == 2), tables["unplayed"] - tables["undealt"]
    left = len(game.options["deck"]) - figures * played
    yield "each card is played or not", tables["unplayed"].sum(axis=1) == left
    yield "no card is dealt twice", (tables["undealt"] >= 0) & (held >= 0)
    in_hand = tables["hands"].sum(axis=1) * (np.arange(5) >= played[:, None])
    yield "the hands hold what was dealt", in_hand.sum(axis=1) == held @ np.arange(held.shape[1])


def _pod_racing(tables, game):
    piles = np.stack([tables["hands"], tables["in_deck"], tables["discards"]])
    yield "no pile is negative", piles >= 0
    yield "no racer gains cards", piles.sum(axis=0).sum(axis=2) <= 11
    yield "decks are counted", tables["in_deck"].sum(axis=2) == tables["deck_sizes"]
    racing = tables["tasks"][:, 0] == 5
    order = tables["order"][racing]
    yield "the order has each racer once", np.sort(order, axis=1) == np.arange(8)
    spaces = np.take_along_axis(tables["spaces"][racing], order, axis=1)
    yield "the leader comes first", spaces[:, :-1] >= spaces[:, 1:]
    yield "no space holds three", spaces[:, :-2] > spaces[:, 2:]
    is_narrow = np.take_along_axis(tables["terrain"][racing], spaces[:, 1:], axis=1) == 4
    yield "a Solar System holds one", ~is_narrow | (spaces[:, :-1] > spaces[:, 1:])


def _second_chance(tables, game):
    filled = np.bitwise_count(tables["grids"].astype(np.uint64)).sum(axis=2)
    yield "no tiles overlap", filled == tables["num_filled"]
    yield "no card is drawn twice", tables["in_deck"] >= 0
    yield "the deck is counted", tables["in_deck"].sum(axis=1) == tables["deck_size"]
    yield "only those who are out have a 1", tables["ones"] <= tables["is_out"]
    yield "those who are out don't place", tables["can_place"] + tables["is_out"] <= 1


def _first_to_reverse(tables, game):
    ordered, is_home = np.sort(tables["spaces"], axis=1), tables["places"] > 0
    yield "pawns share only home", (ordered[:, :-1] < ordered[:, 1:]) | (ordered[:, 1:] == 0)
    yield "no pawn passes its turnaround", tables["spaces"] <= game.options["turnarounds"]
    yield "finishers are counted", is_home.sum(axis=1) == tables["num_home"]
    yield "finishers stay at home", tables["spaces"][is_home] == 0


_CLAIMS = {
    "why_first": _why_first,
    "pod_racing": _pod_racing,
    "second_chance": _second_chance,
    "first_to_reverse": _first_to_reverse,
}
