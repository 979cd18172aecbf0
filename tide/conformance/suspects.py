"""The rounds that catch a wrong deck: seams, and look-backs that are slightly off."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from tide.schedule import Swap
from tide.schedule.dealer import Dealer
from tide.schedule.deck import Deck, bare_shuffle, deal, repeat_swap_position
from tide.schedule.epochs import Epoch, Period
from tide.schedule.errors import LATEST_TIME

LOOK_BACKS = (1, 2, 3, 4, 8, 16)

_EXAMPLES_OF_EACH = 2
_FRESH_SEEDS = 100

_NO_SWAP = "neither seam rule acts"
_SWAPS = {
    "": _NO_SWAP,
    "a": "rule (a) acts alone",
    "b": "rule (b) acts alone",
    "ab": "rule (a) acts, then rule (b)",
}
_MANY_SWAPS = "rule (b) acts more than once"
_TOO_SHORT = {
    depth: f"a look-back of {'one round' if depth == 1 else f'{depth} rounds'} goes wrong"
    for depth in LOOK_BACKS
}
_SIMPLEST_FIRST = (*_SWAPS.values(), _MANY_SWAPS, *_TOO_SHORT.values())


class Seam(NamedTuple):
    """Where two rounds meet in a way that catches a wrong port.

    `position` is the first card of the round that a wrong port would get wrong.
    """

    why: str
    seed: int
    round: int
    position: int


def telling_seams(period: Period, seeds: list[int]) -> list[Seam]:
    """A few seams of each kind that this tuning has."""
    lands = len(period.tuning.pool)
    # Rule (a) acts at one seam in D, so a larger pool needs a longer walk.
    walk = 30 if period.tuning.is_dense else min(max(lands**2, 200), 800)
    seams = [s for seed in seeds for kinds in islice(_walk(period, seed), walk) for s in kinds]
    fresh = (next(_walk(period, seed)) for seed in range(_FRESH_SEEDS))
    opening = (kinds[0] for kinds in fresh if kinds[0].why != _NO_SWAP)

    chosen = {
        (seam.seed, seam.round): seam._replace(why=f"the seam after the anchor round: {seam.why}")
        for seam in islice(opening, _EXAMPLES_OF_EACH)
    }
    for why in _SIMPLEST_FIRST:
        unused = (s for s in seams if s.why == why and (s.seed, s.round) not in chosen)
        chosen |= {(seam.seed, seam.round): seam for seam in islice(unused, _EXAMPLES_OF_EACH)}
    return list(chosen.values())


def _walk(period: Period, seed: int) -> Iterator[list[Seam]]:
    """For each round after the anchor, what is telling about its seam."""
    pool, overlap = period.tuning.pool, period.tuning.overlap
    number = period.first_round
    previous = bare_shuffle(seed, number, pool)
    # The wrong decks that come of taking the bare shuffle so many rounds back as dealt.
    guesses: dict[int, Deck] = {}
    while True:
        number += 1
        shuffled = bare_shuffle(seed, number, pool)
        swaps: list[Swap] = []
        deck = deal(seed, number, shuffled, previous, overlap, swaps)
        guesses = {
            depth + 1: deal(seed, number, shuffled, guess, overlap)
            for depth, guess in guesses.items()
            if depth < LOOK_BACKS[-1]
        }
        guesses = {depth: guess for depth, guess in guesses.items() if guess != deck}

        why = _SWAPS.get("".join(swap.rule for swap in swaps), _MANY_SWAPS)
        yield [
            Seam(why, seed, number, swaps[0].positions[0] if swaps else 0),
            *(
                Seam(_TOO_SHORT[depth], seed, number, first_difference(guess, deck))
                for depth, guess in guesses.items()
                if depth in _TOO_SHORT
            ),
        ]
        if swaps:
            guesses[0] = shuffled
        previous = deck


def first_difference(one: Deck, other: Deck) -> int:
    return next(place for place, land in enumerate(one) if land != other[place])


# Ports count "four rounds back" in different ways: these many rounds, with the one asked for.
FIRST_REACHES = (4, 5, 6)

_LONGEST_REACH = 100
_EXAMPLES = 3
_MOST_CARDS_SEARCHED = 100_000
# So far from the first round, and from the other cases, that no port has a deck to start from.
_FAR_ROUND = 75_000
_SEEDS_AT_A_CHANGE = 150
_MOST_CHANGES = 4


class Slip(NamedTuple):
    """What a port's list of suspects gets wrong."""

    why: str
    skips_repeat_card: bool = False
    moves_by_new_overlap: bool = False
    ends_by_old_overlap: bool = False


REPEAT_CARD = Slip("a look-back that leaves out rule (a)'s card goes wrong", skips_repeat_card=True)
NEW_HEAD = Slip("a look-back that moves the new M cards goes wrong", moves_by_new_overlap=True)
OLD_TAIL = Slip("a look-back that suspects the old M cards goes wrong", ends_by_old_overlap=True)


