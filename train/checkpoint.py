"""A trainer's whole state in one file of plain arrays, so it is saved entirely or not at all."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from runnerup.agents.weights_file import arrays_of, network_from
from runnerup.envs.core.archives import read_archive, write_archive
from runnerup.envs.core.files import reading
from runnerup.train.league import Member
from runnerup.train.trainer import Trainer

FORMAT_VERSION = 1


def save_checkpoint(path: Path, trainer: Trainer) -> None:
    policy, members = trainer.model.policy, trainer.league.members
    tensors = {f"policy/{name}": tensor for name, tensor in policy.state_dict().items()}
    for parameter, moments in policy.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{parameter}/{name}": tensor for name, tensor in moments.items()}
    arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
    for index, member in enumerate(members):
        if member.network is not None:
            layers = arrays_of(member.network)
            arrays |= {f"league.{index}/{name}": array for name, array in layers.items()}
    header = {
        "format_version": FORMAT_VERSION,
        "history": trainer.history,
        "league": [[member.name, member.strength] for member in members],
    }
    write_archive(path, header, arrays)


def load_checkpoint(path: Path, trainer: Trainer) -> None:
    """Put a new trainer where the saved one was."""
    with reading(path, "a checkpoint"):
        header, arrays = read_archive(path, FORMAT_VERSION)
        groups: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, array in arrays.items():
            group, name = key.split("/")
            groups[group][name] = array

        policy = trainer.model.policy
        policy.load_state_dict(_tensors(groups["policy"]))
        moments = {
            int(group.removeprefix("optimizer.")): _tensors(parts)
            for group, parts in groups.items()
            if group.startswith("optimizer.")
        }
        policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": moments})

        trainer.history = list(header["history"])
        trainer.league.members = [Member(name, strength) for name, strength in header["league"]]
        for index, member in enumerate(trainer.league.members):
            if layers := groups.get(f"league.{index}"):
                member.network = network_from(layers, trainer.config.policy, trainer.game)


def _tensors(arrays: dict[str, Any]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}
