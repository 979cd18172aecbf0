"""One player's stretches of play, to hold against many dockings at once."""

from collections.abc import Sequence

import numpy as np

from tide.planning.players.hours import Stretch
from tide.planning.waits.chances.estimates import Array

NO_VISIT = 1 << 61


class Visitor:
    """Times count from the sample's first docking. The player is judged only within `span`."""

    def __init__(
        self, play: Sequence[Stretch], span: Stretch, *, zero: int, min_visit: int
    ) -> None:
        self.span = Stretch(span.start - zero, span.end - zero)
        self.min_visit = min(max(min_visit, 1), NO_VISIT)
        starts, ends = np.clip(np.array(play, np.int64).reshape(-1, 2) - zero, *self.span).T
        usable = ends - starts >= self.min_visit
        self._starts = np.append(starts[usable], NO_VISIT)
        self._ends = ends[usable]
        self._played = np.append(0, (ends - starts)[usable].cumsum())

    @property
    def played(self) -> int:
        return int(self._played[-1])

    def next_visit(self, times: Array) -> Array:
        """The first moment from each time at which a long enough visit can begin."""
        stretch = np.searchsorted(self._ends, times + self.min_visit)
        visits: Array = np.maximum(times, self._starts[stretch])
        return visits

    def catches(self, starts: Array, ends: Array) -> Array:
        return self.next_visit(starts) <= ends - self.min_visit

    def played_by(self, times: Array) -> Array:
        stretch = np.searchsorted(self._ends, times)
        played: Array = self._played[stretch] + np.maximum(times - self._starts[stretch], 0)
        return played
