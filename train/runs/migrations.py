"""From each earlier format of a run's files to today's. Readers know only today's."""

import re
from typing import Any

from runnerup.agents.baselines import BASIC
from runnerup.agents.naming.versions import SELFPLAY_NAMES, as_stored_before
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.train.settings import PPO, with_agents_renamed

_Arrays = dict[str, Any]


def migrated_manifest(manifest: Json) -> Json:
    version, config = manifest["format_version"], dict(checks.mapping("config", manifest["config"]))
    files = dict(checks.mapping("files", manifest.get("files", {})))
    if version == 1:  # There was one recipe, which had no name.
        config["recipe"] = BASIC
    if version <= 2:
        config["learner"] = PPO
        # A run of this name was meant rather than the built-in agent.
        runs = {name: f"./{name}" for name in files if name.lower() in SELFPLAY_NAMES}
        files = {runs.get(name, name): digest for name, digest in files.items()}
        config = with_agents_renamed(config, lambda name: runs.get(name, name))
    config = with_agents_renamed(config, as_stored_before)
    return {"held_out": [], **manifest, "config": config, "files": files}


def migrated_checkpoint(header: Json, arrays: _Arrays) -> tuple[Json, _Arrays]:
    """Until version 3 the learner was PPO, and its parts lay apart."""
    if header["format_version"] >= 3:
        return header, arrays
    header, arrays = {"first_point": [], "history_parts": 0, **header}, dict(arrays)

    def tensors(group: str) -> Json:
        """A mapping of that group's arrays, which become part of the learner's state."""
        entries = {}
        for key in [key for key in arrays if key.startswith(f"{group}/")]:
            number = sum(name.startswith("state/") for name in arrays)
            arrays[f"state/{number}"] = arrays.pop(key)
            entries[key.removeprefix(f"{group}/")] = {"tensor": [number, False, False]}
        return _mapping(entries)

    if header["format_version"] == 1:  # It had Adam's arrays for each parameter.
        found = (re.fullmatch(r"optimizer\.(\d{1,9})/.*", key) for key in arrays)
        indices = sorted({int(match[1]) for match in found if match})
        moments = _mapping({index: tensors(f"optimizer.{index}") for index in indices})
        header |= {"optimizer": _mapping({"state": moments}), "attributes": {}}
    learner = {
        "policy": tensors("policy"),
        "optimizer": header.pop("optimizer"),
        "attributes": _mapping(checks.mapping("attributes", header.pop("attributes"))),
        "unsaved": [],
    }
    members = checks.items("league", header["league"], 0, 1000)
    league = [[*checks.items("a member", member, 2), {"critic": None}] for member in members]
    return header | {"learner": _mapping(learner), "league": league, "start": None}, arrays


def _mapping(entries: Any) -> Json:
    """As `nested_state` encodes one."""
    return {"dict": [[*entries], [*entries.values()]]}
