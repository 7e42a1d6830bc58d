import pytest

import runnerup
from tests.own_game.kuhn_variants import kuhn_with


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def kuhn():
    return kuhn_with()


@pytest.fixture
def game(kuhn):
    return runnerup.register_game(kuhn.Kuhn)()
