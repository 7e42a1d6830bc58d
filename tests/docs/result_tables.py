"""The docs' tables of figures, from the results in `benchmarks/results`."""

import functools

import runnerup
from runnerup.benchmarks import load_results
from runnerup.benchmarks.report.blocks import in_one_cell
from runnerup.benchmarks.report.sections import title_of
from runnerup.benchmarks.schema.scores import score_of
from tests.docs.pages import ROOT, table

RESULTS = ROOT / "benchmarks" / "results"
BASELINES = ["random", "heuristic", "search", "ppo", "selfplay-v1", "exact"]
QUICK = ["heuristic", "ppo", "selfplay-v1"]
RIVALS = ["random", "heuristic", "ppo"]
EXPLOITS = ["why_first-selfplay-v1", "why_first-selfplay", "why_first-ppo"]
EXPLOITS += ["pod_racing-selfplay-v1", "pod_racing-selfplay", "small2"]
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
    for name, event in results("standard-v2").events.items():
        slow = results("standard-search").events[name]
        yield event.game, event.cross_play.table | slow.cross_play.table


def score_in(game, result):
    return plus_or_minus(score_of(game, result)[1])


def standard():
    rows = [
        [title_of(game), rival]
        + [score_in(game, cells[a][rival]) if rival in cells.get(a, ()) else "" for a in BASELINES]
        for game, cells in standard_events()
        for rival in cells["random"]
        if rival != "random"
    ]
    return table(["game", "against", *BASELINES], rows)


def headlines(game, measure="win share"):
    event = results("population-v2").events[game]
    return {each.agent: each for each in event.headlines if each.measure == measure}


def headline():
    figures = [("mean", "", "mean"), ("worst case", "", "worst"), ("scripted", "_scripted", "mean")]
    rows = [
        [runnerup.make_game(game).title, figure]
        + [plus_or_minus(getattr(headlines(game + event)[a], field)) for a in QUICK]
        for game in ("why_first", "pod_racing", "second_chance")
        for figure, event, field in figures
    ]
    return table(["game", "win share", *(f"`{agent}`" for agent in QUICK)], rows)


def population():
    rows = [
        [f"`{agent}`", plus_or_minus(each.mean), plus_or_minus(each.worst)]
        for agent, each in headlines("pod_racing", "return").items()
    ]
    return table(["agent", "mean return", "worst case"], rows)


def plus_or_minus(estimate):
    reach = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"{estimate.mean:z.3f} ± {reach:.3f}"


def selfplay():
    rows = []
    for game in ("why_first", "second_chance", "pod_racing"):
        found = results(f"selfplay-{game}")
        cell = found.cross_play.table["selfplay-v1"]["selfplay-v0"]
        share = in_one_cell(cell.win_share.mean, cell.win_share)
        rows.append([title_of(found.game), f"{found.deals:,}", share])
    return table(["game", "deals", "win share"], rows)


def responses():
    rows = []
    for name in EXPLOITS:
        found = results(f"exploit-{name}")
        method = found.chosen.get(found.measure, "trained")
        for each in found.responses + found.shipped:
            if each.method == method or (each.method == "search" and found.searched):
                gain = in_one_cell(each.return_gain, each.return_gain_interval, "+.3f")
                rows.append([title_of(found.game), f"`{found.agent}`", each.method, gain])
    return table(["game", "against copies of", "response", "gain in return"], rows)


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


def steps_of(setting):
    return f"{setting.settings['steps'] / 1e6:g} million"
