"""Making torch's work, and that of a user's class, repeat on a device."""

import contextlib
import random
import threading
from collections.abc import Iterator

import numpy as np
import torch
from threadpoolctl import ThreadpoolController

from runnerup.base import checks

_LONGEST_CAUSE = 300
# The generators are the whole process's, so runs in two threads take turns, a rollout each.
_GENERATORS = threading.RLock()
# Opponents run on NumPy, whose spare threads make them ten times slower on a busy machine.
_BLAS = ThreadpoolController().select(user_api="blas")


def device_named(name: str) -> torch.device:
    """One that can't be used is refused. Falling back to the CPU would make the manifest wrong."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        (probe := torch.zeros(1, device=name)).cpu()
    except (RuntimeError, AssertionError, ImportError, UnicodeError) as error:
        cause = checks.shortened(str(error).splitlines()[0], _LONGEST_CAUSE)
        raise ValueError(f"the device {checks.shown(name)} can't be used: {cause}") from None
    return probe.device


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """For drawing first weights that are thrown away."""
    with _GENERATORS, torch.random.fork_rng(devices=[]):
        yield


@contextlib.contextmanager
def seeded(seed: int, threads: int, device: str = "cpu") -> Iterator[None]:
    """Seed the global generators and fix the threads, which decide how sums round.

    The caller's are put back afterwards.
    """
    with _GENERATORS:
        # Stable-Baselines3's buffers draw from NumPy's global generator, and so may a subclass.
        callers = torch.get_num_threads(), random.getstate(), np.random.get_state()  # noqa: NPY002
        torch.set_num_threads(threads)
        try:
            with _torch_seeded(seed, device_named(device)), _BLAS.limit(limits=threads):
                random.seed(seed)
                np.random.seed(divmod(seed, 2**32))  # noqa: NPY002
                yield
        finally:
            torch.set_num_threads(callers[0])
            random.setstate(callers[1])
            np.random.set_state(callers[2])  # noqa: NPY002


@contextlib.contextmanager
def _torch_seeded(seed: int, device: torch.device) -> Iterator[None]:
    """On the CPU and that device alone: touching another's generator would start it."""
    accelerators = [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(accelerators, device_type=device.type):
        torch.default_generator.manual_seed(seed)
        for each in accelerators:
            state = torch.Generator(each).manual_seed(seed).get_state()
            torch.get_device_module(each).set_rng_state(state, each)
        yield
