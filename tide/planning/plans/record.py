"""One plan: its change, what it brings about, and its harm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tide.common.wording import listed, some
from tide.config.loading import loads
from tide.config.world import World
from tide.config.writing import change_block, pair_line
from tide.planning.changes.concerns import Concern
from tide.planning.changes.debuts import debuts
from tide.planning.dockings.stays import docking_keys
from tide.planning.plans.needs import in_pool_since, latest_debut
from tide.planning.plans.ranking import Weighed
from tide.planning.plans.request import Request
from tide.planning.plans.trials import Trial, Trials
from tide.planning.waits.crossings import Crossing
from tide.schedule import Docking
from tide.schedule.epochs import NEVER, period_at


class Arrival(NamedTuple):
    """When a new land first docks: `start` under the one seed, and `by` under every seed."""

    land: str
    start: int | None
    by: int | None


class LaterEdit(NamedTuple):
    """The scheduled change at this place, from 0, must list this pool."""

    change: int
    toml: str


@dataclass(frozen=True, slots=True)
class Plan:
    """`toml` is the [[change]], which takes effect at its own `at`. It goes `before` the scheduled
    change at that place, counted from 0, or `into` it, if that one has the same time.
    """

    at: int
    new_epoch: bool
    toml: str
    before: int | None
    into: int | None
    later_edits: tuple[LaterEdit, ...]
    moved: int
    debuts: tuple[Arrival, ...]
    pinned: tuple[Docking, ...]
    last_stays: tuple[Docking, ...]
    concerns: tuple[Concern, ...]
    crossing: Crossing
    cut_short: tuple[Docking, ...]
    remarks: tuple[str, ...]
    _trial: Trial = field(repr=False, compare=False)

    @property
    def world(self) -> World:
        """The world with this plan in it. Its `text` is the config, with its comments."""
        return loads(self._trial.text(), "the planned config")

    def json_keys(self) -> dict[str, object]:
        return {
            "at": self.at,
            "takes_effect": self.at,
            "new_epoch": self.new_epoch,
            "toml": self.toml,
            "before_change": self.before,
            "into_change": self.into,
            "later_edits": [edit._asdict() for edit in self.later_edits],
            "moved": self.moved,
            "debuts": [debut._asdict() for debut in self.debuts],
            "pinned": [docking_keys(docking) for docking in self.pinned],
            "last_stays": [docking_keys(docking) for docking in self.last_stays],
            "concerns": [concern.json_keys() for concern in self.concerns],
            "crossing": self.crossing.json_keys(),
            "cut_short": [docking_keys(docking) for docking in self.cut_short],
            "remarks": self.remarks,
        }


def plan_of(request: Request, trials: Trials, weighed: Weighed) -> Plan:
    trial, seed = weighed.trial, request.question.seed
    has_later = not trial.joins and trial.place < len(trial.old.changes)
    return Plan(
        at=trial.at,
        new_epoch=trial.period.opens_epoch,
        toml=change_block(trial.at, trial.knobs(), trial.old.units, packed=True),
        before=trial.place if has_later else None,
        into=trial.place if trial.joins else None,
        later_edits=tuple(
            LaterEdit(place, pair_line("pool", list(pool), packed=True))
            for place, pool in trial.later_pools().items()
        ),
        moved=weighed.moved,
        debuts=arrivals(request, trial.world, trial.at),
        pinned=pinned(request, trial.world),
        last_stays=_last_stays(request, trial),
        concerns=weighed.impact.concerns,
        crossing=weighed.crossing,
        cut_short=() if seed is None else weighed.impact.cut_short,
        remarks=(
            *_haste(request, trial),
            *(_needless_restart(request, trial) or _certain_cut(trial)),
            *_moved_changes(request, trial),
            *_last_words(request, trials, trial),
        ),
        _trial=trial,
    )


def arrivals(request: Request, world: World, at: int) -> tuple[Arrival, ...]:
    """Of the added lands that are not in the pool today; soonest first."""
    seed = request.question.seed
    schedules = [] if seed is None else [world.schedule(seed)]
    entering: dict[int, list[str]] = {}
    for land in request.add:
        if (since := in_pool_since(world, land, at)) > max(request.now, world.origin):
            entering.setdefault(since, []).append(land)
    found = []
    for since, lands in entering.items():
        for debut in debuts(world, schedules, lands, since):
            by = latest_debut(world, debut.land, since)
            found.append(Arrival(debut.land, debut.start, None if by == NEVER else by))
    return tuple(sorted(found, key=lambda each: NEVER if each.start is None else each.start))


def pinned(request: Request, world: World) -> tuple[Docking, ...]:
    if not request.pins:
        return ()
    schedule = world.schedule(request.question.needed_seed())
    stays = (
        docking
        for pin in request.pins
        for docking in schedule.dockings(pin.start, pin.stop)
        if docking.land == pin.land
    )
    return tuple(sorted(set(stays), key=lambda docking: (docking.start, docking.socket)))


def _last_stays(request: Request, trial: Trial) -> tuple[Docking, ...]:
    """Of the removed lands."""
    if not request.remove or request.question.seed is None:
        return ()
    reach = 2 * period_at(trial.world.periods, trial.at - 1).tuning.round_length
    since = max(trial.at - reach, trial.world.origin)
    stays = trial.world.schedule(request.question.seed).dockings(since, trial.at)
    last = {stay.land: stay for stay in stays if stay.land in request.remove}
    return tuple(sorted(last.values(), key=lambda stay: stay.start))


def _haste(request: Request, trial: Trial) -> Iterator[str]:
    left, world = trial.at - request.question.asked, request.world
    if not world.game and request.now == request.question.asked and left < world.units.day:
        yield f"This leaves only {world.units.spell(left)} for the config to reach players."


def _needless_restart(request: Request, trial: Trial) -> list[str]:
    """A new window moves the cycle unless the gap gives way, which is easy to overlook."""
    old, new = period_at(trial.old.periods, trial.at - 1).tuning, trial.period.tuning
    is_alone = len(request.knobs.keys() & {"dock_window", "gap", "cycle"}) == 1
    if not (trial.restarts and is_alone and new.sockets == old.sockets):
        return []
    knob, other = ("gap", "dock_window") if "gap" in request.knobs else ("dock_window", "gap")
    rest, spell = old.cycle - getattr(new, knob), trial.old.units.spell
    if rest <= 0 or knob not in request.knobs:
        return []
    return [
        f"The schedule restarts because the cycle (window + gap) becomes {spell(new.cycle)}. "
        f'To keep it at {spell(old.cycle)}, set {other} = "{spell(rest)}" too.'
    ]


def _certain_cut(trial: Trial) -> Iterator[str]:
    tuning = period_at(trial.old.periods, trial.at - 1).tuning
    if trial.restarts and tuning.dock_window - max(int(tuning.visible_violet), 1) >= tuning.slot:
        yield (
            "With these knobs, some land is always in and not yet violet. To cut no stay, first "
            f"shorten the window to {trial.old.units.spell(tuning.slot)} with the cycle held."
        )


def _moved_changes(request: Request, trial: Trial) -> Iterator[str]:
    """Scheduled changes that the plan merges with, or makes take effect at another time."""
    full = request.question.clock.full
    was = {place: period.start for period in trial.old.periods for place in period.changes}
    for period in trial.world.periods[trial.period_number :]:
        for place in period.changes:
            old_place = place if place <= trial.place else trial.old_place(place)
            if place == trial.place and not trial.joins:
                continue
            if was[old_place] != period.start:
                yield (
                    f"Change {old_place + 1} then takes effect {full(period.start)}, and not "
                    f"{full(was[old_place])}."
                )
            elif place < trial.place:
                yield f"It takes effect together with change {old_place + 1}."


def _last_words(request: Request, trials: Trials, trial: Trial) -> Iterator[str]:
    """What a later change undoes on purpose."""
    standing = {knob for knob in trial.knobs() if knob != "pool"}
    added, removed = list(request.add), list(request.remove)
    planned = trial.world.changes[trial.place].tuning
    for place, change in enumerate(trial.world.changes[trial.place + 1 :], trial.place + 1):
        number, pool = trial.old_place(place) + 1, change.tuning.pool
        own = sorted(standing & trials.keys_of(number - 1))
        if knobs := [k for k in own if getattr(change.tuning, k) != getattr(planned, k)]:
            yield f"Change {number} sets {listed(knobs)} again, so this holds only until then."
        if gone := [land for land in added if land not in pool]:
            yield f"Change {number} takes out {_labels(trial.old, gone)} again."
        if back := [land for land in removed if land in pool]:
            yield f"Change {number} brings back {_labels(trial.old, back)}."
        standing.difference_update(knobs)
        added = [land for land in added if land in pool]
        removed = [land for land in removed if land not in pool]


def _labels(world: World, lands: Sequence[str]) -> str:
    return some([world.label(land) for land in lands])
