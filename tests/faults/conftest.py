import pytest

import runnerup
from tests.faults.samples import GAME, SETTINGS


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """A finished run with a league. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("run")
    return runnerup.train.train_agent(GAME.name, folder, options=GAME.options, **SETTINGS)


@pytest.fixture(scope="session")
def benchmark_folder(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    runnerup.benchmarks.run_benchmark(
        GAME, [run, "random"], deals=2, cross_play=True, out=folder, report=False
    )
    return folder


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """For Hypothesis, whose examples would all share one `tmp_path` anyway."""
    return tmp_path_factory.mktemp("données d'été")
