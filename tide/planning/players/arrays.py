"""Names and small steps that the array code shares."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Texts = NDArray[np.bytes_]

Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def opens_group(owners: Integers) -> Flags:
    """True where a value differs from the one before it."""
    opens = np.ones(len(owners), bool)
    np.not_equal(owners[1:], owners[:-1], out=opens[1:])
    return opens
