"""A game of one's own in new processes: installed as a package, or defined in a script."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.own_game.kuhn_variants import SOURCE, edited, install

FOLD = """
state = runnerup.make_game("kuhn").new_state(0)
state.step({0: 1})
print(state.step({1: 0})[0], len(state.game._engine.play.stats.cache_hits))
"""
ON_WORKERS = """
from runnerup.benchmarks import run_benchmark, run_sweep
game = runnerup.make_game("kuhn")
here, there = (run_benchmark(game, ["search"], deals=40, workers=count) for count in (1, 2))
assert here == there
settings = {"steps": 50, "games_per_rollout": 32}
swept = run_sweep(game, "sweep", seeds=[0], settings=settings, deals=4, workers=2, report=False)
print(*swept.settings[0].against)
"""


def python(*arguments, **environment):
    own = {"PYTHONPATH": str(Path("site").absolute())}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=os.environ | own | environment, capture_output=True, text=True
    )


def printed_by(*arguments, **environment):
    done = python(*arguments, **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("first", ["kuhn", "runnerup"])
def test_an_installed_game_is_found_whichever_is_imported_first(first):
    install(Path("site"))
    program = f"import {first}, gymnasium; print(gymnasium.make('runnerup/kuhn-v0').unwrapped.game)"
    assert printed_by("-W", "error::UserWarning", "-c", program) == ["kuhn-v0(num_players=2)"]


def test_an_installed_game_is_benchmarked_on_workers_by_the_command():
    install(Path("site"))
    command = "-m runnerup benchmark kuhn --agents random --deals 99 --workers 2"
    assert "Kuhn poker, 99 unseen deals," in " ".join(printed_by(*command.split()))


def test_a_game_that_a_script_defines_is_played_and_trained_on_workers():
    pytest.importorskip("torch")
    Path("script.py").write_text(
        f"{SOURCE}\nimport runnerup\nrunnerup.register_game(Kuhn){ON_WORKERS}"
    )
    assert printed_by("script.py") == ["random"]


def test_an_edit_to_its_rules_takes_effect_and_no_edit_compiles_nothing(tmp_path):
    def stake_and_hits(source):
        install(Path("site"), source)
        return printed_by(
            "-c", f"import runnerup{FOLD}", RUNNERUP_CACHE_DIR=str(tmp_path / "cache")
        )

    assert stake_and_hits(SOURCE) == ["1.0", "0"]
    assert stake_and_hits(edited("+= stake", "+= stake * 3")) == ["3.0", "0"]
    assert stake_and_hits(SOURCE) == ["1.0", "1"]


def test_a_broken_version_leaves_the_others_alone_and_a_script_may_stand_in_for_it():
    with (install(Path("site")) / "runnerup_kuhn-0.1.0.dist-info/entry_points.txt").open(
        "a"
    ) as file:
        file.write("\nkuhn-v1 = kuhn:Unwritten")
    program = """
import kuhn, runnerup.cli
print(runnerup.make_game("kuhn-v0").id)
runnerup.cli.main(["games"])
runnerup.register_game(type("Mine", (kuhn.Kuhn,), {"version": 1}))
print(runnerup.make_game("kuhn").id)
"""
    first, *listed, last = printed_by("-c", program)
    assert (first, "kuhn" in listed, last) == ("kuhn-v0", True, "kuhn-v1")


def test_a_broken_package_stops_only_those_who_ask_for_its_game():
    install(Path("site"), "raise RuntimeError('my own bug')")
    listing = python("-m", "runnerup", "games")
    assert listing.returncode == 0
    assert "why_first" in listing.stdout
    assert "kuhn-v0 can't be loaded" in listing.stderr
    asked = python("-m", "runnerup", "watch", "kuhn")
    assert asked.returncode == 1
    assert "can't be loaded from kuhn:Kuhn: RuntimeError('my own bug')" in asked.stderr
