"""Kuhn poker (H. W. Kuhn, 1950). Each player antes 1 and gets one of three cards."""

from itertools import permutations
from typing import Annotated

from runnerup import kit

SEATS, CARDS, MOST_MOVES = 2, 3, 3
JACK, QUEEN, KING = range(CARDS)
PASS, BET = 0, 1  # After a bet, they fold and call.
DEAL, REDRAW = 0, 1  # The random streams.

LAYOUT = kit.Layout(
    seat=kit.Field((SEATS,), "one-hot: this seat's number", axes=("seat_number",)),
    card=kit.Field((CARDS,), "one-hot: jack, queen or king", axes=("card",)),
    moves=kit.Field(
        (MOST_MOVES, 2), "one-hot for each move so far: pass or bet", axes=("turn", "move")
    ),
)
SEAT_AT, CARD_AT, MOVES_AT = (field.start for field in LAYOUT.values())


class Table(kit.BaseTable):
    cards: Annotated[kit.Ints, "i1", CARDS]  # Each seat's, and then the one that is left over.
    moves: Annotated[kit.Ints, "i1", MOST_MOVES]


@kit.kernel
def start(table: Table, setup: kit.BaseSetup) -> None:
    for card in range(CARDS):
        table.cards[card] = card
    kit.shuffle(table.cards, CARDS, kit.stream(table.seed, DEAL, 0))


@kit.kernel
def must_act(table: Table, seat: int) -> bool:
    return seat == table.steps % SEATS


@kit.kernel
def mark_legal(table: Table, setup: kit.BaseSetup, seat: int, mask: kit.Bools) -> None:
    mask[PASS] = mask[BET] = True


@kit.kernel
def play(table: Table, setup: kit.BaseSetup, actions: kit.Ints) -> None:
    seat = table.steps % SEATS
    table.moves[table.steps] = move = actions[seat]
    if table.steps == 0:
        return
    if move == table.moves[table.steps - 1]:  # Both passed, or a bet was called.
        pay(table, setup, int(table.cards[1] > table.cards[0]), 2 if move == BET else 1)
    elif move == PASS:
        pay(table, setup, 1 - seat, 1)


@kit.kernel
def pay(table: Table, setup: kit.BaseSetup, winner: int, stake: int) -> None:
    table.returns[winner] += stake
    table.returns[1 - winner] -= stake
    kit.end_game(table, setup)


@kit.kernel
def redraw(table: Table, setup: kit.BaseSetup, seat: int) -> None:
    """The rival holds either of the other two cards, unless a showdown has told the queen which."""
    own, higher_by = table.cards[seat], 1 + kit.below(kit.stream(table.seed, REDRAW, 0), 0, 2)
    if table.done and own == QUEEN and table.moves[table.steps - 1] == table.moves[table.steps - 2]:
        return
    table.cards[1 - seat] = (own + higher_by) % CARDS
    table.cards[2] = (own + CARDS - higher_by) % CARDS


@kit.kernel
def for_seat(table: Table, setup: kit.BaseSetup, seat: int, out: kit.Floats) -> None:
    out[SEAT_AT + seat] = 1
    out[CARD_AT + table.cards[seat]] = 1
    for step in range(table.steps):
        out[MOVES_AT + 2 * step + table.moves[step]] = 1


class Kuhn(kit.Game):
    name = "kuhn"
    title = "Kuhn poker"
    summary = "Three cards and one bet: the smallest poker with bluffing."
    version = 0
    player_counts = range(SEATS, SEATS + 1)
    structure = kit.Structure(sets=("move",), points_at=("move",))  # Optional.
    rules = kit.Rules(
        table=Table,
        start=start,
        must_act=must_act,
        mark_legal=mark_legal,
        play=play,
        redraw=redraw,
        observation_layout=lambda setup: LAYOUT,
        for_seat=for_seat,
    )

    def __init__(self, *, num_players: int = SEATS) -> None:
        traits = kit.Traits(
            information="imperfect",
            dynamics="sequential",
            recall="perfect",
            min_return=-2,
            max_return=2,
            return_sum=0,
            max_steps=MOST_MOVES,
        )
        super().__init__({"num_players": num_players}, num_moves=2, traits=traits)

    def move_name(self, table: Table, setup: kit.BaseSetup, seat: int, action: int) -> str:
        return "bet" if action == BET else "pass"

    def list_deals(self, setup: kit.BaseSetup) -> list[tuple[dict, float]]:
        """Optional: OpenSpiel's exact algorithms need it."""
        opening = self.new_state(0).position()
        return [(opening | {"cards": list(cards)}, 1 / 6) for cards in permutations(range(CARDS))]
