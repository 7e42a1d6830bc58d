"""The four kinds of measurement: benchmarks, suites, best responses and sweeps."""

__all__: list[str] = []
