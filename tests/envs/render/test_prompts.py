"""A language model is told the true rewards, and just what its seat observes."""

import re

import numpy as np
import pytest

import runnerup
from tests.own_game.kuhn_variants import kuhn_with
from tests.seeing import random_record
from tests.support import every_game, walk

GAMES = every_game()


def ends_of(game):
    return [random_record(game, seed).state() for seed in range(4)]


def number(pattern, game):
    return float(re.search(pattern.replace("N", r"([-+\d.]*\d)"), game.rules_text())[1])


@pytest.mark.parametrize("options", [{}, {"garnet_value": 0.1234567, "garnets": [0, 50, 3, 3]}])
def test_pod_racing_pays_what_it_says(options):
    game = runnerup.make_game("pod_racing", **options)
    worth, prize = number("garnet is worth N", game), number("winner gains N garnets", game)
    for end in ends_of(game):
        owners = list(dict.fromkeys(racer // 2 for racer in end.result()["placings"]))
        told = -worth * np.sum(end.position()["bids"], axis=1)
        told[owners[0]] += number("winner gets a reward of N", game) + worth * prize
        told[owners[-1]] += number("better ship is placed worst gets N", game)
        assert end.returns == pytest.approx(told)


def test_pod_racing_says_so_when_bids_are_free():
    text = runnerup.make_game("pod_racing", garnet_value=0).rules_text()
    assert "bids cost you nothing" in text
    assert "you lose" not in text


@pytest.mark.parametrize("sheets", [1, 3])
def test_solo_second_chance_pays_what_it_says(sheets):
    game = runnerup.make_game("second_chance", num_players=1, sheets=sheets)
    assert number("You play N sheet", game) == sheets
    assert "1/k" not in game.rules_text()
    for end in ends_of(game):
        empty = sum(end.result()["empty"] + end.result()["past_empty"])
        assert end.returns[0] == empty * number("empty gives a reward of N", game)


@pytest.mark.parametrize("name", ["why_first", "second_chance"])
def test_winners_share_the_reward_as_it_says(name):
    game = runnerup.make_game(name)
    assert "Each of k winners gets a reward of 1/k, and the others get 0." in game.rules_text()
    for end in ends_of(game):
        told = [(seat in end.winners) / len(end.winners) for seat in range(game.num_players)]
        assert end.returns == pytest.approx(told)


@pytest.mark.parametrize("reroll", [False, True])
def test_first_to_reverse_pays_what_it_says_and_offers_only_the_moves_that_it_has(reroll):
    game = runnerup.make_game("first_to_reverse", reroll=reroll)
    assert ("'reroll'" in game.rules_text()) == reroll
    first, others = number("home gets a reward of N", game), number("but get N whatever", game)
    for end in ends_of(game):
        told = [first if place == 1 else others for place in end.result()["places"]]
        assert list(end.returns) == told


@pytest.mark.parametrize("name", GAMES)
def test_only_the_first_line_of_a_text_with_no_secrets_depends_on_who_reads_it(name):
    """So no list starts from the reader's own seat. Secrets are on the lines of their owners."""
    game = GAMES[name]
    state = random_record(game).state(random_record(game).num_steps - 2)
    texts = [state.view(seat).text(0).splitlines()[1:] for seat in range(game.num_players)]
    for seat, lines in enumerate(texts):
        for line in set(lines) - set(texts[0]):
            assert re.match(rf"(0|{seat})( player_|[BC] deck)", line)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("why_first", {"preset": "tiny2", "stages": 2}),
        ("pod_racing", {"track": "SSSSSAAFOO", "garnets": [1, 0, 0, 1]}),
        ("first_to_reverse", {"reroll": True, "turnarounds": [2, 3, 4, 5]}),
        ("second_chance", {"num_players": 2, "deck": ["#####/#####/#####", "####/####"] * 3}),
    ],
)
def test_texts_differ_just_where_observations_do(name, options):
    game, pairs = runnerup.make_game(name, **options), []
    for state in (state for seed in range(6) for state in walk(game, seed) if not state.done):
        for twin in (state, state.resample(1, seed=0)):
            pairs.append((twin.view(1).text(0), twin.observe(1).tobytes()))
    texts, observations = zip(*pairs, strict=True)
    assert len(set(texts)) == len(set(observations)) == len(set(pairs)) < len(pairs)


def test_pod_racing_tells_each_ships_public_facts_under_its_own_name():
    record = random_record(runnerup.make_game("pod_racing"))
    state = record.state(record.num_steps - 2)
    text, position = state.view(2).text(0), state.position()
    for racer in range(8):
        piles = sorted(
            card for pile in ("hands", "decks", "discards") for card in position[pile][racer]
        )
        assert (
            f"{racer // 2}{'BC'[racer % 2]} bid {position['bids'][racer // 2][racer % 2]}. "
            f"Its cards, in all: {' '.join(map(str, piles))}. In the last turn it played "
            f"{position['last_cards'][racer]}, and got {position['last_low_energy'][racer]} new 2"
        ) in text
    assert "Stands on 11 to 15, Asteroid Field on 20 to 25, Flux Zone on 26 to 29" in text


def test_a_users_game_is_told_its_aim_and_the_order_of_its_lists():
    game = kuhn_with().Kuhn()
    assert game.rules_text().endswith("as high as you can. It will be from -2 to 2.")
    first, second = (game.new_state(0).view(seat).text(0) for seat in range(2))
    assert "list the players in the order player_0, player_1." in first
    assert "starts from your own seat is of player_1, player_0, and a list by seat" in second
    assert second.endswith("(one-hot for each move so far: pass or bet): [0 0] [0 0] [0 0]")
    assert second.count("[0 0] [0 0] [0 0]") == 1
