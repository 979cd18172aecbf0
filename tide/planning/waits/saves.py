"""What each change does across all saves: proved harmless, or the share that it harms.

`tide.schedule.saves` has the proof, and counts the first change's cuts exactly. The rest is
measured on a sample, in which each save has its own seed, creation time and delay.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from tide.common.wording import counted, percent
from tide.config.world import World
from tide.planning.sampling.costs import seeds_across_changes
from tide.planning.sampling.saves import saves_before
from tide.planning.waits.promises import measure_crossing, newly_unwarned
from tide.schedule import Tuning
from tide.schedule.epochs import NEVER, periods_in
from tide.schedule.harm import WaitSeen, is_made_longer, promise_at
from tide.schedule.saves import Limits, Saves

_SAMPLE = 2000
# Where nothing can go wrong, a sample only supplies the example.
_SAMPLE_FOR_AN_EXAMPLE = 50
_CHANGES_PLANNED = 40_000


class SaveSeen(NamedTuple):
    """One save, and the worst that a change does in it.

    A `land` that `docks` at some time has a `wait`, which may be `over` its promise by so much. A
    stay that begins at `cut_docks` may be `cut` unwarned by so much.
    """

    seed: int
    created: int
    late: int
    land: str | None = None
    docks: int | None = None
    wait: int = 0
    over: int = 0
    cut_docks: int | None = None
    cut: int = 0

    @property
    def harm(self) -> tuple[int, int, int]:
        return self.over, self.cut, self.wait

    def json_keys(self) -> dict[str, object]:
        return self._asdict() | {"seed": str(self.seed)}


@dataclass(frozen=True, slots=True)
class ChangeInSaves:
    """The shares of saves that the change at place `change` harms, out of those `sampled`.

    A share of 0 is proved only where the `limits` rule that harm out. If it `was_scheduled` before
    the edit that is judged, only the harm that the edit adds is counted.
    """

    change: int
    limits: Limits
    sampled: int
    cut_share: float
    is_cut_share_exact: bool
    promise_share: float
    harmed_share: float
    longest: int
    worst: SaveSeen | None
    was_scheduled: bool = False

    @property
    def is_harmless(self) -> bool:
        return not self.limits.harms

    def json_keys(self) -> dict[str, object]:
        return {
            "change": self.change,
            "proved_harmless": self.is_harmless,
            "sampled": self.sampled,
            "cut_share": self.cut_share,
            "cut_share_is_exact": self.is_cut_share_exact,
            "promise_share": self.promise_share,
            "harmed_share": self.harmed_share,
            "at_most": self.limits.at_most,
            "longest": self.longest or None,
            "in_force_by": self.limits.in_force_by,
            "worst": self.worst,
            "was_scheduled": self.was_scheduled,
        }


@dataclass(frozen=True, slots=True)
class AcrossSaves:
    """What some `changes` do across all saves. Its shares are the most harmful one's."""

    changes: tuple[ChangeInSaves, ...]

    @property
    def is_harmless(self) -> bool:
        """Whether it is proved that no save is harmed."""
        return all(change.is_harmless for change in self.changes)

    @property
    def most_harmful(self) -> ChangeInSaves | None:
        return max(self.changes, key=_badness, default=None)

    @property
    def harmed_share(self) -> float:
        return max((change.harmed_share for change in self.changes), default=0.0)

    @property
    def at_most(self) -> int | None:
        """The proved longest wait across any of them."""
        return max(filter(None, (change.limits.at_most for change in self.changes)), default=None)

    @property
    def counts_only_new_harm(self) -> bool:
        return any(change.was_scheduled for change in self.changes)

    @property
    def words(self) -> str:
        """The share that is harmed, or the proof that none is, as a clause."""
        worst = self.most_harmful
        if worst is None:
            return "no change is judged"
        change = f"change {worst.change + 1}"
        if self.is_harmless:
            which = f"{change} is" if len(self.changes) == 1 else f"{len(self.changes)} changes are"
            does = "do no save any new harm" if self.counts_only_new_harm else "harm no save"
            return f"{which} proved to {does}, whatever its seed, creation time and delay"
        harms = "newly harms" if worst.was_scheduled else "harms"
        if not worst.harmed_share:
            return f"{change} {harms} none of {worst.sampled:,} sampled saves, but may harm others"
        is_exact = worst.is_cut_share_exact and (worst.cut_share == 1 or not worst.limits.may_break)
        share = percent(worst.harmed_share)
        told = f"{change} {harms} {share} of saves" + (
            "" if is_exact else f" (a sample of {worst.sampled:,})"
        )
        if others := sum(not each.is_harmless for each in self.changes) - 1:
            told += f", and {counted(others, 'other change')} can harm some too"
        return told

    def json_keys(self) -> dict[str, object]:
        worst = self.most_harmful
        return {
            "proved_harmless": self.is_harmless,
            "harmed_share": self.harmed_share,
            "cut_share": worst.cut_share if worst else 0.0,
            "promise_share": worst.promise_share if worst else 0.0,
            "at_most": self.at_most,
            "worst": worst and worst.worst,
            "changes": self.changes,
        }


def _badness(change: ChangeInSaves) -> tuple[float, bool, int]:
    return change.harmed_share, not change.is_harmless, change.limits.at_most or 0


def across_saves(world: World) -> AcrossSaves | None:
    """What each of a world's changes does; None if it has no [saves]."""
    if world.release is None:
        return None
    return _judge(world, dict(enumerate(world.release.limits())), None, world.origin)


