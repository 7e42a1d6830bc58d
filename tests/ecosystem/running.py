"""Runs a program that may start Ray."""

import os
import subprocess
import sys

import platformdirs
import pytest

from tests import loopback


def output_with_loopback_only(program, home):
    """RLlib leaves a folder in the home folder for every run, so it gets one of its own."""
    if not loopback.is_available():
        pytest.skip("Ray is run only in a network namespace, and `unshare` can't make one here")
    environment = {
        "RUNNERUP_CACHE_DIR": platformdirs.user_cache_dir("runnerup"),
        **os.environ,
        "HOME": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Else Ray swaps 127.0.0.1 for a public address.
    }
    return output_of(loopback.confined([sys.executable, program]), environment)


def output_of(command, environment=None):
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout
