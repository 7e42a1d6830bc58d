import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_a_folder_with_players(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("here")
    shutil.copy(Path(__file__).with_name("players.py"), folder)
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
