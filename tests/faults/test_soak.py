import os

import pytest

import runnerup
from tests.faults.soak import soak

# `make soak` sets these.
STEPS, SEED = int(os.environ.get("SOAK_STEPS", 1600)), int(os.environ.get("SOAK_SEED", 0))


@pytest.mark.parametrize("name", runnerup.games())
def test_random_play_keeps_the_invariants(name):
    steps, games, option_sets = soak(name, STEPS, SEED, rows=min(max(STEPS // 20_000, 4), 256))
    print(f"{name}: {steps:,} steps, {games:,} games, {option_sets} option sets")
    assert steps >= STEPS
    assert games > 0


@pytest.mark.parametrize(
    ("name", "field", "message"),
    [
        ("why_first", "undealt", "the hands hold|dealt twice"),
        ("why_first", "returns", "rewards don't add up"),
        ("pod_racing", "deck_sizes", "decks are counted"),
        ("second_chance", "num_filled", "no tiles overlap"),
        ("first_to_reverse", "places", "out of bounds|finishers"),
    ],
)
def test_a_planted_bug_fails_the_soak(name, field, message, monkeypatch):
    engine = runnerup.make_game(name)._engine
    step = engine.step

    def step_wrongly(tables, *arguments):
        step(tables, *arguments)
        tables[field][0, 1] += 1

    monkeypatch.setattr(engine, "step", step_wrongly)
    with pytest.raises(AssertionError, match=message):
        soak(name, steps=1, seed=0, rows=2)
