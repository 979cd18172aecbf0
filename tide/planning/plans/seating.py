"""Give each land a place in the pool that it is allowed, and move few of them.

Lands and places are numbered alike, by the plain order. A set of places is a mask of bits.
"""

from collections.abc import Iterable, Iterator, Sequence


def mask_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def seat(allowed: Sequence[int], start: Sequence[int]) -> list[int] | None:
    """The land at each place, as near to `start` as may be; None if no order is allowed.

    This is bipartite matching: a land with no place takes one by the shortest chain of swaps.
    """
    if not all(allowed):
        return None
    order = list(start)
    homeless = [place for place, land in enumerate(order) if not allowed[land] >> place & 1]
    free = mask_of(homeless)
    for land in sorted((order[place] for place in homeless), key=lambda n: allowed[n].bit_count()):
        taken = _make_room(land, allowed, order, free)
        if taken is None:
            return None
        free ^= 1 << taken
    return order


def _make_room(homeless: int, allowed: Sequence[int], order: list[int], free: int) -> int | None:
    """Gives the free place that was filled."""
    ousted_by: dict[int, tuple[int, int]] = {}
    for land in _in_reach(homeless, allowed, order, free, ousted_by):
        if open_places := allowed[land] & free:
            filled = open_places.bit_length() - 1
            order[filled] = land
            while land != homeless:
                land, place = ousted_by[land]
                order[place] = land
            return filled
    return None


def _in_reach(
    homeless: int,
    allowed: Sequence[int],
    order: Sequence[int],
    seen: int,
    ousted_by: dict[int, tuple[int, int]],
) -> Iterator[int]:
    """The lands that could give way, nearest first. It notes who would take each one's place."""
    yield homeless
    queue = [homeless]
    for land in queue:
        places = allowed[land] & ~seen
        seen |= places
        while places:
            place = places.bit_length() - 1
            places ^= 1 << place
            ousted_by[order[place]] = land, place
            queue.append(order[place])
            yield order[place]
