"""Faults that are planted in the example must be caught, and named."""

import pytest

import runnerup
from runnerup.testing import check_game
from tests.own_game.kuhn_variants import kuhn_with

OWN_CARD = "out[CARD_AT + table.cards[seat]] = 1"
LEGAL = "mask[PASS] = mask[BET] = True"
NO_REDRAW = "    own, higher_by = ", "    return\n    own, higher_by = "
# One called bet in twenty is returned, though not with the seeds 0 and 1.
LUCKY_SHOWDOWN = (
    "2 if move == BET else 1)",
    "2 if move == BET and kit.below(kit.stream(table.seed, 9, 0), 0, 20) else 1)",
)
FAULTS = {
    "a leak": (
        "the observation's card changes when what seat 0 doesn't know is redrawn, so it is a leak",
        *(OWN_CARD, "out[CARD_AT + table.cards[1 - seat]] = 1"),
    ),
    "a rare leak": (
        "the observation's seat .* leak, after 2 steps",
        OWN_CARD,
        f"{OWN_CARD}\n    out[1] *= table.steps != 2 or table.done or table.cards[0] != KING",
    ),
    "a leak by the mask": (
        "mask changes .* leak",
        *(LEGAL, "mask[PASS], mask[BET] = True, table.cards[1 - seat] != KING"),
    ),
    "a leak by a move's name": (
        "leaks a secret",
        *('"bet" if', 'f"bet against {table.cards[1 - seat]}" if'),
    ),
    "no redraw": ("never depends on table.seed", *NO_REDRAW),
    "a redraw that is always the same": (
        "never depends on",
        "REDRAW, 0), 0, 2)",
        "REDRAW, 0), 0, 1)",
    ),
    "a redraw that stops": (
        "redraw keeps something .* the table's cards, after 1 steps",
        *("if table.done and own", "if table.steps == 1 or table.done and own"),
    ),
    "an ante that no step pays": (
        "start changes returns",
        *(
            "    for card in range(CARDS):",
            "    table.returns[0] = 1\n    for card in range(CARDS):",
        ),
    ),
    "odd win shares": (
        "1/k for each of k winners",
        *("kit.end_game(table, setup)", "table.done, table.win_shares[0] = 1, 0.3"),
    ),
    "dummies that aren't there": ("they never win", "return_sum=0", "return_sum=0, num_dummies=1"),
    "an unknown option": (
        "'deck', which is none",
        "return_sum=0",
        "return_sum=0, random_options=['deck']",
    ),
    "secrets that are denied": (
        "redraw keeps something that seat 0 hasn't observed",
        *(*NO_REDRAW, '"imperfect"', '"perfect"'),
    ),
    "a redraw that peeks": (
        "table.cards then depends on the secrets",
        *("REDRAW, 0), 0, 2)", "REDRAW, 0), table.cards[2], 2)"),
    ),
    "an empty mask": (
        r"seat 0 must act, but its mask is empty, after 2 steps of a game with seed \d+",
        *(LEGAL, "mask[PASS] = mask[BET] = table.steps < 2"),
    ),
    "too many moves": ("past num_moves", "num_moves=2", "num_moves=1"),
    "nobody to act": ("no seat must act", "seat == table.steps % SEATS", "seat == table.steps"),
    "an index out of bounds": (
        "IndexError.*NUMBA_DISABLE_JIT",
        *("table.moves[table.steps] = move", "table.moves[table.steps + 1] = move"),
    ),
    "a wrong bound": (
        "card outside its bounds, 0 to 0.5: it reads as 1",
        'queen or king"',
        'queen or king", high=0.5',
    ),
    "a wrong sum": ("don't add up to the return_sum of 1", "return_sum=0", "return_sum=1"),
    "a wrong return": ("outside min_return to max_return", "max_return=2", "max_return=1"),
    "a wrong length": ("max_steps is 2", "max_steps=MOST_MOVES", "max_steps=2"),
    "wrong dynamics": ("no two seats ever act at once", '"sequential"', '"simultaneous"'),
    "wrong information": ("its information is perfect, but", '"imperfect"', '"perfect"'),
    "no winner": ("nobody ever wins", "kit.end_game(table, setup)", "table.done = 1"),
    "one name for two moves": ("names of their own", 'else "pass"', 'else "Bet"'),
    "a deal that is not listed": (
        "opens as none in list_deals does",
        *("1 / 6) for cards in permutations(range(CARDS))", "1 / 5) for cards in DEALS[1:]"),
        *("class Kuhn(", "DEALS = [*permutations(range(CARDS))]\n\n\nclass Kuhn("),
    ),
    "deals with the wrong chances": (
        "chances of list_deals are not those of real games",
        *("1 / 6) for", "(10 + cards[0] - cards[1]) / 60) for"),
    ),
    "chance after the deal": ("goes on as none in list_deals does", *LUCKY_SHOWDOWN),
    "chance after very many deals": (
        "goes on as none in list_deals does",
        *LUCKY_SHOWDOWN,
        *("1 / 6) for cards in permutations(range(CARDS))]", "1 / 2400) for cards in DEALS * 400]"),
        *("class Kuhn(", "DEALS = [*permutations(range(CARDS))]\n\n\nclass Kuhn("),
    ),
    "chance from elsewhere": (
        "draw all chance from table.seed",
        *("import Annotated\n", "import Annotated\nimport numpy as np\n"),
        *("table.seed, DEAL, 0", "table.seed, DEAL, np.random.randint(0, 99)"),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    message, *edits = FAULTS[fault]
    with pytest.raises(AssertionError, match=f"^kuhn-v0.*{message}"):
        check_game(kuhn_with(*edits).Kuhn)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "kuhn"', 'name = "Kuhn Poker"', "Kuhn.name must be like"),
        ('name = "kuhn"', 'name = "why_first"', "why_first-v0 is runnerup.* already"),
        ("range(SEATS, SEATS + 1)", "range(2, 9)", "player_counts must be a range within 1 to 6"),
        ("num_players: int = SEATS", "num_players: int", "must give num_players a default"),
        ("int = SEATS)", "int = SEATS, ante=1)", "kuhn's options lacks the key 'ante'"),
        ("@kit.kernel\ndef play", "def play", "play must be decorated with @kernel"),
        ("        redraw=redraw,\n", "", "imperfect information, so its rules need redraw"),
        (
            "    moves: Annotated",
            "    round: Annotated",
            "Table.round has the name of an attribute",
        ),
        ('"i1", MOST_MOVES', '"?", MOST_MOVES', "Table.moves must be integers or floats"),
        (
            "(table: Table, seat: int)",
            "(table, setup, seat)",
            r"must_act must take \(table, seat\)",
        ),
        ("version = 0", "display = 'mine'", "display must be a Display, .* not 'mine'"),
        ('"sequential"', '"turns"', "unknown dynamics 'turns'"),
    ],
)
def test_a_wrong_declaration_is_refused(old, new, message):
    with pytest.raises(ValueError, match=message):
        runnerup.register_game(kuhn_with(old, new).Kuhn)()
