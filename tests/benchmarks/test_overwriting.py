"""Results and reports replace no file but their own."""

import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks import load_results, run_benchmark, write_report
from runnerup.benchmarks.report import files as report_files
from runnerup.cli import main

GAME = runnerup.make_game("why_first", num_players=2, stages=1)


@pytest.fixture(autouse=True)
def _quick_figures(monkeypatch):
    monkeypatch.setattr(report_files, "drawn", lambda plot: {"svg": repr(plot).encode()})


def benchmark(out, **more):
    return run_benchmark(GAME, ["heuristic"], deals=4, out=out, **more)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def check_refused(capsys):
    def check(name, *words):
        before = files_in(".")
        with pytest.raises(SystemExit):
            main(["report", *words])
        assert f"{name} is not what a report of these results wrote" in capsys.readouterr().err
        assert files_in(".") == before

    return check


@pytest.mark.parametrize("results", ["colleague.json", "results.json"])
@pytest.mark.parametrize(
    "name", ["results.csv", "report.html", "tables/agents.tex", "figures/agents.svg"]
)
def test_an_unrelated_file_beside_the_results_is_kept(results, name, check_refused):
    benchmark("theirs", report=False)
    shutil.copy("theirs/results.json", results)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("a month's work")
    check_refused(Path(name).name, results)


def test_the_report_of_other_results_is_kept(check_refused):
    benchmark("mine")
    benchmark("theirs", seed=1, report=False)
    shutil.copy("theirs/results.json", "mine/colleague.json")
    check_refused("", "mine/colleague.json")
    check_refused("", "theirs", "--out", "mine")


def test_a_table_that_its_owner_has_edited_is_kept(check_refused):
    benchmark("mine")
    Path("mine/tables/agents.tex").write_text("as it is in the paper")
    check_refused("agents.tex", "mine")


@pytest.mark.parametrize("folder", ["mine", "elsewhere"])
def test_a_report_replaces_its_own_files_even_if_they_are_drawn_differently(folder, monkeypatch):
    write_report(benchmark("mine"), "elsewhere")
    monkeypatch.setattr(report_files, "drawn", lambda _: {"svg": b"a later style"})
    main(["report", "mine", "--out", folder])
    assert Path(folder, "figures/agents.svg").read_text() == "a later style"


def test_so_it_does_in_a_folder_from_before_there_were_manifests():
    benchmark("mine")
    table = Path("mine/tables/agents.md")
    wanted = table.read_text()
    Path("mine/.report.json").unlink()
    table.write_text("an earlier style")
    main(["report", "mine"])
    assert table.read_text() == wanted


@pytest.mark.parametrize("name", ["results.csv", "payoffs.npz"])
def test_a_run_that_goes_on_replaces_only_its_own_files(name):
    results = benchmark("out", payoffs=True)
    Path("out/results.json").unlink()  # As if it was killed just before that was written.
    assert benchmark("out", payoffs=True) == results
    Path("out/results.json").unlink()
    Path("out", name).write_text("a month's work")
    with pytest.raises(ValueError, match=name):
        benchmark("out", payoffs=True)
    assert Path("out", name).read_text() == "a month's work"
    Path("out", name).unlink()
    benchmark("out", payoffs=True)
    assert load_results("out") == results
