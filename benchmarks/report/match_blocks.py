"""What a report says of one game's matches."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from runnerup.base.text import listed
from runnerup.benchmarks.matches.summaries import labels_of, returns_differ
from runnerup.benchmarks.report.blocks import (
    INTERVAL,
    Block,
    CurvePlot,
    HeatMap,
    IntervalPlot,
    Table,
    duration,
    in_one_cell,
    in_two_cells,
    interval,
    number,
)
from runnerup.benchmarks.report.open_ends import with_open_ratings
from runnerup.benchmarks.schema.games import AnyGame, is_solo
from runnerup.benchmarks.schema.outcome import (
    NASH_CONV,
    RATING,
    AgentResult,
    CrossPlay,
    Curve,
    Difference,
    Results,
    Timing,
)
from runnerup.benchmarks.schema.scores import chance_in, measure_of, score_of
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.ratings import Ratings

_MOST_COLUMNS = 6


def match_blocks(results: Results) -> Iterator[Block]:
    results = with_open_ratings(results)
    if results.agents:
        yield from _one_match(results)
    if results.cross_play:
        yield from _cross_play(results.game, results.cross_play)
    yield from learning_curves(results.game, results.curves)
    if results.timing:
        yield _timing(results.timing)
    if asked := [each for each in results.timing if each.asked]:
        yield _replies(asked)


def learning_curves(
    game: AnyGame, curves: list[Curve], of_exact: float | None = None
) -> Iterator[Block]:
    if exact := [curve for curve in curves if curve.measure == NASH_CONV]:
        yield from _by_steps_and_time(
            CurvePlot("nash-conv", "Exact NashConv", exact, of_exact, "CFR+")
        )
    if rated := [curve for curve in curves if curve.measure == RATING]:
        yield CurvePlot("rating-by-steps", "Rating of each checkpoint", rated)
    if played := [curve for curve in curves if curve.measure not in (NASH_CONV, RATING)]:
        yield from _by_steps_and_time(
            CurvePlot("learning", "Learning curves", played, chance_in(game))
        )


def _by_steps_and_time(plot: CurvePlot) -> Iterator[Block]:
    yield plot
    if all(curve.cpu_seconds for curve in plot.curves):
        names = f"{plot.name}-by-cpu-time", f"{plot.title}, by CPU time"
        yield CurvePlot(*names, plot.curves, plot.reference, plot.label, by_cpu_time=True)


def plotted(value: float, estimate: Estimate | None) -> Estimate:
    return estimate or Estimate(value, value, value)


def _figures(
    results: Sequence[AgentResult | Difference], style: str = ".3f"
) -> tuple[list[str], list[list[str]]]:
    """The headers, and a row for each."""
    width = 4 if returns_differ(results) else 2
    rows = [
        [
            *in_two_cells(each.win_share, style),
            number(each.mean_return, style),
            interval(each.return_interval, style),
        ]
        for each in results
    ]
    return ["win share", INTERVAL, "mean return", INTERVAL][:width], [row[:width] for row in rows]


def _one_match(results: Results) -> Iterator[Block]:
    game = results.game
    agents = dict(zip(labels_of(a.name for a in results.agents), results.agents, strict=True))
    headers, figures = _figures(results.agents)
    rows = [
        [label, str(agents[label].seats), *row] for label, row in zip(agents, figures, strict=True)
    ]
    yield Table("agents", "In the same games", ["agent", "seats", *headers], rows)
    scores = {label: plotted(*score_of(game, agent)) for label, agent in agents.items()}
    yield IntervalPlot(
        "agents", "In the same games", measure_of(game), {"": scores}, chance_in(game)
    )
    if not is_solo(game) and all(agent.by_seat for agent in results.agents):
        yield _by_seat("seats", game, ["agent"], {(label,): agents[label] for label in agents})
    if results.duels and results.differences:
        yield from _duels(results)
    elif results.differences:
        yield (
            "These results hold one line-up alone, which can favour an agent for its place there. "
            "To learn which agent is better, run their command again."
        )


def _duels(results: Results) -> Iterator[Block]:
    cells = {(a, b): cell for a, row in results.duels.items() for b, cell in row.items()}
    yield _matches("duels", "Duels: one seat against copies of the other", cells)
    what = "A seat of the first minus a seat of the second in the same games, over both their duels"
    yield _differences("differences", "Paired differences", what, results.differences)


def _matches(
    name: str, title: str, cells: Mapping[tuple[str, str], AgentResult], is_detail: bool = False
) -> Table:
    headers, figures = _figures([*cells.values()])
    rows = [[*pair, *row] for pair, row in zip(cells, figures, strict=True)]
    return Table(name, title, ["agent", "against", *headers], rows, "", 2, is_detail)


def _cross_play(game: AnyGame, cross_play: CrossPlay) -> Iterator[Block]:
    table, measure = cross_play.table, measure_of(game)
    rivals = list(dict.fromkeys(rival for row in table.values() for rival in row))
    title = measure.capitalize() + ("" if is_solo(game) else " of one agent against each line-up")
    yield _matrix("cross-play", title, game, table, functools.partial(score_of, game))
    if not is_solo(game) and returns_differ(
        cell for row in table.values() for cell in row.values()
    ):
        yield _matrix(
            "cross-play-returns",
            "Mean return of one agent against each line-up",
            game,
            table,
            lambda cell: (cell.mean_return, cell.return_interval),
        )
    scores = {
        label: {rival: plotted(*score_of(game, cell)) for rival, cell in row.items()}
        for label, row in table.items()
    }
    cells = {(label, rival): cell for label, row in table.items() for rival, cell in row.items()}
    if (chance := chance_in(game)) is None:
        by_agent = {label: row[rivals[0]] for label, row in scores.items()}
        yield IntervalPlot("cross-play", title, measure, {"": by_agent})
    else:
        means = {label: {rival: row[rival].mean for rival in row} for label, row in scores.items()}
        yield HeatMap("cross-play", title, means, chance)
    if cross_play.ratings:
        yield from _ratings(cross_play.ratings)
    yield _matches("returns", "Each match", cells, is_detail=True)
    if cross_play.differences:
        title = "Paired differences against the same opponents"
        what = "The first minus the second"
        yield _differences("cross-play-differences", title, what, cross_play.differences)
    if not is_solo(game):
        yield _by_seat("cross-play-seats", game, ["agent", "against"], cells, is_detail=True)


def _matrix(
    name: str,
    title: str,
    game: AnyGame,
    table: Mapping[str, Mapping[str, AgentResult]],
    score: Callable[[AgentResult], tuple[float, Estimate | None]],
) -> Table:
    rivals = list(next(iter(table.values())))
    cells = [[in_one_cell(*score(row[rival])) for rival in rivals] for row in table.values()]
    if len(rivals) > max(len(table), _MOST_COLUMNS):  # So it runs down the page, and not off it.
        columns = zip(rivals, zip(*cells, strict=True), strict=True)
        return Table(name, title, ["against", *table], [[rival, *each] for rival, each in columns])
    headers = ["agent", *(rival if is_solo(game) else f"against {rival}" for rival in rivals)]
    return Table(
        name, title, headers, [[label, *row] for label, row in zip(table, cells, strict=True)]
    )


def _replies(timing: list[Timing]) -> Table:
    rows = [
        [
            each.name,
            f"{each.asked:,}",
            *(f"{count / each.asked:.1%}" for count in (each.asked_again, each.played_at_random)),
        ]
        for each in timing
    ]
    headers = ["agent", "decisions asked", "asked again", "played at random"]
    return Table("replies", "Replies with no legal answer", headers, rows)


def _ratings(ratings: Ratings) -> Iterator[Block]:
    rows = [[label, *in_two_cells(elo, "+.0f")] for label, elo in ratings.elo.items()]
    among = f" among {listed(ratings.anchors)}" if ratings.anchors else ""
    note = (
        f"Elo ratings under Luce's model, with mean 0{among}. "
        "A lead of 400 wins ten times as often."
    )
    if any(math.isinf(elo.high - elo.low) for elo in ratings.elo.values()):
        note += (
            " Where one side won every game, the games set no limit to a rating: read its bound."
        )
    if not ratings.cycles and len(ratings.elo) > 2:
        note += " The significant results form no cycle."
    yield Table("ratings", "Ratings", ["agent", "rating", INTERVAL], rows, note)
    for cycle in ratings.cycles:
        chain = ", which beats ".join([*cycle[1:], cycle[0]])
        yield f"The results form a cycle: {cycle[0]} beats {chain}. No rating can show that."
    yield IntervalPlot("ratings", "Ratings", "rating", {"": ratings.elo}, 0)


def _differences(name: str, title: str, what: str, differences: list[Difference]) -> Table:
    columns, figures = _figures(differences, "+.3f")
    against = ["against"] if differences[0].against is not None else []
    rows = [
        [
            each.first,
            each.second,
            *([str(each.against)] if against else []),
            "not significant" if each.better is None else each.better,
            *row,
        ]
        for each, row in zip(differences, figures, strict=True)
    ]
    headers = ["first", "second", *against, "better"]
    note = (
        f"{what}, deal by deal, with 95% confidence intervals. "
        "'Better' is significant at a family-wise 5% (max-T bootstrap)."
    )
    return Table(name, title, [*headers, *columns], rows, note, len(headers), bool(against))


def _by_seat(
    name: str,
    game: AnyGame,
    headers: list[str],
    results: Mapping[tuple[str], AgentResult] | Mapping[tuple[str, str], AgentResult],
    is_detail: bool = False,
) -> Table:
    rows = [
        [
            *labels,
            *(in_one_cell(*score_of(game, seat)) for seat in result.by_seat),
            "" if result.interval_ratio is None else number(result.interval_ratio, ".2f"),
        ]
        for labels, result in results.items()
    ]
    columns = [*headers, *(f"seat {seat}" for seat in range(game.num_players)), "width"]
    note = (
        "Width is that of the confidence interval, as a share of its width without duplicate deals."
    )
    return Table(name, "Win share by seat", columns, rows, note, len(headers), is_detail)


def _timing(timing: list[Timing]) -> Table:
    rows = [
        [
            each.name,
            f"{each.decisions:,}",
            duration(each.seconds_per_decision),
            duration(each.processor_seconds_per_decision),
        ]
        for each in timing
    ]
    headers = ["agent", "decisions", "wall time", "CPU time"]
    return Table(
        "time", "Time per decision", headers, rows, "On one thread, for many games at once."
    )
