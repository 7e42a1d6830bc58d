"""Agents in files. A file is read once, so that a run that is still training can be measured."""

import functools
import os
from pathlib import Path
from typing import Any

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import read_weights, weights_in
from runnerup.base.paths import PathName
from runnerup.envs.core.game import Game


class AgentFile:
    """Names the agent in a file: as the file is at each call, or once it is pinned, as it was."""

    _content: bytes | None = None

    def __init__(self, name: PathName, file: Path) -> None:
        self.__name__ = os.fspath(name)
        self.file = file

    def __call__(self, game: Game) -> NetworkAgent:
        if self._content is None:
            return self._load(content_of(self), game)
        if game not in self._loaded:
            self._loaded[game] = self._load(self._content, game)
        return NetworkAgent(self._loaded[game].network, self._loaded[game].greedy)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (type(self), self.__name__, self.file, self._content)

    def _load(self, content: bytes, game: Game) -> NetworkAgent:
        return weights_in(content, self.file, game)

    @functools.cached_property
    def _loaded(self) -> dict[Game, NetworkAgent]:
        return {}


class TrustedFile(AgentFile):
    """One whose code its user has vouched for."""


def content_of(source: AgentFile) -> bytes:
    return read_weights(source.file) if source._content is None else source._content


def pinned_file(source: AgentFile) -> AgentFile:
    if source._content is not None:
        return source
    return _made(type(source), source.__name__, source.file, content_of(source))


def _made(kind: type[AgentFile], name: str, file: Path, content: bytes | None) -> AgentFile:
    source = kind.__new__(kind)
    vars(source).update(__name__=name, file=file, _content=content)
    return source


@functools.lru_cache(maxsize=8)  # A worker gets the same few with job after job.
def _received(*parts: Any) -> AgentFile:
    return _made(*parts)
