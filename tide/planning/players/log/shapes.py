"""Read many cells at once by their shape: the text with every digit made 0.

A log has millions of times but few shapes, such as "00/00/0000 0:00 pm". A pattern is matched once
for each shape, and says at which places the digits of each field lie in all of its cells.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tide.planning.players.arrays import Integers, Texts
from tide.planning.players.log.cells import letters_of
from tide.planning.players.log.numbering import Numbering

Digits = NDArray[np.uint8]

_ZERO = np.uint8(ord("0"))
_WIDE_SPACES = ("\u00a0".encode(), "\u2009".encode(), "\u202f".encode())


def by_shape(texts: Texts) -> Iterator[tuple[str, Integers | slice, Digits]]:
    """Each shape, which cells have it, and their digits, with a row for each cell."""
    letters = letters_of(texts)
    digits = letters - _ZERO
    digits *= digits < 10
    shapes = (letters - digits).view(texts.dtype).ravel()
    if shapes.tobytes() == shapes[:1].tobytes() * len(shapes):
        yield _spelt(shapes[0]), slice(None), digits
        return
    numbering = Numbering()
    numbers = numbering.of(shapes)
    order = np.argsort(numbers.astype(np.min_scalar_type(numbers.max())), kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(numbers))[:-1])
    for shape, cells in zip(numbering.texts, groups, strict=True):
        yield _spelt(shape), cells, digits[cells]


def shape_of(text: str) -> str:
    return _spelt(text.strip().encode().translate(bytes.maketrans(b"123456789", b"0" * 9)))


def number_at(digits: Digits, span: tuple[int, int]) -> NDArray[np.signedinteger]:
    """The number that each cell spells at these places; 0 if there are none."""
    places = range(*span)
    number: NDArray[np.signedinteger]
    number = np.zeros(len(digits), np.int32 if len(places) <= 4 else np.int64)
    for place in places:
        number *= 10
        number += digits[:, place]
    return number


def _spelt(shape: bytes) -> str:
    """One character for each byte, so that places in a match are places in the cell."""
    for space in _WIDE_SPACES:
        shape = shape.replace(space, b" " * len(space))
    return shape.lower().decode("latin-1")
