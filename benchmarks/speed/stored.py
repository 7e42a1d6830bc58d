"""The file of `runnerup speed --out`: its figures as JSON, and what they were measured with."""

import dataclasses
import os
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from llvmlite import binding

from runnerup.base.versions import TRAINING_PACKAGES, versions_with
from runnerup.base.writing import write_json

FORMAT_VERSION = 2
_PEERS = "pgx", "jax", "open_spiel", "pettingzoo"


def save_figures(path: Path, figures: Mapping[str, Sequence[Any]], **arguments: float) -> None:
    """Each of `figures` is a table, whose rows are dataclasses."""
    versions = versions_with(*_PEERS, *TRAINING_PACKAGES)
    machine = {
        "system": platform.system(),
        "processor": binding.get_host_cpu_name(),
        "cores": os.cpu_count(),
    }
    content = {"format_version": FORMAT_VERSION, **arguments, **machine, "versions": versions}
    tables = {name: [*map(dataclasses.asdict, rows)] for name, rows in figures.items()}
    write_json(path, content | tables)
