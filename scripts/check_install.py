"""Install the package as users do, outside the checkout, and check that it works there.

python scripts/check_install.py

The wheel is built from an sdist of the working tree. The git URL installs the last commit.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from venvs import KNOWN_GOOD, ROOT, Venv, own_environment

PROGRAMS = Path(__file__).resolve().parent / "installed"
Command = Sequence[str | Path]


class UnavailableError(Exception):
    """This system can't set a check up."""


class Installation:
    """The package from one source, with an environment and a compile cache of its own."""

    def __init__(self, folder: Path, url: str) -> None:
        self.folder, self.url = folder, url
        self.venv = Venv(folder / "venv")
        self.cache = folder / "cache"
        self.environment = own_environment() | {"RUNNERUP_CACHE_DIR": str(self.cache)}
        self.runnerup = self.venv.bin / "runnerup"

    def install(self, extras: str = "") -> None:
        self.venv.install("--constraint", KNOWN_GOOD, f"runnerup{extras} @ {self.url}")

    def program(self, name: str) -> Command:
        return [self.venv.python, PROGRAMS / name]

    def empty_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def run(self, command: Command, *, status: int = 0, cwd: Path | None = None) -> str:
        """What it prints: to standard output, or to standard error if it is meant to fail."""
        cwd = cwd or self.empty_folder()
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, capture_output=True, text=True, timeout=1800
        )
        require(done.returncode == status, f"{command} ended with {done.returncode}", done.stderr)
        return done.stderr if status else done.stdout

    def play(self) -> Any:
        return json.loads(self.run(self.program("play.py")))


def require(condition: object, *explanation: object) -> None:
    if not condition:
        raise AssertionError("\n".join(map(str, explanation)))


def the_base_install_has_no_torch(site: Installation) -> None:
    site.install()
    error = site.run([site.venv.python, "-c", "import torch"], status=1)
    require("No module named 'torch'" in error, error)


def several_processes_compile_at_once(site: Installation) -> None:
    shutil.rmtree(site.cache, ignore_errors=True)
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(Installation.play, [site] * 3))
    require(all(each["compiled"] for each in together), "not all of them compiled", together)
    later = site.play()
    require(later["compiled"] == 0, "the cache that they left is incomplete", later)
    require(all(each["games"] == later["games"] for each in together), together, later)


def it_plays_every_game_and_benchmarks_ppo(site: Installation) -> None:
    games = site.play()["games"]
    in_the_checkout = {path.parent.name for path in ROOT.glob("envs/*/observe.py")}
    require(set(games) == in_the_checkout, "games are missing", games)
    for game in games:
        printed = site.run([site.runnerup, *benchmark_of_ppo(game)])
        require("ppo" in printed, printed)


def it_works_read_only_with_no_home(site: Installation) -> None:
    mount = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    confined: Command = [
        *["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(site.venv.folder)],
        *["unshare", "--map-user=54321", "--map-group=54321", "env", "-i"],  # An unknown user.
    ]
    if not shutil.which("unshare") or subprocess.run([*confined, "true"]).returncode:
        raise UnavailableError("it needs Linux's unshare, and leave to make user namespaces")
    for attempt, refusal in [
        ("Path(runnerup.__file__).with_name('new').touch()", "Read-only file system"),
        ("Path.home()", "Could not determine home directory"),
    ]:
        program = f"import runnerup; from pathlib import Path; {attempt}"
        error = site.run([*confined, site.venv.python, "-c", program], status=1)
        require(refusal in error, error)

    folder = site.empty_folder()
    played = json.loads(site.run([*confined, *site.program("play.py")], cwd=folder))
    require(played["games"] == site.play()["games"], "the games differ", played)
    unwritable_home = f"HOME={site.venv.folder / 'nobody'}"
    benchmark: Command = [site.runnerup, *benchmark_of_ppo("why_first"), "--out", "results"]
    site.run([*confined, unwritable_home, *benchmark], cwd=folder)
    written = [path.name for path in folder.iterdir()]
    require(written == ["results"], "it left other files", written)


def it_works_in_gymnasiums_spawned_processes(site: Installation) -> None:
    site.run(site.program("spawn_gymnasium.py"))


def a_missing_extra_is_named(site: Installation) -> None:
    error = site.run([site.runnerup, "demo"], status=1)
    require("pip install" in error and "[train]" in error and "Traceback" not in error, error)


def the_demo_runs_with_the_train_extra(site: Installation) -> None:
    site.install("[train]")
    folder = site.empty_folder()
    site.run([site.runnerup, "demo", "--steps", "50000", "--deals", "100"], cwd=folder)
    require(list(folder.glob("runs/*/agent.npz")), "it saved no agent")


def it_works_in_sb3s_spawned_processes(site: Installation) -> None:
    site.run(site.program("spawn_sb3.py"))


def the_example_game_installs_and_is_found(site: Installation) -> None:
    site.venv.install(ROOT / "examples" / "kuhn")
    site.run([site.venv.python, "-c", "import runnerup; runnerup.testing.check_game('kuhn')"])
    printed = site.run([site.runnerup, "benchmark", "kuhn", "--agents", "search", "--deals", "99"])
    require("Kuhn poker" in printed, printed)


def benchmark_of_ppo(game: str) -> list[str]:
    return ["benchmark", game, "--agents", "ppo", "random", "--deals", "20"]


WHEEL_CHECKS = [
    the_base_install_has_no_torch,
    several_processes_compile_at_once,
    it_plays_every_game_and_benchmarks_ppo,
    it_works_read_only_with_no_home,
    it_works_in_gymnasiums_spawned_processes,
    the_example_game_installs_and_is_found,
    a_missing_extra_is_named,
    the_demo_runs_with_the_train_extra,
    it_works_in_sb3s_spawned_processes,
]
GIT_CHECKS = [
    the_base_install_has_no_torch,
    it_plays_every_game_and_benchmarks_ppo,
    the_demo_runs_with_the_train_extra,
]


def wheel_url(folder: Path) -> str:
    """`build` makes the sdist, and then the wheel from that."""
    tools = Venv(folder / "tools")
    tools.install("build")
    subprocess.run([tools.python, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel.as_uri()


def git_url() -> str:
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    # Older pips refuse a git URL that has no host.
    return f"git+{ROOT.as_uri().replace('file://', 'file://localhost', 1)}@{commit}"


def passes(check: Callable[[Installation], None], site: Installation) -> bool:
    started, outcome, reason = time.monotonic(), "ok", ""
    try:
        check(site)
    except UnavailableError as error:
        outcome, reason = "SKIPPED", f": {error}"
    except AssertionError as error:
        outcome, reason = "FAILED", f"\n{error}"
    title = f"{site.folder.name}: {check.__name__.replace('_', ' ')}"
    print(f"{outcome:8}{title} ({time.monotonic() - started:.0f} s){reason}", flush=True)
    return outcome != "FAILED"


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="runner üp ") as name:  # Users' paths have both.
        folder, passed = Path(name), []
        for source, url, checks in [
            ("wheel", wheel_url(folder), WHEEL_CHECKS),
            ("git", git_url(), GIT_CHECKS),
        ]:
            site = Installation(folder / source, url)
            passed += [passes(check, site) for check in checks]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
