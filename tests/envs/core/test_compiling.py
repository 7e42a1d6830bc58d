"""These need processes of their own, since Numba reads its settings once."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import TESTS

PLAY_EVERY_GAME = """
import zlib
from tests.support import every_game
for name, game in every_game().items():
    batch, checksum = game.new_batch(2, seed=0), 0
    for step in range(60):
        rewards, _ = batch.step(batch.random_actions())
        imagined = batch.view(0).resample(1, step).global_states() if step % 10 == 3 else rewards
        for array in (rewards, batch.observations, batch.masks, imagined):
            checksum = zlib.crc32(array.tobytes(), checksum)
    print(name, checksum)
"""
DERIVE_A_SEED = """
from runnerup.envs.kernels import streams
print(streams.derive_seed(0, streams.Purpose.ROW), len(streams._derive.stats.cache_hits))
"""


def run(program, **environment):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", program]
    changed = os.environ | {key: str(value) for key, value in environment.items()}
    done = subprocess.run(command, env=changed, cwd=TESTS.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def package(tmp_path):
    """A copy of the package that a test may edit."""
    source, ignore = TESTS.parent / "src" / "runnerup", shutil.ignore_patterns("__pycache__")
    return shutil.copytree(source, tmp_path / "site" / "runnerup", ignore=ignore)


def test_the_interpreter_plays_the_same_games():
    assert run(PLAY_EVERY_GAME, NUMBA_DISABLE_JIT=1) == run(PLAY_EVERY_GAME)


def test_the_cache_is_used_until_any_source_or_the_bounds_check_changes(package, tmp_path):
    place = {"PYTHONPATH": package.parent, "RUNNERUP_CACHE_DIR": tmp_path / "cache"}
    seed, hits = run(DERIVE_A_SEED, **place)
    assert hits == "0"
    assert run(DERIVE_A_SEED, **place) == [seed, "1"]
    assert run(DERIVE_A_SEED, **place, NUMBA_BOUNDSCHECK=1) == [seed, "0"]
    with (package / "envs" / "why_first" / "rules.py").open("a") as rules:
        rules.write("# An edit in another file.\n")
    assert run(DERIVE_A_SEED, **place) == [seed, "0"]


def test_with_nowhere_to_write_nothing_is_cached(package, tmp_path):
    (tmp_path / "file").touch()
    run(DERIVE_A_SEED, PYTHONPATH=package.parent, RUNNERUP_CACHE_DIR=tmp_path / "file" / "cache")
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_import_loads_no_torch_compiles_nothing_and_leaves_numba_as_it_was(tmp_path):
    program = "import sys, numba, runnerup; print('torch' in sys.modules, numba.config.CACHE_DIR)"
    assert run(program, RUNNERUP_CACHE_DIR=tmp_path, NUMBA_CACHE_DIR="mine") == ["False", "mine"]
    assert not list(tmp_path.rglob("*.nbi"))


def test_games_made_in_threads_all_use_our_cache_and_leave_numba_as_it_was(tmp_path):
    program = """
import sys, numba, runnerup
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-6)
for game in ThreadPoolExecutor(4).map(runnerup.make_game, runnerup.games()):
    print(*(loop.stats.cache_path for loop in vars(game._engine).values() if callable(loop)))
print(numba.config.CACHE_DIR)
"""
    *folders, users = run(program, RUNNERUP_CACHE_DIR=tmp_path, NUMBA_CACHE_DIR=tmp_path / "mine")
    assert users == str(tmp_path / "mine")
    assert len({Path(folder).parent for folder in folders}) == 1
