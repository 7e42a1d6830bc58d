"""A benchmark's results, and the file that keeps them."""

import dataclasses
from pathlib import Path

from runnerup.benchmarks.intervals import Estimate
from runnerup.envs.core.files import write_json
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of, versions_with

FORMAT_VERSION = 1
RESULTS_FILE = "results.json"


@dataclasses.dataclass(frozen=True)
class AgentResult:
    name: str
    seats: int  # How many it held in each game. Its figures are for one of them.
    win_share: Estimate
    mean_return: float
    return_interval: Estimate | None


@dataclasses.dataclass(frozen=True)
class Results:
    game: Game
    deals: int
    seed: int
    agents: list[AgentResult]


def save_results(results: Results, folder: Path) -> None:
    content = {
        "format_version": FORMAT_VERSION,
        **identity_of(results.game),
        "versions": versions_with(),
        "deals": results.deals,
        "seed": results.seed,
        "agents": [dataclasses.asdict(agent) for agent in results.agents],
    }
    write_json(folder / RESULTS_FILE, content)
