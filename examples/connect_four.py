"""Connect Four (H. Wexler and N. Strongin, 1974), as a game with a grid, learnt by `general`.

python examples/connect_four.py [STEPS [FOLDER]]

It trains `entities` and the flat policy by self-play, and sets each against `search` and the other.
"""

import sys
from typing import Annotated

import runnerup
from runnerup import kit

SEATS, ROWS, COLUMNS, LINE = 2, 6, 7, 4
LAYOUT = kit.Layout(
    discs=kit.Field((SEATS, ROWS, COLUMNS), "1 for a disc", axes=("seat", "row", "column")),
)


class Table(kit.BaseTable):
    discs: Annotated[kit.Ints, "i1", ROWS, COLUMNS]  # Its seat plus 1, from the bottom row up.


@kit.kernel
def start(table: Table, setup: kit.BaseSetup) -> None:
    pass


@kit.kernel
def must_act(table: Table, seat: int) -> bool:
    return seat == table.steps % SEATS


@kit.kernel
def mark_legal(table: Table, setup: kit.BaseSetup, seat: int, mask: kit.Bools) -> None:
    for column in range(COLUMNS):
        mask[column] = table.discs[ROWS - 1, column] == 0


@kit.kernel
def run_from(table: Table, row: int, column: int, up: int, right: int) -> int:
    """How many discs like this one follow it in this direction."""
    own, count = table.discs[row, column], 0
    row, column = row + up, column + right
    while 0 <= row < ROWS and 0 <= column < COLUMNS and table.discs[row, column] == own:
        row, column, count = row + up, column + right, count + 1
    return count


@kit.kernel
def play(table: Table, setup: kit.BaseSetup, actions: kit.Ints) -> None:
    seat, row = table.steps % SEATS, 0
    column = actions[seat]
    while table.discs[row, column]:
        row += 1
    table.discs[row, column] = seat + 1
    for up, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        ahead = run_from(table, row, column, up, right)
        if 1 + ahead + run_from(table, row, column, -up, -right) >= LINE:
            table.returns[seat], table.returns[1 - seat] = 1, -1
    if table.returns[seat] or table.steps + 1 == ROWS * COLUMNS:
        kit.end_game(table, setup)


@kit.kernel
def for_seat(table: Table, setup: kit.BaseSetup, seat: int, out: kit.Floats) -> None:
    for row in range(ROWS):
        for column in range(COLUMNS):
            if table.discs[row, column]:
                whose = (table.discs[row, column] - 1 + seat) % SEATS
                out[(whose * ROWS + row) * COLUMNS + column] = 1


class ConnectFour(kit.Game):
    name = "connect_four"
    title = "Connect Four"
    summary = "Drop discs until four of one's own are in a line."
    player_counts = range(SEATS, SEATS + 1)
    structure = kit.Structure(
        points_at=("row", "column"),
        marks=lambda game: [
            [[at == move for at in range(COLUMNS)]] * ROWS for move in range(COLUMNS)
        ],
    )
    rules = kit.Rules(
        table=Table,
        start=start,
        must_act=must_act,
        mark_legal=mark_legal,
        play=play,
        observation_layout=lambda setup: LAYOUT,
        for_seat=for_seat,
    )

    def __init__(self, *, num_players: int = SEATS) -> None:
        traits = kit.Traits(
            information="perfect",
            dynamics="sequential",
            min_return=-1,
            max_return=1,
            return_sum=0,
            max_steps=ROWS * COLUMNS,
        )
        super().__init__({"num_players": num_players}, num_moves=COLUMNS, traits=traits)


def main(steps: int = 1_000_000, folder: str = "runs/connect_four", deals: int = 100) -> None:
    game, runs = runnerup.register_game(ConnectFour)(), {}
    for policy in ("entities", "flat"):
        run = runnerup.train.train_agent(game, f"{folder}/{policy}", steps=steps, policy=policy)
        runs[policy] = f"{policy}_run={run}"
    against = ["random", "search", runs["flat"]]
    results = runnerup.benchmarks.run_benchmark(
        game, [*runs.values()], against=against, deals=deals
    )
    for agent, cells in results.cross_play.table.items():
        print(agent, {rival: round(cell.win_share.mean, 3) for rival, cell in cells.items()})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
