"""Drawing a report's plots, at the width of a paper's text."""

import io
import itertools
import warnings
from collections.abc import Iterable, Sequence

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from runnerup.base.arrays import Bools, Floats
from runnerup.base.text import printable
from runnerup.benchmarks.report.blocks import CurvePlot, HeatMap, IntervalPlot, Plot, number
from runnerup.benchmarks.stats.intervals import Estimate

_WIDTH = 6.5
_LONGEST_LABEL = 52
_LEAST_REACH = 0.05  # Of a heat map's scale, so that noise is never drawn in full colour.
# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes serve for print.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_MARKERS = "osD^vP"
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # Or a name with two dollar signs would be a formula.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "runnerup",  # With no dates either, the same results give the same files.
    "pdf.fonttype": 42,  # Many journals refuse the default, Type 3.
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def drawn(plot: Plot) -> dict[str, bytes]:
    """The plot's file, by suffix. It has no title, since a paper gives it a caption."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The SVG leaves fonts to its viewer.
        figure = Figure(layout="constrained")
        match plot:
            case IntervalPlot():
                _intervals(figure, plot)
            case HeatMap():
                _heat_map(figure, plot)
            case CurvePlot():
                _curves(figure, plot)
        files = {}
        for suffix, metadata in _NO_DATE.items():
            content = io.BytesIO()
            figure.savefig(content, format=suffix, metadata=metadata)
            files[suffix] = content.getvalue()
        return files


def _intervals(figure: Figure, plot: IntervalPlot) -> None:
    rows = list(dict.fromkeys(row for series in plot.series.values() for row in series))
    count, axes = len(plot.series), figure.add_subplot()
    has_legend = any(plot.series)
    height = 0.7 + len(rows) * (0.2 + 0.06 * count) + 0.3 * has_legend
    figure.set_size_inches(_WIDTH, min(height, 40))
    handles, span = [], _span(e for series in plot.series.values() for e in series.values())
    for index, series in enumerate(plot.series.values()):
        heights = [rows.index(row) + 0.7 * ((index + 0.5) / count - 0.5) for row in series]
        means = [estimate.mean for estimate in series.values()]
        ends, is_open = _ends([*series.values()], span)
        axes.hlines(heights, *ends, color=_colour(index), linewidth=1.5)
        for side, arrow in enumerate("<>"):
            at = is_open[side]
            axes.plot(ends[side, at], np.array(heights)[at], arrow, color=_colour(index))
        handles += axes.plot(means, heights, _marker(index), color=_colour(index), markersize=4)
    if plot.reference is not None:
        axes.axvline(plot.reference, color="#777777", linestyle=":", linewidth=1)
    for row in range(0, len(rows), 2) if count > 1 else []:
        axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
    axes.set_yticks(range(len(rows)), _labels(rows))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    dotted = "; chance is dotted" if plot.reference else ""
    axes.set_xlabel(f"{plot.axis}, with 95% confidence intervals{dotted}")
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    if has_legend:
        _legend(figure, handles, list(plot.series))


def _heat_map(figure: Figure, plot: HeatMap) -> None:
    columns = list(next(iter(plot.cells.values())))
    values = np.array([[row[column] for column in columns] for row in plot.cells.values()])
    figure.set_size_inches(max(_WIDTH, 2.5 + 0.5 * len(columns)), max(1.2 + 0.4 * len(values), 2.4))
    # A colour is as deep for the same distance from chance, on either side.
    reach = max(float(abs(values - plot.chance).max()), _LEAST_REACH)
    axes, scale = figure.add_subplot(), CenteredNorm(plot.chance, reach)
    mesh = axes.pcolormesh(values, cmap="RdBu", norm=scale, edgecolors="white", linewidth=1.5)
    for row, column in itertools.product(*map(range, values.shape)):
        is_dark = abs(scale(values[row, column]) - 0.5) > 0.3
        text, colour = number(values[row, column]), "white" if is_dark else "black"
        axes.text(column + 0.5, row + 0.5, text, color=colour, ha="center", va="center", size=8)
    crowded = max(map(len, columns)) * len(columns) > 48
    slant = {"rotation": 25, "ha": "right"} if crowded else {}
    axes.set_xticks(np.arange(len(columns)) + 0.5, _labels(columns, 28), **slant)  # type: ignore[arg-type]
    axes.set_yticks(np.arange(len(values)) + 0.5, _labels(list(plot.cells), 28))
    axes.set(xlabel="in the other seats", ylabel="in one seat")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    ends = max(plot.chance - reach, 0), min(plot.chance + reach, 1)
    ticks = [ends[0], plot.chance, ends[1]]
    figure.colorbar(mesh, label="win share", ticks=ticks, format="%.2f", aspect=12).ax.set_ylim(
        ends
    )


def _curves(figure: Figure, plot: CurvePlot) -> None:
    measures = list(dict.fromkeys(curve.measure for curve in plot.curves))
    names = list(dict.fromkeys(curve.name for curve in plot.curves))
    figure.set_size_inches(_WIDTH, 2.6 + 0.1 * len(names))
    panels: Sequence[Axes] = figure.subplots(1, len(measures), squeeze=False)[0]
    handles, span = {}, _span(each for curve in plot.curves for each in curve.intervals)
    for curve in plot.curves:
        axes, index = panels[measures.index(curve.measure)], names.index(curve.name)
        marker = _marker(index) if len(curve.steps) <= 30 else ""
        across = np.array(curve.cpu_seconds if plot.by_cpu_time else curve.steps)
        (handles[curve.name],) = axes.plot(
            across, curve.values, color=_colour(index), marker=marker, markersize=3
        )
        if curve.intervals:
            ends, is_open = _ends(curve.intervals, span)
            axes.fill_between(across, *ends, color=_colour(index), alpha=0.2, linewidth=0)
            for side, arrow in enumerate("v^"):
                at = is_open[side]
                axes.plot(across[at], ends[side, at], arrow, color=_colour(index))
    for axes, measure in zip(panels, _labels(measures), strict=True):
        axes.set(xlabel="CPU time (s)" if plot.by_cpu_time else "steps", ylabel=measure)
        if plot.reference is not None:
            axes.axhline(plot.reference, color="#777777", linestyle=":", linewidth=1)
            place = axes.get_yaxis_transform()
            axes.text(0.01, plot.reference, plot.label, transform=place, va="bottom")
        axes.set_xlim(left=0)
        if not plot.by_cpu_time:
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid()
    _legend(figure, list(handles.values()), list(handles))


def _span(estimates: Iterable[Estimate]) -> tuple[float, float]:
    """From well below the least finite figure to well above the greatest."""
    figures = [x for each in estimates for x in (each.low, each.mean, each.high) if np.isfinite(x)]
    least, most = min(figures, default=0), max(figures, default=0)
    return least - 0.15 * (most - least), most + 0.15 * (most - least)


def _ends(estimates: Sequence[Estimate], span: tuple[float, float]) -> tuple[Floats, Bools]:
    """The low and the high ends, and which are unbounded. Those get an arrow at the plot's edge."""
    ends = np.array([[each.low for each in estimates], [each.high for each in estimates]])
    return ends.clip(*span), np.isinf(ends)


def _legend(figure: Figure, handles: Sequence[matplotlib.artist.Artist], names: list[str]) -> None:
    labels = _labels(names)
    columns = max(min(len(names), 80 // (max(map(len, labels)) + 6)), 1)
    legend = figure.legend(handles, ["."] * len(names), loc="outside upper center", ncols=columns)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # Given above, one that begins with an underscore might be dropped.


def _labels(names: list[str], longest: int = _LONGEST_LABEL) -> list[str]:
    """Paths tend to differ at their ends, so a long name loses its middle."""
    half = longest // 2
    texts = map(printable, names)
    return [
        text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}" for text in texts
    ]


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]
