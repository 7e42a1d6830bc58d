"""Agents in files. A file is read once, so that a run that is still training can be measured."""

import dataclasses
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import read_weights, weights_in
from runnerup.base.paths import PathName
from runnerup.envs.core.game import Game


class AgentFile:
    """Names the agent in a file, as the file is at each call."""

    def __init__(self, name: PathName, file: Path) -> None:
        self.__name__ = os.fspath(name)
        self.file = file

    def __call__(self, game: Game) -> NetworkAgent:
        return snapshot_of(self)(game)

    def _load(self, content: bytes, game: Game) -> NetworkAgent:
        return weights_in(content, self.file, game)


class TrustedFile(AgentFile):
    """One whose code its user has vouched for."""


@dataclasses.dataclass(frozen=True)
class Snapshot:
    """A file as it was read. The agents that it makes for one game share their network."""

    path: Path
    content: bytes = dataclasses.field(repr=False)
    trusted: bool
    load: Callable[[bytes, Game], NetworkAgent] = dataclasses.field(compare=False)

    def __call__(self, game: Game) -> NetworkAgent:
        if game not in self._loaded:
            self._loaded[game] = self.load(self.content, game)
        return self._loaded[game].twin()

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.path, self.content, self.trusted, self.load)

    @functools.cached_property
    def _loaded(self) -> dict[Game, NetworkAgent]:
        return {}


def snapshot_of(named: AgentFile) -> Snapshot:
    is_trusted = isinstance(named, TrustedFile)
    return Snapshot(named.file, read_weights(named.file), is_trusted, named._load)


def _received(*parts: Any) -> Snapshot:
    return _first_equal_to(Snapshot(*parts))


@functools.lru_cache(maxsize=8)  # A worker gets the same few with job after job.
def _first_equal_to(snapshot: Snapshot) -> Snapshot:
    return snapshot
