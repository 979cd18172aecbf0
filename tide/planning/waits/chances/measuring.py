"""Take the sample, and set what it measures beside what is exact."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from tide.common.pool import in_order
from tide.common.stopping import LongWork, Progress
from tide.config.durations import MINUTE
from tide.planning.asking.question import Question
from tide.planning.waits.chances import exact
from tide.planning.waits.chances.answer import Odds, OddsAsked
from tide.planning.waits.chances.contract import affordable_runs, count_runs
from tide.planning.waits.chances.counting import Asked, least_meeting_pair
from tide.planning.waits.chances.estimates import chance_from, lengths_from
from tide.planning.waits.chances.fairness import fairness_from
from tide.planning.waits.chances.meeting import next_meeting
from tide.planning.waits.chances.records import Chance, NextMeeting, PairOdds, SetOdds, WaitOdds
from tide.planning.waits.chances.sampling import Sampling, add_counts, count_chunk
from tide.schedule import Tuning
from tide.schedule.epochs import Period, period_at

# Each is enough for ±0.1 points in a pool of 8: the larger, where one land's dockings count.
_USUAL_CARDS, _MORE_CARDS = 1 << 21, 1 << 23
_SMALL_POOL = 16


def measure(
    question: Question,
    request: OddsAsked,
    *,
    seeds: int | None,
    jobs: int | None,
    progress: Progress | None,
) -> Odds:
    period, game = period_at(question.world.periods, question.now), question.world.game
    tuning, pool = period.tuning, period.tuning.pool
    sampling = _sampling(question, request, period, seeds)
    if sampling.catches_nothing:
        question.notes.append(
            "No docking at all is caught in this sample. A catch takes "
            f"{question.world.units.spell(request.min_visit)} of unbroken play while a land is "
            "in; `min_visit=` sets that."
        )
    pair = request.together
    if request.is_overview and len(pool) > 1:
        one, other = least_meeting_pair(sampling.trial()) if exact.neighbours(tuning) else (0, 1)
        pair = pool[one], pool[other]
    wait = request.longer_than + (tuning.dock_window if request.away else 0)
    asked = Asked(
        wait=wait if request.wait else None,
        land=None if request.land is None else pool.index(request.land),
        pair=pair and (pool.index(pair[0]), pool.index(pair[1])),
        collect=tuple(map(pool.index, request.collect or ())),
        fairness_wait=wait if request.fairness else None,
    )

    counts: dict[str, Any] = {"seeds": 0}
    runs, meeting = 0, None
    with LongWork(len(sampling.seeds), progress) as work:
        count = partial(count_chunk, replace(sampling, visitors=()), asked)
        with closing(in_order(count, sampling.chunks(), jobs)) as parts:
            for part in parts:
                counts = add_counts(counts, part.items())
                work.advance(part["seeds"])
        if game and (request.wait or pair or request.collect):
            wanted = affordable_runs(game, tuning)
            wanted = min(wanted, seeds or wanted)
            more = count_runs(game, tuning, asked, runs=wanted, away=request.away)
            counts, runs = add_counts(counts, more), wanted
        if pair and request.finds_meeting:
            meeting = next_meeting(question, pair, request.player, request.min_visit)

    answer = Odds(
        question,
        request,
        seeds=counts["seeds"],
        rounds=sampling.rounds,
        visitors=min(len(sampling.visitors), counts["seeds"]),
        runs=runs,
        interrupted=work.was_stopped,
    )
    if counts["seeds"]:
        found = _Findings(tuning, request, counts)
        answer = replace(
            answer,
            wait=found.wait(wait) if request.wait else None,
            together=found.together(pair, meeting) if pair else None,
            collect=found.collect(request.collect) if request.collect else None,
            fairness=fairness_from(counts, tuning, wait) if request.fairness else None,
        )
    return work.finish(answer)


def _sampling(
    question: Question, request: OddsAsked, period: Period, seeds: int | None
) -> Sampling:
    visit = request.min_visit
    if request.log:
        sampling = Sampling.of_log(period, request.log, min_visit=visit)
    elif request.player:
        sampling = Sampling.of_player(period, request.player, now=question.now, min_visit=visit)
    else:
        sampling = Sampling.plain(period.tuning)
    of_few_lands = (
        request.land or request.together or (request.fairness and not request.is_overview)
    )
    needs_more = of_few_lands or request.needs_catching or len(period.tuning.pool) > _SMALL_POOL
    return sampling.sized(seeds, cards=_MORE_CARDS if needs_more else _USUAL_CARDS)


@dataclass(frozen=True)
class _Findings:
    """A player may miss any docking, so with one there are no fair odds and no guarantees."""

    tuning: Tuning
    request: OddsAsked
    counts: Mapping[str, Any]

    def wait(self, dock_to_dock: int) -> WaitOdds:
        tuning, request = self.tuning, self.request
        stay = dock_to_dock - request.longer_than
        return WaitOdds(
            request.longer_than,
            land=request.land,
            away=request.away,
            chance=self._chance("long waits", exact.fair_wait_over(tuning, dock_to_dock)),
            lengths=lengths_from(self.counts["waits"], unit=tuning.slot, less=stay),
            worst_case=self._guarantee(exact.longest_wait(tuning) - stay),
            within_contract=self._in_runs("runs with a long wait"),
        )

    def together(self, lands: tuple[str, str], meeting: NextMeeting | None) -> PairOdds:
        tuning = self.tuning
        return PairOdds(
            lands,
            can_meet=exact.neighbours(tuning) > 0,
            time_share=self._chance("time together", exact.fair_time_share(tuning)),
            visit_share=self._chance("visits that meet", exact.fair_visit_share(tuning)),
            apart=lengths_from(self.counts["apart"], unit=tuning.slot, less=tuning.dock_window),
            worst_case=self._guarantee(exact.longest_apart(tuning)),
            next=meeting,
            within_contract=self._in_runs("runs with a meeting"),
        )

    def collect(self, lands: tuple[str, ...]) -> SetOdds:
        tuning, counted = self.tuning, self.counts["collections"]
        if self.request.needs_catching:
            lengths = lengths_from(counted, unit=MINUTE)
        else:
            # A count is of the instant when a land leaves, and stands for the slot that follows.
            slot = tuning.slot
            lengths = lengths_from(counted, unit=slot, less=tuning.dock_window, width=slot)
        return SetOdds(
            lands,
            lengths,
            worst_case=self._guarantee(exact.longest_collection(tuning)),
            within_contract=self._in_runs("runs with the set"),
        )

    def _chance(self, name: str, fair: Fraction) -> Chance:
        return chance_from(self.counts[name], None if self.request.needs_catching else fair)

    def _guarantee(self, limit: int | None) -> int | None:
        return None if self.request.needs_catching else limit

    def _in_runs(self, name: str) -> Chance | None:
        return chance_from(self.counts[name]) if name in self.counts else None
