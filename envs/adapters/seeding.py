"""Which games follow when an environment is reset with no seed, and which in its copies."""

import itertools
import os
import warnings
from collections import Counter
from typing import Any

from runnerup.envs.kernels.streams import Purpose, derive_seed, given_or_fresh

_FAMILIES = itertools.count()
_COPIES: Counter[tuple[int, int]] = Counter()  # So far, in each family that has any.


class Seeding:
    """Each game's seed comes from the one before, so all copies would get the same deals.

    An original, its copies and theirs are a family, and each has a salt of its own.
    """

    def __init__(self, is_given: bool = False) -> None:
        self._is_given = is_given
        self._begin_family(salt=0)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """Copies are numbered here, since one pickle may be loaded many times."""
        vars(self).update(saved)
        _COPIES[self._process, self._family] += 1
        self._salt = derive_seed(saved["_salt"], Purpose.COPY, _COPIES[self._process, self._family])

    def salt(self) -> int:
        """To mix into the last game's seed. It is 0 in the original."""
        if self._process != os.getpid():  # Where it can't know what other copies there are.
            self._begin_family(given_or_fresh(None))
            if self._is_given:
                warnings.warn(
                    "this environment was seeded in another process. To differ from other copies, "
                    "it goes on to unseeded games: for games that repeat, reset it with a seed",
                    stacklevel=4,
                )
        return self._salt

    def _begin_family(self, salt: int) -> None:
        self._process, self._family, self._salt = os.getpid(), next(_FAMILIES), salt
