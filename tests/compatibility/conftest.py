import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"


@pytest.fixture(autouse=True)
def _among_copies_of_the_stored_files(tmp_path, monkeypatch):
    """The first set is in the current folder, and each later one in a folder of its number."""
    shutil.copytree(STORED / "1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("1"))
    monkeypatch.chdir(tmp_path)
