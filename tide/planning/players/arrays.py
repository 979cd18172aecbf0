"""Names and small steps that the array code shares."""

from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Texts = NDArray[np.bytes_]

Array = TypeVar("Array", bound=NDArray[Any])

_BUCKET_BITS = 14


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def opens_group(owners: Integers) -> Flags:
    """True where a value differs from the one before it."""
    opens = np.ones(len(owners), bool)
    np.not_equal(owners[1:], owners[:-1], out=opens[1:])
    return opens


def places_among(edges: Integers, times: Integers, side: Literal["left", "right"]) -> Integers:
    """`np.searchsorted`, several times faster for very many times among few edges.

    Time is cut into buckets. Most hold no edge, so that all of their times have one place.
    """
    if len(times) < 4 << _BUCKET_BITS or len(edges) > 1 << (_BUCKET_BITS - 2):
        return np.searchsorted(edges, times, side)
    first, last = int(times.min()), int(times.max())
    shift = max((last - first).bit_length() - _BUCKET_BITS, 0)
    bounds = np.searchsorted(edges, first + (np.arange((1 << _BUCKET_BITS) + 1) << shift), side)
    places: Integers = times - first
    places >>= shift
    np.where(np.diff(bounds), -1, bounds[:-1]).take(places, out=places, mode="clip")
    unsure = np.flatnonzero(places < 0)
    places[unsure] = np.searchsorted(edges, times[unsure], side)
    return places
