"""The versions of the libraries that made a stored file."""

import contextlib
import importlib.metadata
import platform
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


TRAINING_PACKAGES = "torch", "stable-baselines3", "sb3-contrib", "pytorch-optimizer"


def versions_with(*more_packages: str) -> dict[str, str]:
    """A package that is not installed is left out."""
    versions = {"python": platform.python_version()}
    for package in ["runnerup", "numpy", "numba", *more_packages]:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[package] = importlib.metadata.version(package)
    return versions
