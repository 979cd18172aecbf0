"""Give each distinct text a number, from 0, in the order in which they are met."""

from collections import defaultdict
from itertools import count

import numpy as np

from tide.planning.players.arrays import Integers, Texts

_SLOT_BITS = 21
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Numbering:
    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def of(self, texts: Texts) -> Integers:
        return np.fromiter(map(self._numbers.__getitem__, texts.tolist()), np.int64, len(texts))

    @property
    def texts(self) -> list[bytes]:
        return list(self._numbers)


class CachedNumbering(Numbering):
    """The same numbers, several times faster for the many thousands of ids in a log.

    A text's hash picks a slot, which holds a guess at its number. The guess is checked against the
    text itself, and only the misses are looked up one by one.
    """

    def __init__(self) -> None:
        super().__init__()
        self._guesses = np.zeros(1 << _SLOT_BITS, np.int32)
        self._known = np.zeros(1, "S8")

    def of(self, texts: Texts) -> Integers:
        width = max(-(-texts.itemsize // 8) * 8, self._known.itemsize)
        texts, self._known = (each.astype(f"S{width}", copy=False) for each in (texts, self._known))
        words = texts.view(np.uint64).reshape(len(texts), -1).T
        hashes = np.zeros(len(texts), np.uint64)
        for word in words[::-1]:
            hashes = (hashes ^ (hashes >> 32) ^ word) * _MIXER
        slots = (hashes >> (64 - _SLOT_BITS)).view(np.int64)
        numbers = self._guesses[slots].astype(np.int64)
        is_wrong = numbers >= len(self._numbers)
        guessed = self._known[numbers].view(np.uint64).reshape(len(texts), -1).T
        for word, guess in zip(words, guessed, strict=True):
            is_wrong |= word != guess
        missed = np.flatnonzero(is_wrong)
        numbers[missed] = self._guesses[slots[missed]] = super().of(texts[missed])
        if len(self._numbers) > len(self._known):
            self._known = np.resize(self._known, 2 * len(self._numbers))
        self._known[numbers[missed]] = texts[missed]
        return numbers
