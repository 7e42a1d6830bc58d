"""What a report says, for each kind of results. The first section's title is the report's."""

import dataclasses

from runnerup.base.text import as_typed
from runnerup.benchmarks.matches.summaries import returns_differ
from runnerup.benchmarks.report.blocks import (
    Block,
    IntervalPlot,
    Section,
    Table,
    in_one_cell,
)
from runnerup.benchmarks.report.combining import deals_of
from runnerup.benchmarks.report.exploit_blocks import exploit_blocks
from runnerup.benchmarks.report.labels import with_short_names
from runnerup.benchmarks.report.match_blocks import match_blocks
from runnerup.benchmarks.report.published import with_published
from runnerup.benchmarks.report.sweep_blocks import sweep_blocks
from runnerup.benchmarks.schema.games import AnyGame, about, is_solo
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.schema.scores import chance_in, score_of
from runnerup.benchmarks.stats.intervals import Estimate

_SCRIPTED = "_scripted"  # An event whose name ends so is no part of the headline.


def sections_of(results: AnyResults) -> list[Section]:
    first, *later = with_short_names(_sections(results), results)
    return [Section(first.title, [*results.cautions, *first.blocks]), *later]


def _sections(results: AnyResults) -> list[Section]:
    match results:
        case Results():
            deals = f"{results.deals:,} unseen deals, each played from every seat"
            return [Section(f"{title_of(results.game)}, {deals}", list(match_blocks(results)))]
        case SuiteResults():
            return _suite(results)
        case ExploitResults():
            title = f"{title_of(results.game)}, responses to {results.agent}"
            return [Section(title, list(exploit_blocks(results)))]
        case SweepResults():
            runs = sum(len(arm.runs) for arm in results.settings)
            counts = f"{runs} training runs, each judged on {results.deals:,} unseen deals"
            return [Section(f"{title_of(results.game)}, {counts}", list(sweep_blocks(results)))]


def title_of(game: AnyGame) -> str:
    options = ", ".join(
        f"{key}={as_typed(value)}" for key, value in about(game).changed_options.items()
    )
    return f"{game.title} ({options})" if options else game.title


def _suite(results: SuiteResults) -> list[Section]:
    deals = deals_of(results)
    title = f"Suite {results.suite}, version {results.suite_version}, {deals:,} deals"
    notes: list[Block] = [f"Skipped {reason}" for reason in results.skipped]
    if deals < results.suite_deals:
        notes.insert(0, f"These are only the first {deals:,} of its {results.suite_deals:,} deals.")
    events = [
        Section(
            title_of(event.game) + ", scripted line-ups" * name.endswith(_SCRIPTED),
            [_renamed(block, name) for block in match_blocks(event)],
        )
        for name, event in results.events.items()
    ]
    beside_ours = with_published(results)
    return [Section(title, [*(_scores(beside_ours) or _overview(beside_ours)), *notes]), *events]


def _renamed(block: Block, event: str) -> Block:
    if isinstance(block, str):
        return block
    return dataclasses.replace(block, name=f"{event}-{block.name}")


def _scores(results: SuiteResults) -> list[Block]:
    main = [event for name, event in results.events.items() if not name.endswith(_SCRIPTED)]
    apart = [event for name, event in results.events.items() if name.endswith(_SCRIPTED)]
    return [
        *_headlines(main, "headline", "the learned line-ups" if apart else "all line-ups"),
        *_headlines(apart, "scripted", "the scripted line-ups")[:1],
    ]


def _headlines(events: list[Results], name: str, line_ups: str) -> list[Block]:
    found = [(title_of(event.game), each) for event in events for each in event.headlines]
    rows = [
        [
            game,
            each.measure,
            each.agent,
            each.worst_against,
            *(in_one_cell(e.mean, e) for e in (each.mean, each.worst)),
        ]
        for game, each in sorted(found, key=lambda pair: (pair[0], pair[1].measure), reverse=True)
    ]
    series: dict[str, dict[str, Estimate]] = {}
    for game, each in found:
        if each.measure == "win share":
            series.setdefault(each.agent, {}).update(
                {f"{game}, mean": each.mean, f"{game}, worst": each.worst}
            )
    title = f"Mean over {line_ups} of opponents, and the worst case"
    headers = ["game", "measure", "agent", "worst line-up"]
    note = "With 95% confidence intervals over deals. The worst case is corrected for selection."
    table = Table(name, title, [*headers, "mean", "worst"], rows, note, len(headers))
    chances = {chance_in(event.game) for event in events}
    chance = chances.pop() if len(chances) == 1 else None
    return [table, IntervalPlot(name, title, "win share", series, chance)] if series else []


def _overview(results: SuiteResults) -> list[Block]:
    cells: dict[tuple[str, str], dict[str, str]] = {}
    series: dict[str, dict[str, Estimate]] = {}
    for event in results.events.values():
        game = event.game
        for label, row in (event.cross_play.table if event.cross_play else {}).items():
            for rival, cell in row.items():
                cells.setdefault((title_of(game), rival), {})[label] = in_one_cell(
                    *score_of(game, cell)
                )
                if not is_solo(game) and returns_differ(row.values()):
                    cells.setdefault((f"{title_of(game)}, return", rival), {})[label] = in_one_cell(
                        cell.mean_return, cell.return_interval
                    )
                if not is_solo(game):
                    series.setdefault(label, {})[f"{title_of(game)} against {rival}"] = (
                        cell.win_share
                    )
    agents = list(dict.fromkeys(label for row in cells.values() for label in row))
    rows = [
        [*pair, *(row.get(label, "") for label in agents)]
        for pair, row in sorted(cells.items(), key=lambda item: item[0][0].endswith("return"))
    ]
    title = "Win share of one agent against each line-up"
    note = "With 95% confidence intervals. In a solo game it is the mean return."
    table = Table("suite", title, ["game", "against", *agents], rows, note, text_columns=2)
    return [table, IntervalPlot("suite", title, "win share", series)] if series else [table]
