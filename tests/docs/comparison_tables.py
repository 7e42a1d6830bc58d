"""The tables of the standard methods' comparison."""

import statistics
import tomllib

from tests.docs.pages import ROOT, table
from tests.docs.result_tables import plus_or_minus, results

FOLDER = ROOT / "examples" / "comparison"


def arms_in(name):
    """Each arm's settings, with those that all share."""
    content = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    shared = {key: value for key, value in content.items() if not isinstance(value, dict)}
    return {arm: shared | own for arm, own in content.items() if arm not in shared}


def cell(aggregate):
    return plus_or_minus(aggregate.interval)


def seconds(arm):
    return f"{statistics.mean(run.cpu_seconds for run in arm.runs):.0f}"


def methods():
    rows, presets = [], ["tiny2", "small2", "small3"]
    sweeps = [results(f"methods-{game}").settings for game in [*presets, "why_first"]]
    for *small, full in zip(*sweeps, strict=True):
        (score,) = (each for each in full.suite if each.measure == "win share")
        figures = [*(cell(each.nash_conv) for each in small), cell(score.mean), cell(score.worst)]
        rows.append([full.name, *figures, ", ".join(map(seconds, [*small, full]))])
    full_game = ["full game: mean win share", "worst case", "CPU seconds a run"]
    return table(["method", *(f"`{preset}`" for preset in presets), *full_game], rows)
