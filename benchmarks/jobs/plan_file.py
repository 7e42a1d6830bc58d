"""`plan.json`: what a study is, so that it goes on only as itself."""

import itertools
import re
import shlex
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pydantic

from runnerup.agents.baselines import BASIC
from runnerup.agents.naming.versions import SELFPLAY_NAMES, as_stored_before
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.source_files import OWN_FILE
from runnerup.base.validation import in_one_line
from runnerup.base.writing import write_json
from runnerup.train.settings import with_agents_renamed

FORMAT_VERSION = 3
PLAN_FILE = "plan.json"
RESPONSE = "response"  # The run that an exploit trains.

Doubt: TypeAlias = Literal["changed", "edited", "unrepeatable"]


class Plan(pydantic.BaseModel, extra="forbid"):
    """Agents and classes are keyed by their names."""

    command: str
    files: dict[str, str] = {}  # The digest of each agent that is a file.
    code: dict[str, dict[str, str]] = {}  # For all that runs a user's code, its files' digests.
    settings: dict[str, dict[str, Any]] = {}  # Of what it trains. Defaults may change; these don't.
    doubts: dict[str, Doubt] = {}  # Whether the finished work is of the same agent as the rest.


def save_plan(plan: Plan, folder: Path) -> None:
    write_json(folder / PLAN_FILE, {"format_version": FORMAT_VERSION, **plan.model_dump()})


def read_plan(folder: Path) -> Plan:
    content = read_json(folder / PLAN_FILE, "a plan", megabytes=16)
    with reading(folder / PLAN_FILE, "a plan"):
        version = checked_format(content, FORMAT_VERSION).pop("format_version")
        content = content if version == FORMAT_VERSION else _migrated(content, version, folder)
        with in_one_line(Plan, "the plan"):
            return Plan.model_validate(content)


def _migrated(old: Json, version: int, folder: Path) -> Json:
    words = shlex.split(str(old["command"]))
    _, study, game, *_ = words
    settings = {
        name: {"recipe": BASIC, **checks.mapping("settings", each)}
        for name, each in checks.mapping("settings", old.get("settings", {})).items()
    }
    if version == 1:  # Its command named neither the game's version nor the only recipe.
        if "--suite" not in words:
            words[2] = f"{game}-v0"
        if study == "sweep":
            words[3:3] = "--recipe", BASIC
        if study == "exploit" and words[4:6] != ["--steps", "0"]:
            words[4:4] = "--recipe", BASIC
    if study == "exploit" and (recipe := dict(itertools.pairwise(words)).get("--recipe")):
        settings[RESPONSE] = {"recipe": recipe, "best_start": "--best-start" in words}

    files = dict(old["agents"])
    for manifest in [*folder.glob("runs/*/*/run.json"), *folder.glob(f"{RESPONSE}/run.json")]:
        # Only the runs knew the digests of their opponents, teachers and starts.
        files = dict(read_json(manifest, "a run's manifest", megabytes=1).get("files", {})) | files
    for name in [name for name in files if str(name).lower() in SELFPLAY_NAMES]:  # It meant a run.
        files[f"./{name}"] = files[name]
        pairs = itertools.pairwise(["", *words])
        words = [
            f"./{name}" if word == name and flag != "--suite" else word for flag, word in pairs
        ]
    words = [
        f"{word}-v1" if flag == "--suite" else word if word in files else _with_versions(word)
        for flag, word in itertools.pairwise(["", *words])
    ]
    settings = {
        name: with_agents_renamed(each, lambda agent: _stored_agent(agent, files))
        for name, each in settings.items()
    }
    code = {name: {OWN_FILE: digest} for name, digest in dict(old.get("code", {})).items()}
    return {"command": shlex.join(words), "files": files, "code": code, "settings": settings}


def _with_versions(word: str) -> str:
    """In a word such as `mine=selfplay` or `opponents=["self","selfplay"]`."""
    return re.sub(r'[^="]+(?="|$)', lambda name: as_stored_before(name[0]), word)


def _stored_agent(name: str, files: Json) -> str:
    return f"./{name}" if f"./{name}" in files else as_stored_before(name)
