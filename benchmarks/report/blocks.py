"""The parts of a report, in no particular format, and how its numbers are written."""

import math
from dataclasses import dataclass, field
from typing import TypeAlias

from runnerup.benchmarks.schema.outcome import Curve
from runnerup.benchmarks.stats.intervals import Estimate

INTERVAL = "95% CI"


@dataclass(frozen=True)
class Table:
    name: str  # Of its files.
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1  # The rest hold numbers.
    is_detail: bool = False  # Then it is folded on the page, and left out of the terminal.


@dataclass(frozen=True)
class IntervalPlot:
    name: str
    title: str
    axis: str
    series: dict[str, dict[str, Estimate]]  # By colour, and then by row.
    reference: float | None = None


@dataclass(frozen=True)
class HeatMap:
    name: str
    title: str
    cells: dict[str, dict[str, float]]
    chance: float


@dataclass(frozen=True)
class CurvePlot:
    name: str
    title: str
    curves: list[Curve]
    reference: float | None = None
    label: str = "chance"  # Of the reference.
    by_cpu_time: bool = False


Plot: TypeAlias = IntervalPlot | HeatMap | CurvePlot
Block: TypeAlias = Table | Plot | str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)


def number(value: float, style: str = ".3f") -> str:
    text = format(value, style)
    return text if float(text) else format(0, style.lstrip("+"))  # Never "-0.000".


def interval(estimate: Estimate | None, style: str = ".3f") -> str:
    if estimate is None:
        return ""
    ends = estimate.low, estimate.high
    return " to ".join("unbounded" if math.isinf(end) else number(end, style) for end in ends)


def in_two_cells(estimate: Estimate, style: str = ".3f") -> list[str]:
    return [number(estimate.mean, style), interval(estimate, style)]


def in_one_cell(value: float, estimate: Estimate | None, style: str = ".3f") -> str:
    return number(value, style) + (f" ({interval(estimate, style)})" if estimate else "")


def duration(seconds: float) -> str:
    for unit, size in [("s", 1), ("ms", 1e-3)]:
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds * 1e6:.1f} µs"
