"""A pytest plugin that skips a test, or a file of tests, as it imports the `train` extra."""

import sys

import pytest


class SkipOnImport:
    def find_spec(self, name: str, *_where: object) -> None:
        __tracebackhide__ = True  # So that the skip names the importing line.
        if name in ("torch", "stable_baselines3", "sb3_contrib"):
            pytest.skip("needs the train extra", allow_module_level=True)


def pytest_configure() -> None:
    sys.meta_path.insert(0, SkipOnImport())
