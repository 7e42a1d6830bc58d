"""Each row of the table in docs/limits.md is tried just past its figure."""

import io
import itertools
import json
import re
import struct
import tracemalloc
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup import make_agent, make_game
from runnerup.agents import SearchAgent
from runnerup.benchmarks import load_results, run_benchmark
from runnerup.envs.core import game as game_module
from runnerup.train import make_vec_env, resume_training, train_agent
from runnerup.train.runs.experiments import new_experiment
from tests.faults.damage import as_npy, zipped
from tests.faults.samples import GAME
from tests.support import TESTS

PAGE = (TESTS.parent / "docs" / "limits.md").read_text("utf-8")
LIMITS = {
    name: int(figure.replace(",", ""))
    for name, figure in re.findall(r"^\| (.+?) \| ([\d,]+) \|", PAGE, re.MULTILINE)
}
HEADER = as_npy(json.dumps({"format_version": 1}))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def holding(content, name="file"):
    Path(name).write_bytes(content)
    return Path(name)


def of_size(megabytes, name="file"):
    """One byte over the megabytes before. It is sparse, so it takes no room."""
    with Path(name).open("wb") as file:
        file.truncate((megabytes - 1) * 2**20 + 1)
    return Path(name)


def train(**settings):
    train_agent("why_first", "run", **settings)


def go_on_in(folder):
    run_benchmark(GAME, ["random"], deals=1, out=folder)


PAST_EACH_LIMIT = {
    "batch size": ("batch size", GAME.new_batch),
    "games a rollout": ("games_per_rollout", lambda n: train(games_per_rollout=n)),
    "hidden layers": ("hidden_layers", lambda n: train(hidden_layers=[1] * n)),
    "layer width": ("hidden_layers", lambda n: train(hidden_layers=[n])),
    "network size": ("network size", lambda _: train(hidden_layers=[4096] * 4)),
    "search rollouts": ("rollouts", lambda n: SearchAgent(GAME, n)),
    "deals": ("deals", lambda n: run_benchmark(GAME, ["random"], deals=n)),
    "track length": ("length of the track", lambda n: make_game("pod_racing", track="." * n)),
    "turnaround": ("turnarounds", lambda n: make_game("first_to_reverse", turnarounds=[n] * 4)),
    "Why First? deck": ("deck", lambda n: make_game("why_first", deck=[1] * n)),
    "Second Chance deck": ("deck", lambda n: make_game("second_chance", deck=["#"] * n)),
    "settings file, MB": ("file size", lambda n: train(config=of_size(n))),
    "manifest, MB": ("file size", lambda n: resume_training(of_size(n, "run.json").parent)),
    "record, MB": ("file size", lambda n: runnerup.load_record(of_size(n))),
    "plan, MB": ("file size", lambda n: go_on_in(of_size(n, "plan.json").parent)),
    "results, MB": ("file size", lambda n: load_results(of_size(n))),
    "archive, MB": ("file size", lambda n: make_agent(of_size(n), GAME)),
    "arrays": ("arrays", lambda n: make_agent(holding(zipped(dict.fromkeys(range(n), b""))), GAME)),
    "nesting": ("nesting", lambda n: load_results(holding(b"[" * n + b"0" + b"]" * n))),
    "path length": ("path limit", lambda n: make_agent("x" * n, GAME)),
}


def test_every_limit_in_the_table_is_tried():
    assert LIMITS.keys() == PAST_EACH_LIMIT.keys()


@pytest.mark.parametrize("name", PAST_EACH_LIMIT)
def test_just_past_a_limit_the_error_names_it_and_its_figure(name):
    (words, call), limit = PAST_EACH_LIMIT[name], LIMITS[name]
    with pytest.raises(ValueError, match=rf"{words}.*\b(to|of) ({limit}|{limit:,})\b"):
        call(limit + 1)
    assert not Path("run").exists()


def test_a_network_at_the_limit_fits_an_archive():
    assert 4 * LIMITS["network size"] < 0.9 * LIMITS["archive, MB"] * 2**20
    settings = new_experiment(GAME, None, {"hidden_layers": [4096] * 3}).settings
    assert settings.hidden_layers == (4096,) * 3


