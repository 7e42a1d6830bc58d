"""Each game's training settings, from `configs/<game>.toml`."""

import dataclasses
import tomllib
from pathlib import Path
from typing import Any


@dataclasses.dataclass(frozen=True)
class Config:
    n_envs: int
    hidden_layers: list[int]
    ppo: dict[str, Any]  # MaskablePPO's own arguments. The learning rate falls linearly to 0.


def config_for(game_name: str) -> Config:
    with (Path(__file__).parent / "configs" / f"{game_name}.toml").open("rb") as file:
        return Config(**tomllib.load(file))
