"""Which games follow when an environment is reset with no seed, and which in its copies."""

import os
import warnings
from typing import Any

from runnerup.envs.kernels.streams import given_or_fresh


class Seeding:
    """Each game's seed comes from the one before, so all copies would get the same deals."""

    def __init__(self, is_given: bool = False) -> None:
        self._is_given = is_given
        self._process: int | None = os.getpid()  # Another in a fork, and None in any other copy.
        self._salt = 0

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _process=None)

    def salt(self) -> int:
        """To mix into the last game's seed. It is 0 but in a copy that the user never seeded."""
        if self._process != os.getpid():
            self._process = os.getpid()
            if self._is_given:
                warnings.warn(
                    "this is a copy of a seeded environment, so it goes on to the same games as "
                    "every other copy: reset each with a seed of its own",
                    stacklevel=4,
                )
            else:
                self._salt = given_or_fresh(None)
        return self._salt
