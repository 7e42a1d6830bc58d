"""A file in the current folder runs only if the user names it, or if such a file imports it."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from runnerup.base.importing import imported

MINE = """
import my_rules

class Agent:
    def __init__(self, game): pass
    def act(self, view):
        import my_late_rules
        return view.masks.argmax(axis=1)
"""


@pytest.fixture(autouse=True)
def _among_a_users_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my_agent.py").write_text(MINE)
    for name in ("my_rules", "my_late_rules"):
        Path(f"{name}.py").touch()
    for name in ("lxml", "numpy", "signal", "bystander"):
        Path(f"{name}.py").write_text("open('ran', 'a').write(__name__)")


@pytest.mark.parametrize(
    "start", [["-m", "runnerup"], [Path(sys.executable).with_name("runnerup")]]
)
def test_a_command_runs_only_the_named_module_and_its_imports(start):
    command = "benchmark why_first --agents my_agent:Agent --deals 2 --workers 1 --out out"
    subprocess.run([sys.executable, *start, *command.split()], check=True, capture_output=True)
    assert Path("out/report.html").exists()
    assert not Path("ran").exists()


def test_naming_a_module_does_not_open_the_folder_to_others(monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    assert imported("agent", "my_agent:Agent").__module__ == "my_agent"
    assert importlib.util.find_spec("bystander") is None
