"""Measuring agents against each other, and the environments against their peers."""

from runnerup.benchmarks.duplicate import run_benchmark
from runnerup.benchmarks.intervals import Estimate
from runnerup.benchmarks.outcome import AgentResult, Results

__all__ = ["AgentResult", "Estimate", "Results", "run_benchmark"]
