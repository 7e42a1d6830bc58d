"""Every code block in the docs is run, in order, in an empty folder for each page.

Commands run with their work cut short. Those that install, measure speed or start a server are the
slower checks' to run: here they are matched against what those checks do.
"""

import json
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks.report import files as report_files
from runnerup.cli import main
from tests.docs.pages import PAGES, ROOT, code_blocks
from tests.seeing import random_record, type_in

TINY_RUN = "--steps 1 --set games_per_rollout=8 --set evaluations=0 --set threads=1"
CUT_SHORT = {
    "benchmark": "--deals 1 --workers 1",
    "exploit": f"{TINY_RUN} --deals 1 --search-deals 0 --workers 1",
    "sweep": f"{TINY_RUN} --deals 1 --workers 1",
    "train": TINY_RUN,
}
MOST_VALUES = {"--seeds": 1, "--agents": 2}
QUICKER = {"preset=small2": "preset=tiny2", "search": "random"}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
RUN_ELSEWHERE = {
    "python -m build": ("scripts/check_install.py", '"-m", "build"'),
    "python examples/rllib_ppo.py": ("tests/ecosystem/test_learning.py", "rllib_ppo.py"),
    "ray start --head": ("tests/benchmarks/on_ray.py", "start --head"),
    "runnerup speed --out speed.json": ("tests/cli/test_commands.py", "main('speed "),
}


def fewer(words):
    """One seed, two agents, and nothing that is slow however few the deals."""
    flag, count = None, 0
    for word in words:
        flag, count = (word, 0) if word.startswith("--") else (flag, count + 1)
        if count <= MOST_VALUES.get(flag, count):
            yield QUICKER.get(word, word)


def cut_short(words):
    """Our flags replace the page's. Ray's place is taken by this process."""
    ours = [] if "--resume" in words else CUT_SHORT.get(words[0], "").split()
    replaced = {word for word in ours if word.startswith("--")} - {"--set"} | {"--ray"}
    settings = tuple(word.partition("=")[0] + "=" for word in ours if "=" in word)
    settings += ("steps=",) if "--steps" in ours else ()  # A page may vary them.
    kept = []
    for word in fewer(words):
        if kept and (kept[-1] in replaced or word.startswith(settings)):
            kept.pop()
        else:
            kept.append(word)
    return [*kept, *ours]


def train_unless_there(folder):
    if not Path(folder).exists():
        with_a_checkpoint = TINY_RUN.replace("evaluations=0", "evaluations=1")
        main(["train", "why_first", "--out", folder, *with_a_checkpoint.split()])


def provide_what_the_reader_has(words):
    if "runs/first" in words and "--out runs/first" not in " ".join(words):
        train_unless_there("runs/first")
    if "records/game.json" in words:
        random_record(runnerup.make_game("why_first")).save("records/game.json")


def run_command(line):
    program, *words = shlex.split(line, comments=True)
    if program == "runnerup" and words[0] != "speed":
        provide_what_the_reader_has(words)
        main(cut_short(words))
    elif program == "make":
        subprocess.run([program, "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
    elif program == "pip":
        extras = ",".join(re.findall(r"(?:\.|runnerup)\[(.*?)\]", line))
        assert set(filter(None, extras.split(","))) <= set(PROJECT["optional-dependencies"])
        assert all(
            (ROOT / word).exists() for word in words if re.search(r"\.txt$|^examples/", word)
        )
    else:
        check, evidence = RUN_ELSEWHERE[shlex.join([program, *words])]
        assert evidence in (ROOT / check).read_text("utf-8")


def load_json(text, page):
    if page.parent.name == "games":
        fewest = runnerup.make_game(page.stem).player_counts[0]
        state = runnerup.make_game(page.stem, num_players=fewest).state_from(json.loads(text))
        assert state.position() == json.loads(text)
    else:
        Path("example.json").write_text(text, "utf-8")
        assert runnerup.load_record("example.json").num_steps == len(json.loads(text)["moves"])


@pytest.mark.parametrize("page", [*filter(code_blocks, PAGES)], ids=lambda page: page.name)
def test_a_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(report_files, "drawn", lambda _: {"svg": b""})  # Other tests draw figures.
    type_in(monkeypatch, "hint heuristic", "quit")
    names = {"__name__": "__main__"}
    for language, text in code_blocks(page):
        if language == "python":
            exec(text, names)
            if saved_as := re.match(r"# (\w+\.py)\n", text):
                Path(saved_as[1]).write_text(text, "utf-8")
        elif language == "sh":
            for line in text.splitlines():
                run_command(line)
        elif language == "json":
            load_json(text, page)
        elif language == "toml" and (saved_as := re.match(r"# (methods\.toml)\n", text)):
            Path(saved_as[1]).write_text(text, "utf-8")
        elif language == "toml":
            assert text in (ROOT / "examples/kuhn/pyproject.toml").read_text("utf-8")
        else:
            assert language == "text"
