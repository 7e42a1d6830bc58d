"""What there is to tell of Why First?."""

from typing import NamedTuple

from runnerup.base.arrays import Records
from runnerup.base.text import listed
from runnerup.envs.core import raw
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import NEUTRAL, SEAT_COLOURS
from runnerup.envs.core.display.wording import won
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.tables import copy_tables
from runnerup.envs.why_first.rules import (
    LEO,
    NO_CARD,
    SECOND,
    Table,
    move_figures,
)


class Play(NamedTuple):
    figure: int
    card: int
    target: int


def status(scene: Scene) -> str:
    table: Table = scene.table
    return f"Stage {table.stage} of {scene.setup.num_stages}, round {table.rounds_played + 1}"


def outcome(scene: Scene) -> str:
    table: Table = scene.table
    winners = [figure for figure in figures(scene) if table.total_standings[figure] == SECOND]
    if not winners:
        return "All totals are level, so everyone shared the win"
    names = [who(scene, figure) for figure in winners]
    return f"{won(names)} with {table.totals[winners[0]]}, the second-highest total"


def events(scene: Scene) -> list[str]:
    before: Table = scene.before
    after, plays = after_the_round(scene), last_plays(scene)
    lines = [f"{told(scene, play)}." for play in plays]
    for figure in figures(scene):
        start, end = before.figures[figure], after.figures[figure]
        if end - start != sum(play.card for play in plays if play.target == figure):
            lines.append(f"{who(scene, figure)} stopped on {end}, where the track ends.")
    if before.rounds_played == scene.setup.num_rounds - 1:
        spaces = listed(after.figures[: scene.setup.num_figures])
        lines.append(f"Stage {before.stage} ended with the figures on {spaces}.")
        lines.append(_scoring(scene, after))
    return lines


def figures(scene: Scene) -> range:
    return range(scene.setup.num_figures)


def is_leo(scene: Scene, figure: int) -> bool:
    return figure == LEO == scene.game.num_players


def who(scene: Scene, figure: int) -> str:
    return "Leo" if is_leo(scene, figure) else scene.who(figure)


def label(scene: Scene, figure: int) -> str:
    return "L" if is_leo(scene, figure) else str(figure)


def colour(scene: Scene, figure: int) -> str:
    return NEUTRAL if is_leo(scene, figure) else SEAT_COLOURS[figure]


def cards_of(scene: Scene, figure: int) -> list[str | None]:
    """A hand, lowest first, or Leo's pile, top first. A card that is hidden is None."""
    table: Table = scene.table
    leo = is_leo(scene, figure)
    kinds = table.hands[figure, table.rounds_played : scene.setup.num_rounds - leo]
    if not scene.shows_secrets_of(figure):
        return [None] * len(kinds)
    return [f"{scene.setup.values[kind]:+d}" for kind in (kinds if leo else sorted(kinds))]


def last_plays(scene: Scene) -> list[Play]:
    """The cards of the last round, which may be that of the stage before."""
    return plays_in(scene, (scene.table.rounds_played - 1) % scene.setup.num_rounds)


def told(scene: Scene, play: Play) -> str:
    return f"{who(scene, play.figure)} played {play.card:+d} on {who(scene, play.target)}"


def plays_in(scene: Scene, past: int) -> list[Play]:
    table: Table = scene.table
    return [
        Play(figure, int(table.played[past, figure]), int(table.targets[past, figure]))
        for figure in figures(scene)
        if table.played[past, figure] != NO_CARD
    ]


def after_the_round(scene: Scene) -> Table:
    """The figures as the last round left them, before a new stage put them back on 0."""
    table: Table = scene.table
    if table.rounds_played > 0 or scene.before is None:
        return table
    tables = copy_tables(raw.tables(scene.states[-2]))
    tables["played"], tables["targets"] = table.played, table.targets
    _move_figures(tables, raw.setups(scene.game))
    moved: Table = tables[0]
    return moved


def _scoring(scene: Scene, table: Table) -> str:
    scorers = [figure for figure in figures(scene) if table.figure_standings[figure] == SECOND]
    if not scorers:
        return "All were level, so nobody scored."
    names = listed(who(scene, figure) for figure in scorers)
    return f"{names} came second and scored {table.figures[scorers[0]]}."


@entry_point
def _move_figures(tables: Records, setups: Records) -> None:
    move_figures(tables[0], setups[0])
