"""The deck for many seeds at once, on numpy: `tide.schedule`'s rules, a column for each seed.

A land is its number in a list of all the world's lands. Decks have a row for each position.
"""

from tide.planning.batch.dealer import BatchDealer, chunk_size, keep_freed_memory
from tide.planning.batch.draws import Cards, Flags, Hashes, socket_slots, stable_hashes

__all__ = [
    "BatchDealer",
    "Cards",
    "Flags",
    "Hashes",
    "chunk_size",
    "keep_freed_memory",
    "socket_slots",
    "stable_hashes",
]
