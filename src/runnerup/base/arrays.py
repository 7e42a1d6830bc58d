"""Names for the kinds of array and data that pass through the package."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Words: TypeAlias = NDArray[np.uint64]
Records: TypeAlias = NDArray[Any]
Json: TypeAlias = dict[str, Any]


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A window on `array` that follows its changes, but can't make any."""
    window = array.view()
    window.flags.writeable = False
    return window
