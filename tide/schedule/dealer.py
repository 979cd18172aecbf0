"""Any round's deck, without walking the rounds that have elapsed."""

from collections import deque
from typing import NamedTuple

from tide.common.errors import ScheduleError
from tide.schedule.deck import Deck, bare_shuffle
from tide.schedule.epochs import Epoch, Period
from tide.schedule.lookback import Undealt, deal_forward, prove

# A dense deck may have to be dealt from its first round. This many cards take seconds.
DENSE_DOCKINGS_LIMIT = 2_000_000

_FIRST_LOOK_BACK = 4
_REMEMBERED_ROUNDS = 16
_LONG_LOOK_BACK = 64


class _Landmark(NamedTuple):
    """A round that took long to reach. It holds in any world with the same `history`."""

    seed: int
    number: int
    history: object
    deck: Deck


# Shared by all dealers, so that a world and its edit deal a dense past once between them.
# Like a dealer's own memory, it is bounded and never changes an answer.
_landmarks: deque[_Landmark] = deque(maxlen=64)


class Dealer:
    """Gives the decks that a plain loop from each epoch's anchor round would deal."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._recent: dict[tuple[int, int], Deck] = {}

    def deck(self, epoch: Epoch, number: int) -> Deck:
        deck = self._recent.get((epoch.number, number))
        if deck is None:
            if _landmarks:
                self._recall_landmarks(epoch, number)
            deck = self._look_back(epoch, number)
            if len(self._recent) >= _REMEMBERED_ROUNDS:
                self._recent = dict(list(self._recent.items())[_REMEMBERED_ROUNDS // 2 :])
            self._recent[epoch.number, number] = deck
        return deck

    def _recall_landmarks(self, epoch: Epoch, number: int) -> None:
        if (epoch.number, number - 1) not in self._recent:
            for seed, earlier, history, deck in tuple(_landmarks):
                if seed == self._seed and earlier <= number and history == _history(epoch, earlier):
                    self._recent[epoch.number, earlier] = deck

    def _deal_forward(self, epoch: Epoch, deck: Deck, undealt: list[Undealt]) -> Deck:
        """The deck after the `undealt` rounds. A long way leaves a landmark a few rounds short of
        its end, since the rounds just before are often asked next.
        """
        if len(undealt) > _LONG_LOOK_BACK and any(p.tuning.is_dense for p in epoch.periods):
            undealt, distant = undealt[:_FIRST_LOOK_BACK], undealt[_FIRST_LOOK_BACK:]
            deck, number = deal_forward(self._seed, deck, reversed(distant)), distant[0].number
            _landmarks.append(_Landmark(self._seed, number, _history(epoch, number), deck))
        return deal_forward(self._seed, deck, reversed(undealt))

    def _look_back(self, epoch: Epoch, number: int) -> Deck:
        """Step back until a round is remembered, is the anchor, or a proof holds."""
        undealt: list[Undealt] = []  # latest first
        next_proof = _FIRST_LOOK_BACK
        while True:
            period = epoch.period_of_round(number)
            tuning = period.tuning
            check_reach(period, number)
            if len(tuning.pool) <= 2:
                # One or two lands never forget their order, but never change it either.
                number = period.first_round
            if known := self._recent.get((epoch.number, number)):
                return self._deal_forward(epoch, known, undealt)

            shuffled = bare_shuffle(self._seed, number, tuning.pool)
            if number == period.first_round and period.opens_epoch:
                return self._deal_forward(epoch, shuffled, undealt)

            seam_overlap = epoch.period_of_round(number - 1).tuning.overlap
            undealt.append(Undealt(number, shuffled, seam_overlap, tuning.overlap))
            if len(undealt) == next_proof:
                if proved := prove(self._seed, undealt[::-1]):
                    return proved
                next_proof *= 2
            number -= 1


def _history(epoch: Epoch, number: int) -> object:
    """All but the seed that decides a round's deck."""
    begun = (period for period in epoch.periods if period.first_round <= number)
    return [(period.first_round, period.tuning.pool, period.tuning.overlap) for period in begun]


def check_reach(period: Period, round_number: int) -> None:
    """Refuse a round of a dense deck that lies too far from the deck's first round."""
    tuning = period.tuning
    dockings = period.index_of(round_number) - period.first_index
    if dockings > DENSE_DOCKINGS_LIMIT and tuning.is_dense:
        raise ScheduleError(
            f"This deck is dense ({len(tuning.pool)} lands, with {tuning.overlap} overlapping "
            f"each seam), so round {round_number} may need all {dockings:,} dockings before it "
            f"dealt, and the limit is {DENSE_DOCKINGS_LIMIT:,}. Use at least "
            f"{tuning.overlap**2} lands, or set an origin closer to that time."
        )