def edit_across_saves(old: World, new: World, now: int) -> AcrossSaves | None:
    """What an edit does from now on, through the changes whose cuts or waits it can alter."""
    if new.release is None:
        return None
    limits = {n: each for n, each in enumerate(new.release.limits()) if each.over_by > now}
    if old.tuning is None or not (old.saves or Saves()).covers(new.release.saves):
        return _judge(new, limits, None, now)
    cuts_alike, waits_alike = (_alike(old, new, key) for key in (_timing, _dealing))
    # Taking a change out, or moving it, can lengthen a wait across an earlier one.
    dropped_at = min((change.at for change in old.changes[max(waits_alike, 0) :]), default=NEVER)
    touched = {}
    for place, each in limits.items():
        moves_cuts = place >= cuts_alike and each.in_force_by > now
        moves_waits = place >= waits_alike or each.over_by >= dropped_at
        if moves_cuts or moves_waits:
            touched[place] = each._replace(
                may_cut=each.may_cut and moves_cuts, may_break=each.may_break and moves_waits
            )
    return _judge(new, touched, old, now)


def _timing(world: World, tuning: Tuning) -> object:
    """All that bears on a cut."""
    violet = tuning.visible_violet, world.targets.visible_violet
    return len(tuning.pool), tuning.sockets, tuning.dock_window, tuning.gap, violet


def _dealing(_: World, tuning: Tuning) -> object:
    """All that bears on a wait."""
    return tuning.pool, tuning.sockets, tuning.cycle, tuning.overlap


def _alike(old: World, new: World, key: Callable[[World, Tuning], object]) -> int:
    """How many of their first changes two worlds have alike; -1 if they do not even begin so."""

    def history(world: World) -> Iterator[object]:
        yield world.origin, key(world, world.periods[0].tuning)
        yield from ((each.at, each.waits, key(world, each.tuning)) for each in world.changes)

    pairs = list(zip_longest(history(old), history(new)))
    return next((n for n, (was, now) in enumerate(pairs) if was != now), len(pairs)) - 1


def _judge(world: World, limits: dict[int, Limits], old: World | None, now: int) -> AcrossSaves:
    affordable = seeds_across_changes(world, range(1, _SAMPLE + 1))
    most = min(len(affordable), max(_CHANGES_PLANNED // (len(limits) * len(world.changes) or 1), 1))
    judged = []
    for place, proved in limits.items():
        count = most if proved.harms else min(most, _SAMPLE_FOR_AN_EXAMPLE)
        saves = saves_before(world, world.changes[place].at, count)
        seen = [
            _look(world.in_save(save), place, seed, old and old.in_save(save), now)
            for seed, save in enumerate(saves, 1)
        ]
        found = _add_up(place, proved, seen, _exact_cut_share(world, place, proved, old, now))
        was_scheduled = old and any(each.at == world.changes[place].at for each in old.changes)
        judged.append(replace(found, was_scheduled=bool(was_scheduled)))
    return AcrossSaves(tuple(judged))


def _exact_cut_share(
    world: World, place: int, proved: Limits, old: World | None, now: int
) -> float | None:
    if not proved.may_cut:
        return 0.0
    is_all_new = old is None or all(change.at > proved.in_force_by for change in old.changes)
    if place or not world.release or not is_all_new or world.changes[0].at <= now:
        return None
    share = world.release.first_cut_share()
    return None if share is None else float(share)


def _add_up(
    place: int, proved: Limits, seen: Sequence[SaveSeen], exact: float | None
) -> ChangeInSaves:
    def share(saves: Iterator[bool]) -> float:
        return sum(saves) / len(seen)

    cut = share(each.cut > 0 for each in seen) if exact is None else exact
    return ChangeInSaves(
        place,
        proved,
        sampled=len(seen),
        cut_share=cut,
        is_cut_share_exact=exact is not None,
        promise_share=share(each.over > 0 for each in seen),
        harmed_share=min(cut + share(each.over > 0 and not each.cut for each in seen), 1),
        longest=max(each.wait for each in seen),
        worst=max(seen, key=lambda each: each.harm),
    )


def _look(world: World, place: int, seed: int, old: World | None, now: int) -> SaveSeen:
    """What a change, by its place in the config, does in one save."""
    assert world.save is not None
    seen = SaveSeen(seed, *world.save)
    own = place - world.folded
    number = next(n for n, period in enumerate(world.periods) if own in period.changes)
    period = world.periods[number]
    if own != period.changes[-1]:
        return seen
    crossing = measure_crossing(world, number, [seed])
    if (longest := crossing.longest) and _stays_in_pool(world, longest):
        seen = seen._replace(land=longest.land, docks=longest.docks, wait=longest.wait)
    is_restart = period.opens_epoch and period.start > now
    if is_restart and (harmed := newly_unwarned(old, world, period.start)):
        seen = seen._replace(cut=harmed[-1].time_lost, cut_docks=harmed[-1].start)
    unedited = old.schedule(seed) if old and crossing.overdue else None
    for wait in crossing.overdue:
        if _stays_in_pool(world, wait) and is_made_longer(wait, now, unedited):
            over = wait.wait - promise_at(world.periods, wait.docks)
            return seen._replace(land=wait.land, docks=wait.docks, wait=wait.wait, over=over)
    return seen


def _stays_in_pool(world: World, wait: WaitSeen) -> bool:
    periods = periods_in(world.periods, wait.docks, wait.returns)
    return all(wait.land in period.tuning.pool for period in periods)
