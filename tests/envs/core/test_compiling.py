"""These need processes of their own, since Numba reads its settings once."""

import os
import subprocess
import sys

from tests.support import TESTS

PLAY_EVERY_GAME = """
import zlib
from tests.support import every_game
for name, game in every_game().items():
    batch, checksum = game.new_batch(2, seed=0), 0
    for step in range(60):
        rewards, _ = batch.step(batch.random_actions())
        other = batch.view(0).resample(1, step).global_states() if step % 10 == 3 else rewards
        for array in (rewards, batch.observations, batch.masks, other):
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


def test_the_interpreter_plays_the_same_games():
    assert run(PLAY_EVERY_GAME, NUMBA_DISABLE_JIT=1) == run(PLAY_EVERY_GAME)


def test_the_cache_is_used_until_the_processor_or_the_bounds_check_changes(tmp_path):
    seed, hits = run(DERIVE_A_SEED, RUNNERUP_CACHE_DIR=tmp_path)
    assert hits == "0"
    assert run(DERIVE_A_SEED, RUNNERUP_CACHE_DIR=tmp_path) == [seed, "1"]
    for change in ({"NUMBA_BOUNDSCHECK": 1}, {"NUMBA_CPU_NAME": "generic"}):
        assert run(DERIVE_A_SEED, RUNNERUP_CACHE_DIR=tmp_path, **change) == [seed, "0"]
    # No two kinds of machine share a file, so neither can be handed the other's code.
    assert len({file.parent for file in tmp_path.rglob("*.nbc")}) == 3


def test_with_nowhere_to_write_nothing_is_cached(tmp_path):
    (tmp_path / "file").touch()
    assert run(DERIVE_A_SEED, RUNNERUP_CACHE_DIR=tmp_path / "file" / "cache")[1] == "0"
    assert not list(tmp_path.rglob("*.nbc"))


def test_the_import_is_light_and_compiles_nothing(tmp_path):
    program = "import sys, runnerup; print(*{'torch', 'pydantic', 'rich'} & set(sys.modules), '.')"
    assert run(program, RUNNERUP_CACHE_DIR=tmp_path) == ["."]
    assert not list(tmp_path.iterdir())