def npy_claiming(shape, dtype="<f4"):
    content = io.BytesIO()
    header = {"shape": shape, "descr": dtype, "fortran_order": False}
    np.lib.format.write_array_header_1_0(content, header)
    return content.getvalue()


def bomb(claimed_size, compression=zipfile.ZIP_DEFLATED):
    """Its directory lies about the size of 20 MB of zeros."""
    content = bytearray(zipped({"header": HEADER, "weights_0": bytes(20 * 2**20)}, compression))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, claimed_size)
    return bytes(content)


def refusal_of(call):
    """Its message, which must be short, and come before much is allocated."""
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"^.{10,500}$") as refusal:
            call()
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()
    return str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: bomb(2**31), "unpacks to more than the file size limit"),
        (lambda: bomb(100), "Bad CRC"),
        (lambda: bomb(100, zipfile.ZIP_BZIP2), "compressed in a way"),
        (lambda: zipped({"header": HEADER, "a": npy_claiming((2**30,))}), "not that much data"),
        (lambda: zipped({"header": npy_claiming((2**60,), "<U0")}), "not numbers or text"),
        (lambda: zipped({"header": npy_claiming((), "<U1") + b"\xff" * 4}), "utf-32"),
    ],
)
def test_an_archive_that_lies(content, message):
    path = holding(content())
    assert message in refusal_of(lambda: make_agent(path, GAME))


HUGE = range(10**30)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: GAME.new_batch(seeds=HUGE), "batch size"),
        (lambda _: GAME.new_batch(seeds=np.broadcast_to(np.uint64(1), 10**12)), "batch size"),
        (lambda _: GAME.new_batch(seeds=itertools.count()), "batch size"),
        (lambda batch: batch.view(0).resample(2**19 + 1, 0), "batch size"),
        (lambda batch: batch.view(0).resample(10**9, 0), "batch size"),
        (lambda _: gymnasium.make_vec("runnerup/why_first-v0", 10**9), "batch size"),
        (lambda _: make_vec_env("why_first", 10**9), "batch size"),
        (lambda _: gymnasium.make_vec("runnerup/why_first-v0", 2).reset(seed=HUGE), "2 entries"),
        (lambda batch: batch.step(range(10**8)), "shape"),
        (lambda batch: batch.step([range(10**8)] * 2), "shape"),
        (lambda batch: batch.reset(range(10**8)), "2 Booleans"),
        (lambda _: runnerup.Record.from_actions(GAME, 0, None, HUGE), "entries"),
        (lambda _: make_game("why_first", deck=HUGE), "deck"),
        (lambda _: make_game("x" * 10**6), "unknown game"),
        (lambda _: make_game("pod_racing", track="x" * 10**6), "length of the track"),
        (lambda _: make_agent("x" * 4000, GAME), "unknown agent"),
        (lambda _: GAME.new_state([[["x" * 100] * 9] * 9] * 9), "seed"),
        (lambda _: train(device="x" * 10**4), "device"),
        (lambda _: train(hidden_layers=HUGE), "hidden_layers"),
        (lambda _: train(config=holding(b"a." * 10**5 + b"a = 1")), "nesting limit"),
        (lambda _: train(config=holding(b"a = " + b"[" * 10**5)), "nesting limit"),
        (lambda _: load_results(holding(b"[" * 10**5)), "nesting limit"),
    ],
)
def test_a_huge_value_is_refused_briefly(call, message):
    batch = GAME.new_batch(2, seed=0)
    assert message in refusal_of(lambda: call(batch))


@pytest.mark.parametrize("many", [itertools.repeat, lambda state: [state] * 101])
def test_too_many_states_for_a_batch(many, monkeypatch):
    monkeypatch.setattr(game_module, "MAX_BATCH_SIZE", 100)
    with pytest.raises(ValueError, match="batch size must be an integer from 1 to 100"):
        GAME.batch_from(many(GAME.new_state(0)))


def test_a_batch_that_is_larger_than_the_memory(monkeypatch):
    monkeypatch.setattr(game_module, "_memory", lambda: 2**33)
    game = make_game("second_chance")
    message = refusal_of(lambda: game.new_batch(LIMITS["batch size"]))
    assert re.match(r"batch size is 1048576, which takes 1\d\.\d GB .* has 8.0 GB", message)
