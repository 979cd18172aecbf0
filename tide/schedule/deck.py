"""F4: one round's deck, given the round before it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tide.schedule.hashing import SALT_DECK, SALT_OVERLAP, SALT_REPEAT, mix, shuffle, stable_hash

Deck = tuple[str, ...]


class Swap(NamedTuple):
    """A seam rule moved `land` from the first of `positions` to the second."""

    rule: Literal["a", "b"]
    positions: tuple[int, int]
    land: str


def bare_shuffle(seed: int, round_number: int, pool: Deck) -> Deck:
    return shuffle(pool, stable_hash(seed, SALT_DECK, round_number))


def repeat_swap_position(seed: int, round_number: int, size: int) -> int:
    """Where rule (a) sends a first card that would repeat the last."""
    return 1 + stable_hash(seed, round_number, SALT_REPEAT) % (size - 1)


def deal(
    seed: int,
    round_number: int,
    shuffled: Deck,
    previous: Sequence[str],
    overlap: int,
    swaps: list[Swap] | None = None,
) -> Deck:
    """Apply both seam rules to a shuffle, and note each swap in `swaps` if it is given.

    `previous` is the round before as it was really dealt, or just its last
    max(overlap, 1) cards. `overlap` is that round's M.
    """
    deck = list(shuffled)

    # (a) No land docks twice running. A lone land cannot help it.
    if deck[0] == previous[-1] and len(deck) > 1:
        _swap(deck, "a", 0, repeat_swap_position(seed, round_number, len(deck)), swaps)

    # (b) No land docks while it is still docked from the round before.
    tail = frozenset(previous[len(previous) - overlap :])
    if clashes := [head for head in range(overlap) if deck[head] in tail]:
        # A candidate that is used takes a card of the tail, and so drops out.
        candidates = [k for k in range(overlap, len(deck)) if deck[k] not in tail]
        prefix = stable_hash(seed, round_number, SALT_OVERLAP)
        for head in clashes:
            assert candidates, "a pool of more than 2·M lands always leaves a candidate"
            _swap(deck, "b", head, candidates.pop(mix(prefix, head) % len(candidates)), swaps)

    return tuple(deck)


def _swap(
    deck: list[str], rule: Literal["a", "b"], here: int, there: int, swaps: list[Swap] | None
) -> None:
    if swaps is not None:
        swaps.append(Swap(rule, (here, there), deck[here]))
    deck[here], deck[there] = deck[there], deck[here]
