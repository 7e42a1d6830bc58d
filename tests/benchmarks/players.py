"""Agents that misbehave, for workers to import. Files in the current folder steer them."""

import os
import signal
import time
from pathlib import Path

import numpy as np


class Lowest:
    def __init__(self, game=None):
        pass

    def act(self, view):
        return view.masks.argmax(axis=1)


class Fragile(Lowest):
    """While the file `broken` exists, it raises on the last job of 70 deals, which has 6."""

    def act(self, view):
        with Path("asked").open("a") as log:
            log.write(f"{len(view)}\n")
        if len(view) == 6 and not view.first.any() and Path("broken").exists():
            raise ZeroDivisionError("no luck")
        return super().act(view)


class Mortal(Lowest):
    """Kills its own process once for each file named `life*`."""

    def act(self, view):
        for life in Path().glob("life*"):
            try:
                life.unlink()
            except FileNotFoundError:
                continue
            os.kill(os.getpid(), signal.SIGKILL)
        return super().act(view)


class Stalling(Lowest):
    """While the file `stall` exists, it hangs on the last job of 70 deals, and says where."""

    def act(self, view):
        while len(view) == 6 and Path("stall").exists():
            Path(f"stalled-{os.getpid()}").touch()
            time.sleep(0.05)
        return super().act(view)


class Greedy(Lowest):
    """Never lets go of the interpreter's lock."""

    def act(self, view):
        Path(f"stalled-{os.getpid()}").touch()
        sum(range(10**15))


class OddError(Exception):
    def __init__(self, first, second):  # So it can't be unpickled.
        super().__init__(f"{first} and {second}")


def odd(*_):
    raise OddError(1, 2)


class Counted:
    def __init__(self, game):
        with Path("built").open("a") as log:
            log.write(f"{os.getpid()}\n")

    def reseed(self, seed):
        self.rng = np.random.default_rng(seed)

    def act(self, view):
        return (self.rng.random(view.masks.shape) * view.masks).argmax(axis=1)


class Reusable(Counted):
    reusable = True


class Model(Lowest):
    """Reads its habit from the file `model`, as an agent reads its weights."""

    def __init__(self, game):
        self.sign = int(Path("model").read_text())

    def act(self, view):
        order = np.arange(view.masks.shape[1]) * self.sign
        return np.where(view.masks, order, -np.inf).argmax(axis=1)


class Sampling(Lowest):
    """Like a language model, it takes no seed. Each call is another draw."""

    calls = 0

    def act(self, view):
        with Path("asked").open("a") as log:
            log.write(f"{len(view)}\n")
        Sampling.calls += 1
        noise = np.random.default_rng(Sampling.calls).random(view.masks.shape)
        return (noise * view.masks).argmax(axis=1)
