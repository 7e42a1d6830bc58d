"""However a run ends, it says so, and keeps what it has."""

import concurrent.futures
import csv
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from threadpoolctl import threadpool_info, threadpool_limits

from runnerup.base import text
from runnerup.base.archives import read_archive
from runnerup.cli import main
from runnerup.cli.arguments import dated_path
from runnerup.train import load_model, resume_training, train_agent
from runnerup.train.learners.ppo import learner
from runnerup.train.runs import files, history, logs, trainer
from runnerup.train.seeding import seeded
from tests.train.runs import manifest, stopped, weights

TINY = {"recipe": "basic", "games_per_rollout": 4, "hidden_layers": [4], "evaluation_deals": 1}
TINY |= {"steps": 800, "options": {"stages": 1}, "opponents": "self"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(out, **more):
    return train_agent("why_first", out, **TINY | more)


def steps_in(run):
    with Path(run, "progress.csv").open() as file:
        return [int(row["steps"]) for row in csv.DictReader(file)]


def on_the_board(reader):
    return [event.step for event in reader.Reload().Tensors("train/mean_return")]


def test_a_run_that_diverges_fails_and_never_saves_a_bad_number(capsys):
    settings = "learning_rate=1 n_epochs=10 batch_size=128 games_per_rollout=64 reward_scale=100"
    words = [*settings.split(), "hidden_layers=" + ",".join(["64"] * 8), "evaluations=0"]
    command = "train why_first --recipe basic --steps 1000 --out run"
    with pytest.raises(SystemExit) as stop:
        main([*command.split(), *(part for word in words for part in ("--set", word))])
    assert stop.value.code == 1
    assert "training diverged" in capsys.readouterr().err
    assert not list(Path("run").rglob("*.npz"))


@pytest.mark.parametrize(("error", "said"), [(None, "diverged"), (KeyboardInterrupt, "as of step")])
def test_a_stop_in_the_middle_of_an_update_keeps_the_rollout_before(monkeypatch, error, said):
    update = learner.ppo_update

    def spoilt(model, *schedules):
        if model.num_timesteps > 300:
            next(model.policy.mlp_extractor.value_net.parameters()).data.fill_(float("nan"))
            if error:
                raise error
        return update(model, *schedules)

    with monkeypatch.context() as patch:
        patch.setattr(learner, "ppo_update", spoilt)
        with pytest.raises(error or ValueError, match=said):
            train("run")
    assert 230 < load_model("run").num_timesteps == steps_in("run")[-1] <= 300
    assert weights(resume_training("run")) == weights(train("unbroken"))


@pytest.mark.parametrize(("how", "rollouts"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_prints_the_command_that_goes_on(how, rollouts, monkeypatch, capsys):
    advance = trainer.Trainer.advance

    def interrupted(self):
        if self.history:
            signal.raise_signal(how)
        return advance(self)

    command = "train why_first --steps 400 --set games_per_rollout=2 --set evaluations=0 --out"
    with monkeypatch.context() as patch:
        patch.setattr(trainer.Trainer, "advance", interrupted)
        with pytest.raises(SystemExit, match=str(128 + how)):
            main([*command.split(), "my run"])
    assert len(steps_in("my run")) == rollouts
    main(shlex.split(capsys.readouterr().err.partition("To go on: runnerup")[2].strip(")\n")))
    assert steps_in("my run")[-1] >= 400


@pytest.mark.parametrize(
    "start", [["-m", "runnerup"], [Path(sys.executable).with_name("runnerup")]]
)
def test_ctrl_c_during_the_imports_prints_no_traceback(start, monkeypatch):
    Path("pettingzoo.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    done = subprocess.run([sys.executable, *start, "games"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "runnerup: interrupted\n")


def test_printed_commands_are_quoted_for_windows_there(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert text.as_command(["--out", r"C:\my runs", "a&b"]) == r'--out "C:\my runs" a^&b'


def test_a_second_writer_is_refused_and_a_first_whose_folder_was_replaced_stops():
    def meddle(*_):
        with concurrent.futures.ThreadPoolExecutor() as other:
            with pytest.raises(ValueError, match="being written by another command"):
                other.submit(resume_training, "run").result()
            shutil.rmtree("run")
            other.submit(train, "run", seed=7).result()
        theirs.update({path: path.read_bytes() for path in Path().rglob("*") if path.is_file()})

    theirs = {}
    with pytest.raises(ValueError, match="deleted or replaced"):
        train("run", on_progress=meddle)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == theirs
    assert manifest(Path("run"))["config"]["seed"] == 7


def test_commands_that_start_in_one_second_get_folders_of_their_own():
    assert len({dated_path("runs", "why_first") for _ in range(5)}) == 5


def test_numpys_threads_are_limited_as_torchs_are():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = threads()
        with seeded(0, threads=1):
            assert 1 in threads() - before
        assert threads() == before


def test_runs_in_two_threads_get_the_weights_that_they_get_alone():
    own = {"policy": "sb3_contrib.ppo_mask:MlpPolicy"}
    with concurrent.futures.ThreadPoolExecutor() as threads:
        runs = [threads.submit(train, f"thread-{seed}", seed=seed, **own) for seed in range(2)]
    for seed, run in enumerate(runs):
        assert weights(run.result()) == weights(train(f"alone-{seed}", seed=seed, **own))


def test_trouble_with_a_log_does_not_stop_training_and_is_made_good(monkeypatch):
    def meddle(steps, *_):
        if steps < 300:
            shutil.rmtree("run/tensorboard")
            Path("run/progress.csv").unlink()
        elif not Path("run/curve.csv").is_dir():  # It can't be written, like one that is held open.
            Path("run/curve.csv").unlink()
            Path("run/curve.csv").mkdir()

    monkeypatch.setattr(files, "_SECONDS_BETWEEN_SAVES", 0)
    with pytest.warns(UserWarning, match="training goes on, but .*curve.csv") as caught:
        train("run", on_progress=meddle)
    assert len(caught) == 1
    assert on_the_board(EventAccumulator("run/tensorboard")) == steps_in("run")
    assert steps_in("run") == steps_in(train("calm"))


def test_a_running_tensorboard_follows_a_run_that_resumes_from_an_earlier_checkpoint():
    def keep(steps, *_):
        if steps < 300:
            shutil.copy("run/checkpoint.npz", "early.npz")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_SECONDS_BETWEEN_SAVES", 0)
        train("run", on_progress=keep)
    reader = EventAccumulator("run/tensorboard")
    before = on_the_board(reader)
    shutil.copy("early.npz", "run/checkpoint.npz")
    Path("run/progress.csv").unlink()
    resume_training("run", steps=1000)
    assert len(before) < len(steps_in("run"))
    assert (
        on_the_board(reader) == on_the_board(EventAccumulator("run/tensorboard")) == steps_in("run")
    )


def test_a_save_writes_no_old_rows_again(monkeypatch):
    monkeypatch.setattr(history, "ROWS_A_PART", 3)
    whole = train("whole", steps=1600, evaluations=0)
    rewritten, write = [], logs.write_atomically
    monkeypatch.setattr(
        logs,
        "write_atomically",
        lambda path, content: [rewritten.append(path.name), write(path, content)],
    )
    run = stopped("why_first", Path("run"), 1200, **TINY | {"steps": 1600, "evaluations": 0})
    assert rewritten.count("progress.csv") == 1
    header, _ = read_archive(run / "checkpoint.npz", 3)
    assert 1 <= len(header["history"]) <= 3 < header["history_parts"]

    shutil.copytree(run, "bare", ignore=shutil.ignore_patterns("history"))
    assert weights(resume_training(run)) == weights(whole)
    assert steps_in(run) == steps_in(whole)
    with pytest.warns(UserWarning, match="the logs will lack"):
        assert weights(resume_training("bare")) == weights(whole)
