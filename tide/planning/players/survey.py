"""Hold everyone's play against the dockings of a span. Each figure is worked out when asked for."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from functools import cached_property, partial
from typing import Any

import numpy as np

from tide.config.world import Player, World
from tide.planning.dockings.stays import tint_times
from tide.planning.players.arrays import Floats, Integers
from tide.planning.players.hours import Stretch, together
from tide.planning.players.play import Play, Stays, seconds_until
from tide.planning.players.records import Cohort, Group, LivedWait, Visits
from tide.planning.players.replay import ReplayedLog
from tide.planning.players.shares import Audience
from tide.planning.players.stays import check_span, overlapping
from tide.planning.players.waits import LivedWaits, waits_by_land
from tide.planning.players.week import Week, by_hour


class Survey:
    """Say who plays with `take_log` or `take_players`, before anything is asked."""

    def __init__(
        self, world: World, seed: int, span: Stretch, min_visit: int, *, of_log: bool
    ) -> None:
        check_span(world.epochs, span)
        self.world, self.seed, self.span = world, seed, span
        self._present = tuple(world.schedule(seed).dockings(*span))
        self.dockings = tuple(d for d in self._present if of_log or d.start >= span.start)
        starts, ends = [d.start for d in self.dockings], [d.end for d in self.dockings]
        self._stays = Stays(starts, ends, min_visit)
        # A docking that starts in the span may be caught after the span's end.
        self.reach = Stretch(span.start, max([span.end, *ends]))

    def take_log(self, replay: ReplayedLog) -> None:
        self._play = self._visits = replay.play
        self._names = replay.names
        self._long_enough = replay.play.lasting(self._stays.least)
        self.audience = replay.audience_of(self._stays, self._long_enough)

    def take_players(self, players: Sequence[Player], hours: Sequence[Sequence[Stretch]]) -> None:
        self._play = Play.of(hours)
        self._visits = self._play.where(self._play.start < self.span.end)
        self._names = tuple(player.name for player in players)
        self._long_enough = self._play.lasting(self._stays.least)
        self.audience = Audience(
            total=np.full(len(players), len(self.dockings)),
            caught=self._stays.count(self._long_enough),
            is_regular=np.ones(len(players), bool),
            weights=weights_of(players),
        )

    def players(self, cohorts: Sequence[str], with_waits: bool) -> Iterator[tuple[Any, ...]]:
        """The fields of each one's `PlayerCoverage`."""
        audience, nothing = self.audience, [None] * len(self._names)
        counts = (audience.total, audience.caught, self._evenings, self._empty, self._violets())
        longest = [wait or None for wait in self.waits.longest.tolist()] if with_waits else nothing
        columns = [self._names, *(each.tolist() for each in counts), longest]
        columns += [audience.is_regular.tolist(), cohorts or nothing]
        return zip(*columns, strict=True)

    def cohorts(self, cohorts: Sequence[str]) -> Iterator[Cohort]:
        """The largest first."""
        members: dict[str, list[int]] = {}
        for player, name in enumerate(cohorts):
            members.setdefault(name, []).append(player)
        for name in sorted(members, key=lambda name: (-len(members[name]), name)):
            some = np.array(members[name])
            audience = self.audience.among(some)
            yield Cohort(
                name,
                players=audience.players,
                regulars=audience.regulars,
                share=audience.share,
                empty_share=self.audience.ratio(self._empty, self._evenings, some),
                past_promise_share=self.waits.past_promise_share(some),
            )

    def visits(self) -> Visits:
        visits, everyone = self._visits, np.arange(self._play.players)
        short = visits.sum_by_player(visits.end - visits.start < self._stays.least)
        return Visits(
            len(visits.start),
            empty_share=self.audience.ratio(self._empty, self._evenings, everyone),
            short_share=self.audience.ratio(short, self._evenings, everyone),
        )

    def group(self) -> Group:
        catchers, players = self._stays.catchers(self._long_enough), self._play.players
        shared = Play.of([together(map(self._play.stretches_of, range(players)))])
        return Group(
            total=len(self.dockings),
            anyone=int((catchers > 0).sum()),
            everyone=int((catchers == max(players, 1)).sum()),
            together=int(self._stays.count(shared.lasting(self._stays.least))[0]),
        )

    @cached_property
    def waits(self) -> LivedWaits:
        return LivedWaits(self.world, self.dockings, self._stays, self._long_enough, self.audience)

    def waits_by_land(self, player: int, span: Stretch) -> tuple[LivedWait, ...]:
        stays, edges = self._catches
        caught = [self.dockings[n] for n in stays[edges[player] : edges[player + 1]].tolist()]
        return tuple(waits_by_land(self._lands, caught, span))

    def lands_by_hour(self, zone: tzinfo) -> Week:
        stays = Stays([d.start for d in self._present], [d.end for d in self._present], 0)
        return by_hour(partial(seconds_until, stays.starts, stays.ends, None), self.span, zone)

    def players_by_hour(self, zone: tzinfo) -> Week:
        play, weights = self._play, self.audience.weights
        weights = None if weights is None else weights[play.player]
        return by_hour(partial(seconds_until, play.start, play.end, weights), self.span, zone)

    @cached_property
    def _catches(self) -> tuple[Integers, Integers]:
        return self._stays.pairs(self._long_enough)[1], np.append(0, self.audience.caught.cumsum())

    @cached_property
    def _lands(self) -> list[str]:
        dealt = {docking.land for docking in self.dockings}
        return [land for land in self.world.lands if land in dealt]

    @cached_property
    def _evenings(self) -> Integers:
        return np.diff(self._visits.edges)

    @cached_property
    def _empty(self) -> Integers:
        visits = self._visits
        first = max(int(visits.start.min(initial=self.span.start)), self.world.origin)
        reach = Stretch(first, int(visits.end.max(initial=first)) + 1)
        shore = Stays(*overlapping(self.world.epochs, reach), 0)
        return visits.sum_by_player(shore.are_all_away(visits))

    def _violets(self) -> Integers:
        violets = [(tint_times(self.world, docking)[1], docking.end) for docking in self.dockings]
        starts = [start for start, _ in violets if start is not None]
        ends = [end for start, end in violets if start is not None]
        return Stays(starts, ends, 0).count(self._play.lasting(0))


def weights_of(players: Sequence[Player]) -> Floats | None:
    weights = np.array([player.weight for player in players], float)
    return weights if (weights != 1).any() else None
