import os
import signal

import pytest
from hypothesis import settings

# Parallel test processes would otherwise fight over the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell's background job ignores Ctrl-C, and so would the processes that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
# For `make fuzz`, which gives it a seed.
settings.register_profile(
    "long", derandomize=False, deadline=None, database=None, max_examples=1200
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _registered_games_are_forgotten(monkeypatch):
    from runnerup.envs import catalogue

    monkeypatch.setattr(catalogue, "_GAMES", dict(catalogue._GAMES))


def pytest_configure():
    from runnerup.envs import catalogue

    catalogue._UNLOADED.clear()  # A developer's own installed games have no tests here.


def pytest_collection_modifyitems(items):
    """These need few kernels, so their worker doesn't compile the games beside another one."""
    items.sort(key=lambda item: item.path.parent.name not in ("own_game", "train", "benchmarks"))


def pytest_addoption(parser):
    parser.addoption(
        "--rewrite", action="store_true", help="rewrite golden playthroughs and generated docs"
    )
