import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import runnerup
from runnerup.agents import AgentError
from runnerup.benchmarks import load_results, run_benchmark
from runnerup.benchmarks.jobs.local_pool import LocalPool
from runnerup.benchmarks.jobs.plan_file import Plan
from runnerup.benchmarks.jobs.workspace import open_workspace
from runnerup.benchmarks.matches.deals import job_bounds
from runnerup.cli import main
from tests import loopback

GAME = runnerup.make_game("why_first", stages=1)
COMMAND = ["benchmark", "why_first", "--option", "stages=1", "--deals", "70"]


def benchmark(agent, **more):
    return run_benchmark(GAME, [agent, "heuristic", "random"], deals=70, report=False, **more)


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("deals", [1, 32, 33, 2000, 100_000])
def test_jobs_cover_each_deal_once_and_begin_alike_for_any_number(deals):
    bounds = list(job_bounds(deals))
    assert [deal for first, size in bounds for deal in range(first, first + size)] == [
        *range(deals)
    ]
    assert bounds[:-1] == list(job_bounds(200_000))[: len(bounds) - 1]


def test_results_are_the_same_for_any_number_of_workers_even_if_some_are_killed():
    alone = benchmark("players:Mortal", cross_play=True)
    Path("life-1").touch()
    Path("life-2").touch()
    assert benchmark("players:Mortal", cross_play=True, workers=3) == alone
    assert not list(Path().glob("life*"))


def test_a_job_that_always_kills_its_worker_stops_the_run():
    for life in range(9):
        Path(f"life-{life}").touch()
    with pytest.raises(ChildProcessError, match=r"4 workers died on deals 0 to 4 of .*:Mortal"):
        run_benchmark(GAME, ["players:Mortal"], deals=5, workers=2)


def test_an_agent_that_cannot_be_sent_to_a_worker_is_refused():
    class Locked:
        lock = threading.Lock()

        def act(self, view):
            return view.masks.argmax(axis=1)

    with pytest.raises(ValueError, match="can't be sent to a worker"):
        benchmark(Locked(), workers=2)


def test_a_failure_keeps_finished_jobs_and_the_mended_agent_goes_on():
    Path("broken").touch()
    with pytest.raises(AgentError, match=r"why_first.*step 2.*seed \d+.*no luck") as failure:
        benchmark("players:Fragile", out="out")
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    with pytest.raises(ValueError, match=r"another unfinished run: .* --seed 0"):
        benchmark("players:Fragile", out="out", seed=1)

    Path("broken").unlink()
    Path("asked").unlink()
    Path("out/jobs/match-0-deal-0.npz").write_bytes(b"damaged")
    resumed = benchmark("players:Fragile", out="out")
    asked = Path("asked").read_text().split()
    replayed, asked = asked[:60], asked[60:]
    assert replayed == ["2"] * 40 + ["32"] * 20
    assert asked[:40] == ["32"] * 20 + ["6"] * 20
    assert len(asked) == 40 + 2 * 3 * 20 * (1 + 3)  # And its duels: rivals, jobs, steps, seats.
    assert resumed == benchmark("players:Fragile")
    with pytest.raises(ValueError, match="already exists"):
        benchmark("players:Fragile", out="out")


def test_results_say_so_if_an_agents_code_changed_on_the_way(capsys, monkeypatch):
    code = Path("mended.py")
    code.write_text("from players import Fragile\n")
    monkeypatch.syspath_prepend(Path.cwd())
    command = [*COMMAND, "--agents", "mended:Fragile", "--workers", "1", "--out", "out"]
    Path("broken").touch()
    with pytest.raises(SystemExit):
        main(command)
    Path("broken").unlink()
    code.write_text("from players import Fragile  # Mended.\n")
    main(command)
    (caution,) = load_results("out").cautions
    assert "mended:Fragile changed" in caution
    assert caution in capsys.readouterr().out
    assert caution in Path("out/report.html").read_text("utf-8")


