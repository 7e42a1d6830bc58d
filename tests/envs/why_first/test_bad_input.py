import re

import pytest

from runnerup import make_game

POSITION = {
    "stage": 1,
    "figures": [0, 0, 0],
    "totals": [0, 0, 0],
    "hands": [[-1, 2, 5], [-3, 1, 4]],
    "leo_cards": [3, -1],
}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_players": 7}, "num_players must be an integer from 2 to 6, not 7"),
        ({"num_players": "4"}, "num_players must be an integer from 2 to 6, not '4'"),
        ({"stages": 0}, "stages must be an integer from 1 to 10, not 0"),
        ({"stages": True}, "stages must be an integer from 1 to 10, not True"),
        ({"deck": [0] + [1] * 30}, "deck must not hold a card of 0"),
        ({"deck": [10] * 30}, "deck[0] must be an integer from -9 to 9, not 10"),
        ({"deck": [1] * 19}, "deck has 19 cards, but 4 players need 20"),
        ({"deck": [1] * 13, "num_players": 2}, "deck has 13 cards, but 2 players need 14"),
        ({"deck": range(10**9)}, "deck must have 0 to 10000 entries"),
        ({"deck": "123"}, "deck must be a list"),
        ({"stage": 2}, "unknown why_first option 'stage': did you mean 'stages'?"),
    ],
)
def test_a_bad_option(options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make_game("why_first", **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stage": 6}, "stage must be an integer from 1 to 5"),
        ({"figures": [17, 0, 0]}, "figures[0] must be an integer from -12 to 16"),
        ({"figures": [0, 0]}, "figures must have 3 entries"),
        ({"totals": [0, 81, 0]}, "totals[1] must be an integer from -60 to 80"),
        ({"hands": [[1, 2, 3], [1, 2]]}, "hands must be of one size"),
        ({"hands": [[1, 2, 5], [1, 2, 5]]}, "2 cards of +5, but the deck has 1"),
        ({"hands": [[1, 2, 7], [1, 2, 3]]}, "hands[0] has a +7, but the deck has none"),
        ({"hands": [[], []], "leo_cards": []}, "hands can only be empty once the last stage"),
        ({"leo_cards": [1]}, "leo_cards must have 2 entries"),
        ({"played": [["+5 on 0", "+1 on 0", "+1 on leo"]]}, "2 cards of +5"),
        ({"played": [["+1 on 0", "+1 on 0", "+1 on 0"]]}, "goes on its own figure"),
        ({"played": [["+1 on 5", "+1 on 0", "+1 on leo"]]}, "'+1 on 5', not a move"),
        ({"played": [[]] * 3}, "played must have 0 to 2 entries"),
    ],
)
def test_an_impossible_position(change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make_game("why_first", num_players=2).state_from(POSITION | change)


def test_a_move_that_is_not_legal_is_named():
    state = make_game("why_first", num_players=2).state_from(POSITION)
    with pytest.raises(ValueError, match=re.escape("'+4 on 1' is not a legal move for seat 0")):
        state.action_from_name(0, "+4 on 1")
