"""Virtual environments for the checks in this folder, which need only the standard library."""

import os
import subprocess
import tomllib
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
KNOWN_GOOD = ROOT / "constraints.txt"
PROJECT: dict[str, Any] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS: dict[str, list[str]] = PROJECT["optional-dependencies"]


class Venv:
    """A new, empty environment of the Python that runs this script."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        self.folder = folder
        self.bin = folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.bin / "python"

    def install(self, *arguments: str | Path) -> None:
        command = [self.python, "-m", "pip", "install", "--quiet", *arguments]
        if subprocess.run(command, env=own_environment()).returncode:
            raise SystemExit(f"pip could not install into {self.folder}: its reason is above")

    def run_the_tests(self, *arguments: str) -> int:
        """Lists the installed versions, and returns pytest's exit status."""
        subprocess.run([self.python, "-m", "pip", "list", "--format=freeze"], check=True)
        options = ["--numprocesses=auto", "--maxprocesses=4", "-rfEs", *arguments]
        command = [str(self.python), "-m", "pytest", *options]
        return subprocess.run(command, cwd=ROOT, env=own_environment()).returncode


def own_environment() -> dict[str, str]:
    """Our variables, less the one that could put other packages before the installed ones."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