def test_without_a_folder_a_failure_still_keeps_finished_jobs(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    main([*COMMAND, "--agents", "players:Fragile", "--workers", "1"])
    assert not list(tmp_path.iterdir())
    Path("broken").touch()
    with pytest.raises(SystemExit):
        main([*COMMAND, "--agents", "players:Fragile", "--workers", "1"])
    (kept,) = tmp_path.iterdir()
    assert f"--out {kept}" in capsys.readouterr().err
    assert len(list(kept.glob("jobs/*"))) == 2


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_goes_on(how):
    arguments = [*COMMAND, "--agents", "players:Stalling", "heuristic", "random", "--out", "out"]
    Path("stall").touch()
    command = [sys.executable, "-m", "runnerup", *arguments, "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        wait_until(lambda: len([*Path().glob("stalled-*")]) == 2)
        os.kill(run.pid, how)
    workers = [int(path.name.removeprefix("stalled-")) for path in Path().glob("stalled-*")]
    wait_until(lambda: all(map(has_ended, workers)))

    finished = {path: path.stat().st_mtime_ns for path in Path().glob("out/jobs/*.npz")}
    assert finished
    Path("stall").unlink()
    main([*arguments, "--workers", "1"])
    assert load_results("out") == benchmark("players:Stalling")
    assert finished == {path: path.stat().st_mtime_ns for path in finished}


def test_a_worker_that_holds_the_interpreters_lock_dies_with_its_parent():
    arguments = [*COMMAND, "--agents", "players:Greedy", "--workers", "2", "--out", "out"]
    with subprocess.Popen([sys.executable, "-m", "runnerup", *arguments]) as run:
        wait_until(lambda: len([*Path().glob("stalled-*")]) == 2)
        with pytest.raises(ValueError, match="being written by another command"):
            run_benchmark(GAME, ["random"], out="out")
        run.kill()
    workers = [int(path.name.removeprefix("stalled-")) for path in Path().glob("stalled-*")]
    wait_until(lambda: all(map(has_ended, workers)))


def test_ctrl_c_as_a_worker_starts_leaves_nothing_to_wait_for(monkeypatch):
    def start_and_interrupt(thread):
        monkeypatch.setattr(threading.Thread, "start", start)
        start(thread)
        signal.raise_signal(signal.SIGINT)

    def managers():
        return {each for each in threading.enumerate() if not each.daemon}

    start, before = threading.Thread.start, managers()
    monkeypatch.setattr(threading.Thread, "start", start_and_interrupt)
    # The error is held, as by a command that exits, and so is all that its frames refer to.
    with pytest.raises(KeyboardInterrupt) as _held, contextlib.closing(LocalPool(2)) as pool:
        list(pool.run([os.getpid] * 2))
    assert managers() == before


def test_no_worker_runs_a_file_that_only_lies_in_the_folder():
    for name in ("numpy", "lxml", "loky", "psutil", "argparse", "pickle", "socket"):
        Path(f"{name}.py").write_text(f"open('ran-{name}', 'w')")
    command = [sys.executable, "-m", "runnerup", *COMMAND, "--agents", "players:Lowest"]
    subprocess.run([*command, "--workers", "2"], check=True, capture_output=True)
    assert not list(Path().glob("ran-*"))


def test_an_error_that_cannot_be_unpickled_is_reported_as_itself():
    from players import odd

    with (
        open_workspace(None, Plan(command=""), 2, None) as space,
        pytest.raises(ChildProcessError, match=r"a job raised OddError at .*: 1 and 2"),
    ):
        list(space.run([odd]))


def test_a_benchmark_whose_folder_was_replaced_stops_and_leaves_it_alone():
    def replace(_):
        shutil.rmtree("out")
        Path("out").mkdir()

    with pytest.raises(ValueError, match="deleted or replaced"):
        benchmark("random", out="out", on_progress=replace)
    assert not [path for path in Path("out").rglob("*") if path.is_file()]


@pytest.mark.skipif(not loopback.is_available(), reason="Ray must be kept to loopback")
@pytest.mark.soak
def test_a_real_ray_cluster_gives_the_same_results():
    pytest.importorskip("ray")
    expected = benchmark("players:Mortal")
    script = Path(__file__).with_name("on_ray.py")
    subprocess.run(loopback.confined([sys.executable, script]), check=True, timeout=600)
    said = json.loads(Path("said.json").read_text())
    assert "no Ray cluster answers" in said["absent"]
    assert "Traceback" not in said["no token"]
    assert said["mortal"] == ""
    assert not list(Path().glob("life*"))
    assert load_results("mortal") == expected
    assert "step 2" in said["fragile"]
    assert "Traceback" not in said["fragile"]
