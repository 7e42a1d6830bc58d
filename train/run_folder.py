"""A run's folder: its manifest, its learning curve and its agent."""

import dataclasses
import time
from pathlib import Path

from runnerup.agents.network import NetworkAgent
from runnerup.agents.weights_file import FILE_IN_RUN, save_weights
from runnerup.envs.core.arrays import Json
from runnerup.envs.core.files import claim_folder, provenance, write_json
from runnerup.envs.core.game import Game
from runnerup.train.config import Config

FORMAT_VERSION = 1
MANIFEST = "run.json"


class RunFolder:
    def __init__(self, path: Path, game: Game, config: Config, steps: int, seed: int) -> None:
        claim_folder(path)
        self._path = path
        self._game = game
        self._made_by = f"runnerup train {game.name} --steps {steps} --seed {seed}"
        self._start_time = time.monotonic()
        self._curve: list[Json] = []
        self._manifest = {
            "format_version": FORMAT_VERSION,
            **provenance(game, "torch", "stable-baselines3", "sb3-contrib"),
            "seed": seed,
            "steps": steps,
            "opponents": "random",
            "config": dataclasses.asdict(config),
        }

    def note(self, steps: int, games: int, mean_return: float | None) -> None:
        """Add a point to the curve: the games that ended since the last one."""
        seconds = round(time.monotonic() - self._start_time, 2)
        self._curve.append(
            {"steps": steps, "seconds": seconds, "games": games, "mean_return": mean_return}
        )

    def save(self, agent: NetworkAgent, steps_done: int, finished: bool) -> None:
        save_weights(self._path / FILE_IN_RUN, agent, self._game, self._made_by)
        progress = {"steps_done": steps_done, "finished": finished, "curve": self._curve}
        write_json(self._path / MANIFEST, self._manifest | progress)
