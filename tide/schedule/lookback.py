"""Prove a round's deck from a few rounds before it, whatever came earlier.

Only a deck's tail, its last max(M, 1) cards, reaches the next round. So start some
rounds back, allow for every tail at once, and deal forward. If all of them lead to one
deck, the real history does too ("coupling from the past").
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from tide.schedule.deck import Deck, deal, repeat_swap_position

# Up to this M, the possible tails are few enough to list: at most 9 · C(8, 3) = 504.
_LISTABLE_OVERLAP = 4


class Undealt(NamedTuple):
    """A round that is shuffled but not yet checked against the one before."""

    number: int
    shuffled: Deck
    seam_overlap: int  # M of the round before
    overlap: int


def prove(seed: int, rounds: Sequence[Undealt]) -> Deck | None:
    """The deck of the last of `rounds`, or None if it could depend on earlier ones."""
    first, later = rounds[0], rounds[1:]
    suspects = _suspects_after(seed, first, set(first.shuffled))
    if first.overlap <= _LISTABLE_OVERLAP and len(first.shuffled) < first.overlap**2:
        return _follow_tails(seed, _tails_from(suspects, first.overlap), later)
    return _follow_suspects(seed, suspects, later)


def deal_forward(seed: int, deck: Deck, rounds: Iterable[Undealt]) -> Deck:
    for number, shuffled, seam_overlap, _ in rounds:
        deck = deal(seed, number, shuffled, deck, seam_overlap)
    return deck


def _follow_suspects(seed: int, suspects: set[str], rounds: Sequence[Undealt]) -> Deck | None:
    """Track the cards that might be in the tail, until a shuffle opens with none of them.

    No seam rule can touch that shuffle. This is cheap, and soon ends in a roomy deck.
    """
    for place, undealt in enumerate(rounds):
        if suspects.isdisjoint(undealt.shuffled[: max(undealt.seam_overlap, 1)]):
            return deal_forward(seed, undealt.shuffled, rounds[place + 1 :])
        suspects = _suspects_after(seed, undealt, suspects)
    return None


def _suspects_after(seed: int, undealt: Undealt, suspects: set[str]) -> set[str]:
    """A card ends in the tail if it was shuffled there, or if a seam rule sent it there."""
    number, shuffled, seam_overlap, overlap = undealt
    movable = list(shuffled[: max(seam_overlap, 1)])
    if shuffled[0] in suspects and len(shuffled) > 1:
        # Rule (a) brings this card to the head, from where rule (b) may send it on.
        movable.append(shuffled[repeat_swap_position(seed, number, len(shuffled))])
    return suspects.intersection(movable).union(shuffled[-max(overlap, 1) :])


def _tails_from(suspects: set[str], length: int) -> set[Deck]:
    """Every tail made of suspects. The seam rules heed only the last card's place."""
    return {
        (*others, last)
        for last in suspects
        for others in combinations(sorted(suspects - {last}), length - 1)
    }


def _follow_tails(seed: int, tails: set[Deck], rounds: Sequence[Undealt]) -> Deck | None:
    """Deal from every possible tail. This is exact, so it also ends in a tight deck."""
    for place, (number, shuffled, seam_overlap, overlap) in enumerate(rounds):
        decks = {deal(seed, number, shuffled, tail, seam_overlap) for tail in tails}
        if len(decks) == 1:
            return deal_forward(seed, decks.pop(), rounds[place + 1 :])
        tails = {(*sorted(deck[-max(overlap, 1) : -1]), deck[-1]) for deck in decks}
    return None
