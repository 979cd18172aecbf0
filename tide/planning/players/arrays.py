"""Names and small steps that the array code shares."""

from collections import defaultdict
from itertools import count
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


class Numbering:
    """Gives each distinct text a number, from 0, in the order in which they are met."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def of(self, texts: Texts) -> Integers:
        return np.fromiter(map(self._numbers.__getitem__, texts.tolist()), np.int64, len(texts))

    @property
    def texts(self) -> list[bytes]:
        return list(self._numbers)
