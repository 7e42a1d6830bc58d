"""Every write, stopped half-way by the system: by a limit on file size, or by a kill there."""

import ast
import contextlib
import errno
import io
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from tensorboard.backend.event_processing.directory_watcher import DirectoryDeletedError
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import runnerup
from runnerup.agents.policies.weights_file import save_weights
from runnerup.benchmarks import load_results, run_benchmark, write_report
from runnerup.benchmarks.report import files as report_files
from runnerup.benchmarks.schema.results_file import save_results
from runnerup.cli import main
from runnerup.train import resume_training
from runnerup.train.runs.checkpoint import checkpoint_of
from runnerup.train.runs.restoring import load_trainer
from tests.faults.samples import GAME
from tests.support import TESTS

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FULL, KILLED = errno.EFBIG, -signal.SIGKILL
DRAFT = re.compile(r"\..*\.[0-9a-f]{8}\.tmp")


def stopped(write, room, how):
    """The exit status of a process that writes, where no file may grow beyond `room` bytes."""

    def child():
        if how == KILLED:
            signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        sys.dont_write_bytecode = True  # Python would keep a cut-off file.
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        sys.stdout = sys.stderr = said = io.StringIO()
        try:
            write()
        except OSError as error:
            os._exit(error.errno if error.filename else 1)
        except SystemExit:
            os._exit(FULL if re.search("too large: '.+'", said.getvalue()) else 1)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(timeout=300)
    process.kill()
    return process.exitcode


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def writers(run, benchmark_folder, tmp_path, monkeypatch):
    trainer, results = (
        load_trainer(run, trust=False),
        load_results(benchmark_folder),
    )
    record = runnerup.Record(GAME, 0)
    monkeypatch.setattr(report_files, "drawn", lambda _: {"svg": b"." * 2000})  # To save time.
    return {
        "record": (100, lambda: record.save(tmp_path / "game.json")),
        "weights": (100, lambda: save_weights(tmp_path / "a.npz", trainer.agent(), GAME, "a test")),
        "checkpoint": (100, lambda: checkpoint_of(trainer).save(tmp_path / "c.npz")),
        "results": (100, lambda: save_results(results, tmp_path)),
        "report's tables": (100, lambda: write_report(results, tmp_path)),
        "figures": (1900, lambda: write_report(results, tmp_path)),
    }


def check_only_a_draft_is_new(folder, before, room, how):
    after = files_in(folder)
    drafts = [after.pop(path) for path in list(after) if DRAFT.fullmatch(path.name)]
    assert after == before
    assert [len(draft) for draft in drafts] == ([room] if how == KILLED else [])


@pytest.mark.parametrize("how", [FULL, KILLED], ids=["full", "killed"])
def test_the_last_good_file_stays_whole(writers, tmp_path, how):
    for name, (room, write) in writers.items():
        shutil.rmtree(tmp_path)
        tmp_path.mkdir()
        write()
        before = files_in(tmp_path)
        assert stopped(write, room, how) == how, name
        check_only_a_draft_is_new(tmp_path, before, room, how)


@pytest.mark.parametrize(("flag", "how"), [("--gif", KILLED), ("--html", FULL)])
def test_no_half_picture_is_left(flag, how, tmp_path):
    runnerup.Record(GAME, 0).save(tmp_path / "game.json")
    command = ["replay", str(tmp_path / "game.json"), flag, str(tmp_path / "picture")]
    before = files_in(tmp_path)
    assert stopped(lambda: main(command), 500, how) == how
    check_only_a_draft_is_new(tmp_path, before, 500, how)


@pytest.mark.parametrize("how", [FULL, KILLED], ids=["full", "killed"])
@pytest.mark.parametrize("room", [50, 500, 1800], ids=["plan", "job", "results"])
def test_a_benchmark_goes_on(room, how, tmp_path):
    def benchmark(out=tmp_path):
        return run_benchmark(GAME, ["heuristic"], deals=2, out=out, report=False)

    unbroken = benchmark(None)
    assert stopped(benchmark, room, how) == how
    assert benchmark() == load_results(tmp_path) == unbroken
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.parametrize("how", [FULL, KILLED], ids=["full", "killed"])
@pytest.mark.parametrize("room", [300, 12_000], ids=["board", "checkpoint"])
def test_a_run_goes_on(run, room, how, tmp_path):
    shutil.copy(run / "run.json", tmp_path)
    assert stopped(lambda: resume_training(tmp_path), room, how) == how
    assert returns_on_the_board(tmp_path) == []  # The first rollout is logged once it is saved.
    resume_training(tmp_path)
    assert (tmp_path / "curve.csv").read_text() == (run / "curve.csv").read_text()
    assert returns_on_the_board(tmp_path) == returns_on_the_board(run)
    assert not list(tmp_path.rglob("*.tmp"))


def returns_on_the_board(run):
    with contextlib.suppress(KeyError, DirectoryDeletedError):
        board = EventAccumulator(str(run / "tensorboard")).Reload()
        return [(each.step, each.value) for each in board.Scalars("train/mean_return")]
    return []


def test_the_longest_file_name_can_be_written(tmp_path):
    runnerup.Record(GAME, 5).save(tmp_path / ("x" * 255))
    assert runnerup.load_record(tmp_path / ("x" * 255)).seed == 5


COMPILE_WITH_FAULTS = """
import os, pathlib, resource
from runnerup.envs.kernels.compiling import entry_point
def attempt():
    compiled = entry_point(lambda number: number + 1)
    print(compiled(1), len(compiled.stats.cache_hits))
usual = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
attempt()
resource.setrlimit(resource.RLIMIT_FSIZE, usual)
attempt()
os.truncate(*pathlib.Path(os.environ["RUNNERUP_CACHE_DIR"]).rglob("*.nbc"), 100)
attempt()
attempt()
"""


def test_a_full_or_cut_off_compile_cache_stops_nothing_and_is_mended(tmp_path):
    (tmp_path / "program.py").write_text(COMPILE_WITH_FAULTS)
    done = subprocess.run(
        [sys.executable, "-B", tmp_path / "program.py"],
        env=os.environ | {"RUNNERUP_CACHE_DIR": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == ["2 0"] * 3 + ["2 1"], done.stderr


def test_only_two_places_open_a_file_to_write():
    """So that a new write can't get round `write_atomically` unnoticed."""
    places = []
    for folder in (
        "envs",
        "agents",
        "train",
        "benchmarks",
        "src/runnerup/base",
        "src/runnerup/cli",
        "src/runnerup/console",
    ):
        for source in (TESTS.parent / folder).rglob("*.py"):
            nodes = ast.walk(ast.parse(source.read_text("utf-8")))
            places += [source.name for node in nodes if isinstance(node, ast.Call) and writes(node)]
    assert sorted(places) == ["logs.py", "writing.py"]


def writes(call):
    owner, _, name = ast.unparse(call.func).rpartition(".")
    if owner == "pickler":  # It has its file already.
        return False
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    has_mode = any(re.fullmatch(r"'[wxa][bt+]*'", ast.unparse(each)) for each in arguments)
    return name in ("write_text", "write_bytes", "dump", "tofile") or (name == "open" and has_mode)
