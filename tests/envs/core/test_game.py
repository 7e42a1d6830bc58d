import numpy as np
import pytest

import runnerup


@pytest.fixture
def game():
    return runnerup.make_game("why_first", num_players=3)


@pytest.mark.parametrize("name", ["why-first", "WHY_FIRST", "Why First?"])
def test_a_game_is_found_however_its_name_is_typed(name):
    assert runnerup.make_game(name) == runnerup.make_game("why_first")


def test_a_misspelt_game_gets_a_suggestion():
    with pytest.raises(ValueError, match="unknown game 'why_frist': did you mean 'why_first'"):
        runnerup.make_game("why_frist")


def test_options_hold_the_defaults_and_cannot_be_changed(game):
    game.options["deck"].clear()
    assert (game.options["stages"], len(game.options["deck"])) == (5, 32)


def test_numpy_integers_serve_as_integers(game):
    assert runnerup.make_game("why_first", num_players=np.int8(3)) == game
    state = game.new_state(np.uint64(2**64 - 1))
    assert state.seed == 2**64 - 1
    state.step({np.int64(seat): np.int16(state.legal_actions(seat)[0]) for seat in range(3)})
    batch = game.new_batch(np.int32(2), seed=np.uint8(1))
    batch.step(np.asfortranarray(batch.random_actions(), np.uint8))
    assert len(batch.view(np.int64(1)).resample(np.int64(2), np.int64(0))) == 4


def test_without_a_seed_each_game_is_new(game):
    assert game.new_state().seed != game.new_state().seed


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.new_state(-1), "seed must be"),
        (lambda game: game.new_state(10**5000), "seed must be .* a huge number"),
        (lambda game: game.new_state(0).observe(3), "seat must be an integer from 0 to 2"),
        (lambda game: game.new_state(0).observe(-1), "seat must be"),
        (lambda game: game.new_batch(0), "batch size"),
        (lambda game: game.new_batch(10**12), "batch size"),
        (lambda game: game.new_batch(seeds=[]), "seeds"),
        (lambda game: game.new_batch(seeds=[1.5]), "seeds must be .*1.5"),
        (lambda game: game.new_batch(2, seeds=[1, 2]), "not both"),
        (lambda game: game.new_batch(2).state(2), "row must be"),
        (lambda game: game.new_batch(2).view(0).resample(2**20, 0), "batch size"),
        (lambda game: game.new_batch(2).step([[0, 0, 0]]), r"shape \(2, 3\), not \(1, 3\)"),
        (lambda game: game.new_batch(2).step([[0], [0, 0]]), r"shape \(2, 3\)"),
        (lambda game: game.new_batch(2).step(np.full((2, 3), np.nan)), "must be integers"),
        (lambda game: game.new_batch(2).reset([0, 1]), "where must be 2 Booleans"),
        (lambda game: game.new_batch(2).masks.fill(True), "read-only"),
        (lambda game: game.batch_from([]), "empty"),
        (lambda game: game.batch_from([runnerup.make_game("why_first").new_state()]), "states"),
    ],
)
def test_bad_arguments_are_named(game, call, message):
    with pytest.raises(ValueError, match=message):
        call(game)
