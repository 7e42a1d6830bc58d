"""One run in several processes."""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import runnerup
from runnerup.train import League, collect, resume_training, train_agent
from runnerup.train.learners.divergence import DivergedError
from runnerup.train.play.league import seated_members
from tests import loopback
from tests.train.runs import manifest, weights
from tests.train.under_torchrun import LEARNERS, SMALL

ROOT = Path(__file__).parents[2]


def followers():
    return [each for each in psutil.Process().children() if "follower" in "".join(each.cmdline())]


def test_a_dead_worker_stops_the_run_which_goes_on_exactly_or_with_another_number(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("random.py").write_text("raise SystemExit('the current folder was searched')")
    addresses = set()

    def note_the_addresses(*_):
        ours = {process.pid for process in [psutil.Process(), *followers()]}
        found = (each for each in psutil.net_connections() if each.pid in ours)
        addresses.update(each.laddr.ip for each in found if each.status == "LISTEN")

    def kill(steps, *_):
        if steps > 80:
            (follower,) = followers()
            follower.kill()

    whole = train_agent("why_first", tmp_path / "whole", on_progress=note_the_addresses, **SMALL)
    assert addresses == {"127.0.0.1"}
    with pytest.raises(ChildProcessError, match="worker 1 was killed by signal 9") as caught:
        train_agent("why_first", run := tmp_path / "run", on_progress=kill, **SMALL)
    assert "holds the run as of step 104" in caught.value.__notes__[0]
    assert followers() == []
    assert weights(resume_training(run)) == weights(whole)
    assert weights(resume_training(run, steps=300, workers=1)) != weights(whole)
    assert manifest(run)["config"]["workers"] == 1


@pytest.mark.skipif(not loopback.is_available(), reason="torchrun listens on every interface")
def test_two_nodes_train_each_learner_together(tmp_path):
    torchrun = f"{sys.executable} -m torch.distributed.run --nnodes 2 --master-addr 127.0.0.1"
    nodes = [
        f"(mkdir {rank}; cd {rank}; {torchrun} --node-rank {rank} -m tests.train.under_torchrun) &"
        for rank in range(2)
    ]
    paths = os.pathsep.join([str(ROOT), *sys.path])
    subprocess.run(
        loopback.confined(["sh", "-c", " ".join([*nodes, "wait"])]),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths, "GLOO_SOCKET_IFNAME": "lo"},
        timeout=600,
    )
    found = json.loads((tmp_path / "0" / "found.json").read_text())
    assert [each.name for each in (tmp_path / "1").iterdir()] == ["found.json"]
    assert {learner: found[learner] for learner in LEARNERS} == dict.fromkeys(LEARNERS, True)
    first, second = found["Counter"]["seen"]
    assert (len(first), len(second)) == (7 * 4, 6 * 4)
    assert first[: len(second)] != second
    assert [found["Counter"][name] for name in ("weight", "rank", "steps")] == [-2, 0.5, 13 * 4]
    assert "Private's seen differs between the workers" in found["Private"]
    assert "did not all make the same optimiser steps" in found["Uneven"]


@pytest.mark.parametrize(
    ("elsewhere", "sizes"), [((), [16]), ((16, 16), [6, 5, 5]), ((2, 30), [8, 8])]
)
def test_all_workers_have_as_many_minibatches_and_none_is_empty(elsewhere, sizes):
    game = runnerup.make_game("why_first", preset="tiny2")
    rollout = collect(League(game), lambda asked: asked.masks.argmax(axis=1), 4, 0)
    parts = dataclasses.replace(rollout, elsewhere=elsewhere).minibatches(16)
    assert [*map(len, parts)] == sizes


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner": "tests.train.learners:Imitator"}, 'no "workers" in its takes'),
        ({"games_per_rollout": 1}, "must be at least the number of workers"),
        ({"algorithm_kwargs": {"target_kl": 0.1}}, "target_kl would stop each worker"),
        ({"device": "mps"}, "SOAP needs an eigensolver"),
    ],
)
def test_what_cannot_work_is_refused_before_there_is_a_folder(settings, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train_agent("why_first", tmp_path / "run", workers=2, **settings)
    assert not (tmp_path / "run").exists()


def test_a_small_share_of_the_games_meets_each_opponent_as_often():
    league, rng = (
        League(runnerup.make_game("why_first"), ["self", "random"]),
        np.random.default_rng(0),
    )
    for games in (3, 4, 12):
        seated = [seated_members(league, games, rng) for _ in range(400)]
        assert np.mean(seated) == pytest.approx(0.5, abs=0.04)


def test_another_workers_error_keeps_its_kind(tmp_path):
    settings = {"learner": "tests.train.under_torchrun:Diverging", "workers": 2, "evaluations": 0}
    with pytest.raises(DivergedError, match=r"worker 1 failed: training diverged .* loss is nan"):
        train_agent("why_first", tmp_path / "run", games_per_rollout=2, **settings)
