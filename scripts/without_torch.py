"""A pytest plugin that skips a test, or a file of tests, as it imports the `train` extra."""

import sys
import traceback
from pathlib import Path

import pytest


class SkipOnImport:
    def find_spec(self, name: str, *_where: object) -> None:
        if name in (
            "torch",
            "stable_baselines3",
            "sb3_contrib",
            "pytorch_optimizer",
            "tensorboard",
        ):
            callers = (Path(frame.filename).name for frame in traceback.extract_stack())
            test_file = next((file for file in callers if file.startswith("test_")), "a fixture")
            pytest.skip(f"{test_file} needs the train extra", allow_module_level=True)


def pytest_configure() -> None:
    sys.meta_path.insert(0, SkipOnImport())
