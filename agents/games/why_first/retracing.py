"""Back to the start of the stage, when the hands were dealt."""

import numpy as np

from runnerup.base.arrays import Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.tables import rows_of
from runnerup.envs.why_first.rules import NO_CARD


def retrace(game: Game, tables: Records) -> tuple[Records, Ints]:
    """The last cards of the stage before, which were on show then, are forgotten."""
    setup, start = raw.setups(game)[0], rows_of(tables, np.arange(len(tables)))
    seats, is_known = np.arange(game.num_players), tables["played"][:, 0, 0] != NO_CARD
    rounds = tables["rounds_played"] * is_known  # A position may leave out the earlier rounds.
    values = setup["values"][: setup["num_kinds"]]
    actions = np.full((rounds.max(), len(tables), game.num_players), -1)
    for earlier in range(rounds.max()):
        rows = rounds > earlier
        kinds = np.searchsorted(values, tables["played"][rows, earlier])
        offsets = setup["offset_of"][seats, tables["targets"][rows, earlier][:, seats]]
        actions[earlier, rows] = kinds[:, seats] * setup["num_figures"] + offsets
        start["hands"][rows, :, earlier] = kinds
    for name in ("rounds_played", "figures", "figure_standings", "played", "targets"):
        start[name] = 0
    start["unplayed"], start["steps"] = setup["deck"], tables["steps"] - rounds
    return start, actions
