"""Making torch's work, and that of a user's class, repeat."""

import contextlib
import random
import threading
from collections.abc import Iterator

import numpy as np
import torch
from stable_baselines3.common.utils import get_device
from threadpoolctl import ThreadpoolController

# The generators are the whole process's, so runs in two threads take turns, a rollout each.
_GENERATORS = threading.RLock()
# Opponents run on NumPy, whose spare threads make them ten times slower on a busy machine.
_BLAS = ThreadpoolController().select(user_api="blas")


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
            with _torch_seeded(seed, get_device(device)), _BLAS.limit(limits=threads):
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
