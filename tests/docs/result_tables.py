"""The docs' tables of figures, from the results in `benchmarks/results`."""

import functools

import runnerup
from runnerup.agents.population import PREFIX
from runnerup.benchmarks import load_results
from runnerup.benchmarks.report.blocks import Table, duration, in_one_cell
from runnerup.benchmarks.report.sections import sections_of, title_of
from runnerup.benchmarks.report.text_tables import as_markdown
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.scores import chance_in, score_of
from runnerup.benchmarks.stats.intervals import Estimate
from tests.docs.pages import ROOT, table

RESULTS = ROOT / "benchmarks" / "results"
BASELINES = ["random", "heuristic", "search", "ppo", "exact"]
QUICK = ["random", "heuristic", "ppo", "selfplay-v0"]
RIVALS = ["random", "heuristic", "ppo"]
ABLATION = {
    "quick": "none",
    "sampled": "the agent samples, as it does by default",
    "adam": "Adam instead of SOAP",
    "entropy": "a constant `ent_coef` of 0.05",
    "magnet": "a KL magnet added",
    "averaging": "weight averaging added",
    "basic": "the recipe `basic`, for 2 million steps",
}


@functools.cache
def results(name):
    return load_results(RESULTS / name)


def standard_events():
    """Each event's game, and its table with `search` among the other baselines."""
    for name, event in results("standard-v1").events.items():
        slow = results("standard-search").events[name]
        later = results("selfplay-v1").events[name]
        yield event.game, event.cross_play.table | slow.cross_play.table | later.cross_play.table


def score_in(game, result):
    return plus_or_minus(score_of(game, result)[1])


def standard():
    rows = [
        [title_of(game), rival]
        + [score_in(game, cells[a][rival]) if a in cells else "" for a in BASELINES]
        for game, cells in standard_events()
        for rival in cells["random"]
    ]
    return table(["game", "against", *BASELINES], rows)


def headlines(measure="win share"):
    for event in results("population-v1").events.values():
        yield event.game, {each.agent: each for each in event.headlines if each.measure == measure}


def headline():
    rows = [
        [title_of(game), figure, *(plus_or_minus(getattr(found[a], field)) for a in QUICK)]
        for game, found in headlines()
        for figure, field in [("mean", "mean"), ("worst case", "worst")]
    ]
    return table(["game", "win share", *(f"`{agent}`" for agent in QUICK)], rows)


def population():
    rows = [
        [title_of(game), f"`{agent}`"]
        + [in_one_cell(figure.mean, figure) for figure in (each.mean, each.worst)]
        + [f"`{each.worst_against.removeprefix(PREFIX)}`"]
        for game, found in headlines("return")
        for agent, each in found.items()
    ]
    return table(["game", "agent", "mean return", "worst case", "worst line-up"], rows)


def plus_or_minus(estimate):
    reach = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"{estimate.mean:.3f} ± {reach:.3f}"


def times():
    rows = []
    for name, event in results("standard-v1").events.items():
        timing = [*event.timing, *results("standard-search").events[name].timing]
        cells = {each.name: duration(each.processor_seconds_per_decision) for each in timing}
        rows.append([title_of(event.game), *(cells.get(agent, "") for agent in BASELINES[1:4])])
    return table(["game", *BASELINES[1:4]], rows)


def selfplay():
    rivals, rows = ["random", "heuristic", "ppo", "exact"], []
    for event in results("selfplay-v1").events.values():
        if not is_solo(event.game):
            cells = event.cross_play.table["selfplay-v0"]
            shares = [plus_or_minus(cells[r].win_share) if r in cells else "" for r in rivals]
            rows.append([title_of(event.game), f"{chance_in(event.game):.3f}", *shares])
    return table(["game", "chance", *(f"`{rival}`" for rival in rivals)], rows)


def responses():
    rows = []
    for name in ["why_first-selfplay", "pod_racing-selfplay", "why_first-ppo", "small2"]:
        found = results(f"exploit-{name}")
        method = found.chosen.get(found.measure, "trained")
        response = next(each for each in found.responses if each.method == method)
        share, gain = response.result.win_share, response.gain
        in_return = in_one_cell(response.return_gain, response.return_gain_interval, "+.3f")
        cells = in_one_cell(share.mean, share), in_one_cell(gain.mean, gain, "+.3f")
        rows.append([title_of(found.game), f"`{found.agent}`", response.method, in_return, *cells])
    figures = ["gain in return", "the response's win share", "gain in win share"]
    return table(["game", "against copies of", "response", *figures], rows)


def against_each(setting, rivals=RIVALS):
    figures = map(setting.against.get, rivals)
    return [plus_or_minus(each.interval) for each in figures]


def ablation():
    rows = [
        [change + f", with `{setting.name}`" * ("=" in setting.name), *against_each(setting)]
        for arm, change in ABLATION.items()
        for setting in results(f"ablation-{arm}").settings
    ]
    return table(["change to `quick`", *(f"against `{rival}`" for rival in RIVALS)], rows)


def knowledge():
    rows = []
    for game in runnerup.games():
        for network in ("flat", "entities", "features"):
            own = f"knowledge-{game}-{network}"
            found = results(own if (RESULTS / own).exists() else f"general-{game}")
            (setting,) = found.settings
            named = [title_of(found.game), f"`{setting.settings['policy']}`", steps_of(setting)]
            rows.append(named + against_each(setting, RIVALS[1:]))
    return table(["game", "`policy`", "steps", "against `heuristic`", "against `ppo`"], rows)


def general():
    rows = []
    for name in ("second_chance", "first_to_reverse"):
        found = results(f"general-{name}")
        (setting,) = found.settings
        rows.append(
            [title_of(found.game), steps_of(setting), *against_each(setting, RIVALS[1:]), ""]
        )
    solo = results("general-solo")
    (setting,) = solo.settings
    empty = empty_a_sheet(setting.overall.interval)
    rows.append([title_of(solo.game), steps_of(setting), "", "", empty])
    figures = ["against `heuristic`", "against `ppo`", "empty squares a sheet"]
    return table(["game", "steps", *figures], rows)


def steps_of(setting):
    return f"{setting.settings['steps'] / 1e6:g} million"


def empty_a_sheet(returns):
    empty = Estimate(*(-each / 3 for each in (returns.mean, returns.high, returns.low)))
    return in_one_cell(empty.mean, empty, ".2f")


def first_table_of(name):
    blocks = sections_of(results(name))[0].blocks
    return as_markdown(next(block for block in blocks if isinstance(block, Table)))
