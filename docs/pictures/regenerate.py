"""Draw the pictures in this folder anew: python docs/pictures/regenerate.py"""

import dataclasses
from pathlib import Path

import numpy as np
import PIL.Image

import runnerup
from runnerup.agents.naming.catalogue import resolve_all
from runnerup.base.writing import write_atomically
from runnerup.benchmarks import load_results
from runnerup.benchmarks.report.blocks import CurvePlot, IntervalPlot
from runnerup.benchmarks.report.figures import drawn
from runnerup.console.seating import play_out
from runnerup.envs.render.animation import gif, png

RESULTS = Path(__file__).parents[2] / "benchmarks" / "results"
SEED = 7
PLAYERS = ["ppo", "heuristic", "ppo", "random"]
FRAMES, SECONDS_EACH = 26, 0.9
SIZE_IN_THE_OVERVIEW = (640, 400)


def played(name):
    record = runnerup.Record(runnerup.make_game(name), SEED, PLAYERS)
    play_out(record, resolve_all(PLAYERS))
    return record


def picture(record, share):
    """The game when that share of its steps has been played."""
    return runnerup.render_image(record, step=round(share * record.num_steps))


def overview(records, share):
    """All games, two to a row."""
    images = [PIL.Image.fromarray(picture(record, share)) for record in records]
    small = [image.resize(SIZE_IN_THE_OVERVIEW, PIL.Image.Resampling.HAMMING) for image in images]
    return np.vstack([np.hstack(small[first : first + 2]) for first in range(0, len(small), 2)])


def strengths():
    """Each baseline against three of `heuristic`, in the standard suite."""
    series = {agent: {} for agent in ["random", "heuristic", "ppo", "search", "selfplay-v1"]}
    events = load_results(RESULTS / "standard-v2").events
    for suite in ["standard-v2", "standard-search"]:
        for event in map(load_results(RESULTS / suite).events.get, events):
            for agent, row in event.cross_play.table.items():
                if agent in series and "heuristic" in row:
                    series[agent][event.game.title] = row["heuristic"].win_share
    return IntervalPlot("", "", "win share against three of heuristic", series, reference=0.25)


def ablation():
    """The learning curves of the arms that differ most."""
    arms = {"quick": "quick", "adam": "with Adam", "basic": "basic"}
    curves = [
        dataclasses.replace(curve, name=name)
        for arm, name in arms.items()
        for curve in load_results(RESULTS / f"ablation-{arm}").curves[:2]
    ]
    return CurvePlot("", "", curves, reference=0.25)


def nash_conv():
    results = load_results(RESULTS / "methods-small2")
    curves = [curve for curve in results.curves if curve.measure == "NashConv"]
    return CurvePlot("", "", curves, results.nash_conv_of_exact, "CFR+")


def regenerate(folder):
    records = [played(name) for name in runnerup.games()]
    for record in records:
        write_atomically(folder / f"{record.game.name}.png", png(picture(record, 0.68)))
    frames = (overview(records, share) for share in np.linspace(0, 1, FRAMES))
    write_atomically(folder / "games.gif", gif(frames, SECONDS_EACH))
    for plot in (strengths, ablation, nash_conv):
        write_atomically(folder / f"{plot.__name__}.svg", drawn(plot())["svg"])


if __name__ == "__main__":
    regenerate(Path(__file__).parent)
