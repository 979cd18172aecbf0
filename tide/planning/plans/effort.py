"""How much work a search may do. It is counted, not timed, so every machine gives one answer."""

from tide.common.stopping import LongWork

# A step is about one card dealt or seated.
MOST_STEPS = 8_000_000
# Once there is a plan, the search for a better one ends here.
STEPS_FOR_BETTER = 500_000
# For the smaller searches that explain a refusal.
STEPS_FOR_REASONS = 3_000_000


class OutOfEffortError(Exception):
    pass


class Effort:
    def __init__(self, work: LongWork, steps: int) -> None:
        self._work = work
        self._stop = work.done + steps
        self._start = work.done

    @property
    def spent(self) -> int:
        return self._work.done - self._start

    def spend(self, steps: int) -> None:
        """Call it before the work, so that what is far too long is never begun."""
        if self._work.done + steps > self._stop:
            raise OutOfEffortError
        self._work.advance(steps)