class SlippingDealer:
    def __init__(self, seed: int, epoch: Epoch, slip: Slip) -> None:
        self.seed, self.epoch, self.slip = seed, epoch, slip
        self.shuffled = cache(lambda r: bare_shuffle(seed, r, epoch.period_of_round(r).tuning.pool))

    def deck(self, number: int, reach: int) -> Deck | None:
        """The deck that a slipping look-back deals.

        None where it would get to the first round, or look further back than is followed.
        """
        while reach <= _LONGEST_REACH and number - reach >= self.epoch.periods[0].first_round:
            suspects = set(self.shuffled(number - reach + 1))
            for start in range(number - reach + 1, number + 1):
                if not (suspects := self._suspects_after(start, suspects)):
                    return self._dealt_forward(start, number)
            reach *= 2
        return None

    def stray_position(self, number: int, deck: Deck) -> int | None:
        """The first wrong card, if the round goes wrong however the look-back is counted."""
        guess = self.deck(number, FIRST_REACHES[0])
        if guess is None or guess == deck:
            return None
        agreed = all(self.deck(number, reach) == guess for reach in FIRST_REACHES[1:])
        return first_difference(guess, deck) if agreed else None

    def _suspects_after(self, number: int, suspects: set[str]) -> set[str]:
        cards, old, new = self.shuffled(number), self._overlap(number - 1), self._overlap(number)
        movable = set(cards[: max(new if self.slip.moves_by_new_overlap else old, 1)])
        if movable.isdisjoint(suspects):
            return set()
        if cards[0] in suspects and len(cards) > 1 and not self.slip.skips_repeat_card:
            movable.add(cards[repeat_swap_position(self.seed, number, len(cards))])
        tail = cards[-max(old if self.slip.ends_by_old_overlap else new, 1) :]
        return (movable & suspects).union(tail)

    def _dealt_forward(self, start: int, last: int) -> Deck:
        deck = self.shuffled(start)
        for number in range(start + 1, last + 1):
            deck = deal(self.seed, number, self.shuffled(number), deck, self._overlap(number - 1))
        return deck

    def _overlap(self, number: int) -> int:
        return self.epoch.period_of_round(number).tuning.overlap


def cold_starts(epoch: Epoch, seed: int) -> list[Seam]:
    """Far rounds of an unchanging world that need rule (a)'s card among the suspects."""
    period = epoch.periods[0]
    lands, overlap = len(period.tuning.pool), period.tuning.overlap
    rounds = _MOST_CARDS_SEARCHED // lands
    # It takes both rules in one round and another in the next: under M³ / D⁴ of rounds.
    if overlap < 2 or not _is_roomy(period) or rounds * overlap**3 < 2 * lands**4:
        return []
    if epoch.due(period.index_of(_FAR_ROUND + rounds)) > LATEST_TIME:
        return []
    return list(islice(_strays(epoch, seed, range(_FAR_ROUND, _FAR_ROUND + rounds)), _EXAMPLES))


def cold_starts_at_changes(epochs: tuple[Epoch, ...]) -> Iterator[tuple[str, int, int]]:
    """Why, the seed and the time, where a look-back takes the wrong M across a change."""
    retunings = (
        (epoch, old, new)
        for epoch in epochs
        for old, new in pairwise(epoch.periods)
        if max(old.tuning.overlap, 1) != max(new.tuning.overlap, 1)
        and new.first_round - epoch.periods[0].first_round >= FIRST_REACHES[-1]
        and all(map(_is_roomy, epoch.periods))
    )
    for epoch, old, new in islice(retunings, _MOST_CHANGES):
        shrinks = old.tuning.overlap > new.tuning.overlap
        slip, number = (NEW_HEAD, new.first_round) if shrinks else (OLD_TAIL, new.first_round + 1)
        found = map(partial(_stray_time, epoch, slip, number), range(_SEEDS_AT_A_CHANGE))
        strays = ((slip.why, seed, t) for seed, t in enumerate(found) if t is not None)
        yield from islice(strays, _EXAMPLES)


def _stray_time(epoch: Epoch, slip: Slip, number: int, seed: int) -> int | None:
    deck = Dealer(seed).deck(epoch, number)
    position = SlippingDealer(seed, epoch, slip).stray_position(number, deck)
    if position is None:
        return None
    return epoch.due(epoch.period_of_round(number).index_of(number) + position)


def _strays(epoch: Epoch, seed: int, rounds: range) -> Iterator[Seam]:
    dealer = SlippingDealer(seed, epoch, REPEAT_CARD)
    shuffled, overlap = dealer.shuffled, epoch.periods[0].tuning.overlap
    before = Dealer(seed).deck(epoch, rounds.start - 1)
    for number in rounds:
        deck = deal(seed, number, shuffled(number), before, overlap)
        # Only a card that a rule sent to the tail can be missing from the suspects.
        if deck != shuffled(number) and before[-overlap:] != shuffled(number - 1)[-overlap:]:
            position = dealer.stray_position(number, deck)
            if position is not None:
                yield Seam(REPEAT_CARD.why, seed, number, position)
        before = deck


def _is_roomy(period: Period) -> bool:
    return len(period.tuning.pool) >= period.tuning.overlap**2
