"""Any round's deck, without walking the rounds that have elapsed."""

from tide.schedule.deck import Deck, bare_shuffle
from tide.schedule.epochs import Epoch, Period
from tide.schedule.errors import ScheduleError
from tide.schedule.lookback import Undealt, deal_forward, prove

# A dense deck may have to be dealt from its first round. This many cards take seconds.
DENSE_DOCKINGS_LIMIT = 2_000_000

_FIRST_LOOK_BACK = 4
_REMEMBERED_ROUNDS = 16


class Dealer:
    """Gives the decks that a plain loop from each epoch's anchor round would deal."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._recent: dict[tuple[int, int], Deck] = {}

    def deck(self, epoch: Epoch, number: int) -> Deck:
        deck = self._recent.get((epoch.number, number))
        if deck is None:
            deck = self._look_back(epoch, number)
            if len(self._recent) >= _REMEMBERED_ROUNDS:
                self._recent = dict(list(self._recent.items())[_REMEMBERED_ROUNDS // 2 :])
            self._recent[epoch.number, number] = deck
        return deck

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
                return deal_forward(self._seed, known, reversed(undealt))

            shuffled = bare_shuffle(self._seed, number, tuning.pool)
            if number == period.first_round and period.opens_epoch:
                return deal_forward(self._seed, shuffled, reversed(undealt))

            seam_overlap = epoch.period_of_round(number - 1).tuning.overlap
            undealt.append(Undealt(number, shuffled, seam_overlap, tuning.overlap))
            if len(undealt) == next_proof:
                if proved := prove(self._seed, undealt[::-1]):
                    return proved
                next_proof *= 2
            number -= 1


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
