"""A damaged file is refused by name, or else all that uses it works."""

import contextlib
import io
import json
import shlex
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import runnerup
from runnerup.benchmarks import load_results, run_benchmark
from runnerup.benchmarks.report import files as report_files
from runnerup.benchmarks.schema.results_file import save_results
from runnerup.benchmarks.studies.curves import curves_of_run
from runnerup.cli import main
from runnerup.cli.arguments import values_from
from runnerup.train.learners.catalogue import validated
from runnerup.train.learners.divergence import DivergedError
from runnerup.train.recipes import fitted, settings_for
from runnerup.train.runs import logs
from runnerup.train.runs.checkpoint import load_checkpoint
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.manifest import command_for, read_manifest
from runnerup.train.runs.restoring import stored_experiment
from tests.faults import damage
from tests.faults.damage import accepted, examples
from tests.faults.samples import GAME, SETTINGS, results_of_every_kind
from tests.seeing import random_record


def experiment_in(run):
    return stored_experiment(read_manifest(run), trust=False, may_import=False)


def loaded(path, content, load):
    """What `load` gives, or None if it refuses, as it must, with the file's name."""
    path.write_bytes(content)

    def naming_the_file():
        try:
            return load()
        except (ValueError, OSError) as error:
            if path.name not in str(error):
                raise AssertionError("the file isn't named") from error
            raise

    return accepted(naming_the_file)


@examples(4)
@given(data=st.data())
def test_weights(run, scratch, data):
    content = data.draw(damage.damaged_archive((run / "agent.npz").read_bytes()))
    path, view = scratch / "agent.npz", GAME.new_batch(3, seed=0).view(0)
    if agent := loaded(path, content, lambda: runnerup.make_agent(path, GAME, 0)):
        assert view.masks[range(3), agent.act(view)].all()
        assert np.allclose(agent.probabilities(view).sum(axis=1), 1)


@examples(1)
@given(data=st.data())
def test_a_checkpoint(run, scratch, data):
    content = data.draw(damage.damaged_archive((run / "checkpoint.npz").read_bytes()))
    path = scratch / "checkpoint.npz"
    if trainer := loaded(path, content, lambda: load_checkpoint(path, experiment_in(run))):
        logs.Table(scratch / "progress.csv").update(trainer.history)
        logs.Board(scratch / "tensorboard", []).update(trainer.history)
        steps = trainer.steps_done
        try:
            assert trainer.advance()["steps"] > steps
        except DivergedError:  # A run can really reach huge numbers, so they are loaded.
            with np.load(path) as file:
                entries = np.concatenate([file[name].ravel() for name in file if name != "header"])
            assert 1e3 < np.abs(entries).max() <= 1e12


@examples(3)
@given(data=st.data())
def test_a_manifest(run, scratch, data):
    content = data.draw(damage.damaged_json_file(json.loads((run / "run.json").read_text())))
    if read := loaded(scratch / "run.json", content, lambda: experiment_in(scratch)):
        assert shlex.split(command_for(read))[:2] == ["runnerup", "train"]
        assert fitted(read.game, validated(read.settings.as_json())) == read.settings


@examples(3)
@given(data=st.data())
def test_settings(scratch, data):
    def as_toml(settings):
        pairs = settings.items() if isinstance(settings, dict) else [("steps", settings)]
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in pairs).encode()

    sound = settings_for(GAME, SETTINGS).as_json()
    changed = damage.damaged(sound).map(as_toml)
    path = scratch / "mine.toml"
    path.write_bytes(data.draw(st.one_of(changed, changed, damage.scrambled(as_toml(sound)))))
    if experiment := accepted(lambda: new_experiment(GAME, path, {})):
        assert settings_for(GAME, experiment.settings.as_json()) == experiment.settings


@examples(3)
@given(st.sampled_from(list(SETTINGS)), st.text('0123456789eE_.,+-[]" ntru', max_size=12))
def test_a_typed_setting(name, text):
    if config := accepted(lambda: settings_for(GAME, values_from("--set", [f"{name}={text}"]))):
        assert type(getattr(config, name)) is type(getattr(settings_for(GAME, {}), name))


@pytest.fixture(scope="module")
def records(scratch):
    options = {"why_first": {"stages": 1}, "first_to_reverse": {"turnarounds": [5, 6, 7, 8]}}
    for name in runnerup.games():
        random_record(runnerup.make_game(name, **options.get(name, {}))).save(scratch / name)
    return [json.loads((scratch / name).read_text()) for name in runnerup.games()]


@examples(2)
@given(data=st.data())
def test_a_record(records, scratch, data):
    content = data.draw(damage.damaged_json_file(records[data.draw(st.integers(0, 3))]))
    path = scratch / "game.json"
    if record := loaded(path, content, lambda: runnerup.load_record(path)):
        assert runnerup.render_text(record).encode()
        record.save(path)
        assert runnerup.load_record(path).moves == record.moves


@pytest.fixture(scope="module")
def results(benchmark_folder, scratch):
    stored = {}
    for kind, each in results_of_every_kind(benchmark_folder).items():
        save_results(each, scratch)
        assert load_results(scratch) == each
        stored[kind] = json.loads((scratch / "results.json").read_text())
    return stored


def check_report(content, scratch):
    if loaded(scratch / "results.json", content, lambda: load_results(scratch)):
        shutil.rmtree(scratch / "report", ignore_errors=True)
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            main(["report", str(scratch), "--out", str(scratch / "report")])
        assert (scratch / "report" / "report.html").is_file()


@examples(2)
@given(data=st.data())
def test_results_and_their_tables(results, scratch, data):
    sound = results[data.draw(st.sampled_from(list(results)))]
    gentle = damage.damaged(sound, gently=True).map(lambda each: json.dumps(each).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report_files, "drawn", lambda _: {"svg": b""})  # The next test draws.
        check_report(data.draw(gentle | damage.damaged_json_file(sound)), scratch)


@examples(0.05)
@given(data=st.data())
def test_results_and_their_figures(results, scratch, data):
    sound = results[data.draw(st.sampled_from(["exploit", "sweep", "benchmark", "suite"]))]
    check_report(json.dumps(data.draw(damage.damaged(sound, gently=True))).encode(), scratch)


@pytest.fixture(scope="module")
def unfinished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unfinished")
    run_benchmark(GAME, ["random"], deals=2, out=folder, report=False)
    (folder / "results.json").unlink()
    return folder


@examples(1)
@given(data=st.data())
def test_a_plan_or_a_job(unfinished, scratch, data):
    folder = scratch / "unfinished"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(unfinished, folder)
    plan, job = folder / "plan.json", folder / "jobs" / "match-0-deal-0.npz"

    def go_on():
        return run_benchmark(GAME, ["random"], deals=2, out=folder, report=False)

    if data.draw(st.integers(0, 2)) == 2:
        plan.write_bytes(data.draw(damage.damaged_json_file(json.loads(plan.read_text()))))
        finished = accepted(go_on)
    else:
        job.write_bytes(data.draw(damage.damaged_archive(job.read_bytes())))
        finished = go_on()  # A damaged job is played again.
    assert finished is None or load_results(folder) == finished


@examples(1)
@given(data=st.data())
def test_a_runs_curve(run, scratch, data):
    content = data.draw(damage.scrambled((run / "curve.csv").read_bytes()))
    curves = loaded(
        scratch / "curve.csv",
        content,
        lambda: curves_of_run(GAME, "run", scratch),
    )
    for curve in curves or []:
        assert len(curve.steps) == len(curve.values)
        assert min(curve.steps) >= 0
