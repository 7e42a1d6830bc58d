"""Resampled piles against a filter that keeps every way in which a whole race could have gone."""

import itertools
from collections import Counter

import numpy as np
import pytest

import runnerup
from tests.envs.pod_racing.reference import DECKS
from tests.support import assert_frequencies, walk

GAME = runnerup.make_game("pod_racing")


def without(pile, cards):
    return tuple(sorted((Counter(pile) - Counter(cards)).elements()))


def drawn(chances):
    """From (deck, discards) to (hand, deck, discards), card by card as the rules have it."""
    piles = {((), *each): chance for each, chance in chances.items()}
    for number in range(3):
        before, piles = piles, Counter()
        for (hand, deck, discards), chance in before.items():
            deck, discards = (deck, discards) if deck else (discards, ())
            if not deck:
                piles[hand if number else (2,), (), ()] += chance
            for card, copies in Counter(deck).items():
                after = tuple(sorted((*hand, card))), without(deck, [card]), discards
                piles[after] += chance * copies / len(deck)
    return piles


def played(piles, card, taken):
    chances = Counter()
    for (hand, deck, discards), chance in piles.items():
        if card in hand:
            after = tuple(sorted([*discards, *without(hand, [card]), *[2] * taken]))
            chances[deck, after] += chance / len(set(hand))
    return {each: chance / chances.total() for each, chance in chances.items()}


def filtered(states, racer):
    """Each state of a race, with the chance of each way that the racer's cards may lie."""
    chances = {(tuple(sorted(DECKS[racer % 2])), ()): 1}
    race = [state for state in states if state.position()["phase"] == "race"]
    for state, after in itertools.pairwise(race):
        yield state, (piles := drawn(chances))
        seen = after.position()
        chances = played(piles, seen["last_cards"][racer], seen["last_low_energy"][racer])
    yield race[-1], {((), *each): chance for each, chance in chances.items()}


def piles_in(batch, racer):
    values = np.array([[2, 3, 4, 5, 6, 9], [2, 3, 4, 5, 6, 7]])[racer % 2]
    layout, states = batch.game.state_layout, batch.global_states()
    parts = [layout[name].read(states)[:, racer] for name in ("hands", "decks", "discards")]
    rows, counts = np.unique(np.stack(parts, axis=1).astype(int), axis=0, return_counts=True)
    piles = (tuple(tuple(values.repeat(pile).tolist()) for pile in row) for row in rows)
    return Counter(dict(zip(piles, counts.tolist(), strict=True)))


@pytest.mark.parametrize(("track", "seed"), [("grand_final", 0), ("random", 1), ("S" * 120, 2)])
def test_resamples_are_spread_as_the_exact_posterior_is_in_every_turn(track, seed):
    states = list(walk(runnerup.make_game("pod_racing", track=track), seed))
    for racer in (2, 5, 7):
        for state, chances in filtered(states, racer):
            counts = piles_in(state.view(0).resample(1000, seed), racer)
            assert set(counts) <= set(chances)
            hands, expected = Counter(), Counter()
            for piles, chance in chances.items():
                hands[piles[0].count(2), 5 in piles[0]] += counts[piles]
                expected[piles[0].count(2), 5 in piles[0]] += chance
            assert_frequencies(hands, {key: min(chance, 1) for key, chance in expected.items()})


def test_a_controlship_never_holds_more_low_energy_cards_than_it_can_have_drawn():
    state, agent = GAME.new_state(136), runnerup.make_agent("heuristic", GAME)
    states = [state.copy()]
    while not state.done:
        state.step({seat: agent.act(state.view(seat))[0] for seat in state.to_act})
        states.append(state.copy())
    for racer in (3, 5, 7):
        state, chances = list(filtered(states, racer))[3]
        counts = piles_in(state.view(0).resample(200, 0), racer)
        assert set(counts) <= set(chances)
        assert max(hand.count(2) for hand, *_ in counts) <= 1


def test_under_random_play_resampled_hands_hold_as_many_low_energy_cards_as_real_ones():
    batch, hands = GAME.new_batch(1000, seed=0, auto_reset=False), GAME.state_layout["hands"]
    while (waiting := GAME.state_layout["task"].read(batch.global_states())[:, 0, -1] == 0).any():
        batch.step(batch.random_actions(), waiting)
    for turn in range(1, 10):
        both = batch, batch.view(0).resample(1, turn)
        real, redrawn = (hands.read(each.global_states())[:, 2:, 0].ravel() for each in both)
        assert abs((real - redrawn).mean()) <= 3.5 * (real - redrawn).std() / len(real) ** 0.5
        batch.step(batch.random_actions())


def test_a_position_keeps_the_history_and_loads_without_it_or_with_one_that_does_not_fit():
    state = next(s for s in walk(GAME, 0) if any(s.position().get("known_discards", [])))
    for _ in range(2):
        state.step({seat: state.legal_actions(seat)[0] for seat in range(4)})
    position = state.position()
    assert GAME.state_from(position).resample(0, 1).position() == state.resample(0, 1).position()

    old = {key: value for key, value in position.items() if key != "history"}
    assert GAME.state_from(old).position() == old
    edited = position | {
        "history": [
            each | {"played": [5] * 9, "low_energy": [0] * 9} for each in position["history"]
        ]
    }
    assert "history" not in GAME.state_from(edited).position()
