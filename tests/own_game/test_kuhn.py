"""The example's rules, and what a game gets with nothing but rules and observations."""

import collections
import itertools
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test

import runnerup
from runnerup.cli import main
from runnerup.testing import check_game
from tests.seeing import type_in
from tests.support import assert_frequencies, play

JACK, QUEEN, KING = range(3)


def dealt(game, first, second, *moves):
    cards = [first, second, 3 - first - second]
    state = game.state_from(game.new_state(0).position() | {"cards": cards}, seed=0)
    for move in moves:
        play(state, [move])
    return state


def test_it_passes_check_game(game):
    check_game("kuhn")


@pytest.mark.parametrize(
    ("moves", "with_the_higher_card", "with_the_lower"),
    [
        ("pass pass", 1, -1),
        ("pass bet pass", -1, -1),
        ("pass bet bet", 2, -2),
        ("bet pass", 1, 1),
        ("bet bet", 2, -2),
    ],
)
def test_every_ending(game, moves, with_the_higher_card, with_the_lower):
    for first, second in itertools.permutations(range(3), 2):
        state = dealt(game, first, second, *moves.split())
        won = with_the_higher_card if first > second else with_the_lower
        assert (state.done, state.returns, state.winners) == (True, [won, -won], [int(won < 0)])


def test_deals_and_determinizations_are_uniform(game):
    deals = (tuple(game.new_state(seed).position()["cards"]) for seed in range(1200))
    assert_frequencies(
        collections.Counter(deals), dict.fromkeys(itertools.permutations(range(3)), 1 / 6)
    )
    rivals = (dealt(game, QUEEN, KING).resample(0, k).position()["cards"][1] for k in range(400))
    assert_frequencies(collections.Counter(rivals), {JACK: 0.5, KING: 0.5})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cards": [0, 100, 1]}, "index out of bounds"),
        ({"cards": [0, 1000, 1]}, r"cards\[1\] must be an integer from -128 to 127"),
        ({"cards": [0, 1]}, "cards must have 3 entries"),
        ({"steps": 50}, "index out of bounds"),
        ({"seed": 1}, "unknown position key 'seed'"),
    ],
)
def test_a_bad_position_is_refused(game, change, message):
    with pytest.raises(ValueError, match=message):
        game.state_from(game.new_state(0).position() | change)


def test_a_fast_kernel_refuses_a_call_from_python():
    with pytest.raises(TypeError, match="stream is a fast kernel, which only other kernels"):
        runnerup.kit.stream(np.uint64(1), 0, 0)


def test_search_rolls_out_at_random(game):
    search = runnerup.make_agent("search", game, seed=0)
    facing_a_bet = game.batch_from([dealt(game, QUEEN, card, "bet") for card in (JACK, KING)])
    assert search.act(facing_a_bet.view(1)).tolist() == [0, 1]
    assert search.act(dealt(game, KING, JACK).view(0)).tolist() == [1]


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("heuristic", "kuhn has no heuristic"),
        ("ppo", "ppo has no weights for kuhn: make your own"),
        ("exact", "only why_first and first_to_reverse are solved exactly, not kuhn"),
    ],
)
def test_what_it_lacks_is_named(game, agent, message):
    with pytest.raises(ValueError, match=message):
        runnerup.make_agent(agent, game)


@pytest.mark.filterwarnings("ignore")
def test_every_interface(game):
    api_test(runnerup.env("kuhn"))
    parallel_api_test(runnerup.parallel_env("kuhn-v0"))
    check_env(gymnasium.make("runnerup/kuhn-v0").unwrapped, skip_render_check=True)
    vector = gymnasium.make_vec("runnerup/kuhn-v0", 4, opponents="search")
    assert vector.reset(seed=0)[0].shape == (4, 11)
    state = game.new_state(0)
    assert state.global_state().tolist() == [*state.observe(0), *state.observe(1)]


def test_it_is_shown_as_its_observation(game):
    state = dealt(game, KING, JACK, "bet")
    assert runnerup.render_text(state, seat=1).splitlines() == [
        "Kuhn poker  player_1 to act",
        "seat   0 1",
        "card   1 0 0",
        "moves  [0 1] [0 0] [0 0]",
    ]
    assert re.search("seat_0_card +0 0 1", runnerup.render_text(state))
    assert not np.array_equal(*(runnerup.render_image(state, seat) for seat in (0, 1)))


def test_every_command(game, monkeypatch, capsys):
    type_in(monkeypatch, "hint", "help", "bet", "bet")
    small = "--steps 200 --set games_per_rollout=64 --set evaluation_deals=4"
    for command in [
        "games",
        "play kuhn --seed 1 --save played.json",
        "replay played.json --html game.html",
        "watch kuhn --seed 2 --gif game.gif",
        f"train kuhn --opponents league --out run {small}",
        "benchmark kuhn --agents run search random --cross-play --deals 8 --workers 1 --out cross",
        "report cross",
        f"exploit kuhn run --deals 8 --search-deals 2 --workers 1 {small}",
        f"sweep kuhn --seeds 0 1 --deals 8 --workers 1 {small}",
    ]:
        main(command.split())
    printed = capsys.readouterr().out
    assert "the smallest poker" in printed
    assert "search suggests" in printed
    assert runnerup.load_record("played.json").players == ["you", "random"]
    columns = Path("run/curve.csv").read_text().splitlines()[0]
    assert columns.startswith("steps,win_share_against_random,return_against_random")
    assert "--opponents self past random" in Path("run/run.json").read_text()


def test_self_play_learns_to_call_with_the_king_and_fold_the_jack(game):
    run = runnerup.train.train_agent("kuhn", "run", steps=100_000, greedy=True, evaluations=0)
    facing_a_bet = game.batch_from([dealt(game, QUEEN, card, "bet") for card in (JACK, KING)])
    assert runnerup.make_agent(run, game).act(facing_a_bet.view(1)).tolist() == [0, 1]
