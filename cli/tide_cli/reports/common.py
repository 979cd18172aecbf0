"""What every report on a world shares: its heading, and words for sockets, rounds and changes."""

from collections.abc import Iterator

from tide.common.wording import Words, counted, listed
from tide.config.durations import Units
from tide.config.editing import changed_knobs
from tide.config.world import World
from tide.planning.asking.clocks import WallClock, save_words
from tide.schedule import Docking, Tuning
from tide.schedule.epochs import Period
from tide.schedule.saves import Saves
from tide.schedule.stays import stay_of
from tide_cli.render.blocks import Facts
from tide_cli.reports.context import Context, Opened

_FIGURES = {
    "dock_window": "window",
    "gap": "gap",
    "cycle": "cycle",
    "round_length": "round",
    "longest_wait": "longest wait",
}


def header(
    context: Context,
    *more: tuple[str, str | None],
    seeds: str | None = None,
    now: bool = True,
    saves: str | None = None,
) -> Facts:
    """The world, the seed and "now". `seeds` and `saves` stand in where there is no one.

    A log has dates of its own, so a report on one leaves `now` out.
    """
    seed = seeds or (None if context.seed is None else str(context.seed))
    facts = [("Seed", seed), ("Now", _now(context) if now else None), *more]
    known = [(label, value) for label, value in facts if value is not None]
    save = [("Saves", saves)] if saves else save_facts(context)
    return Facts([*world_facts(context.opened), *save, *known])


def save_facts(context: Context) -> list[tuple[str, str]]:
    world = context.world
    if not (world.save or world.saves):
        return []
    more = "" if world.save else "; --created and --late pick another"
    if world.folded:
        more = f"; it begins with {counted(world.folded, 'change')} in it"
        more += ", and counts the others from 1" if world.changes else ""
    return [("Save", Words(save_words(world, context.clock), more))]


def saves_words(world: World) -> str:
    """What a world's [saves] allows."""
    saves = world.saves or Saves()
    origin = "its own seed and first day" if saves.own_origin else "its own seed"
    delay = world.units.spell(saves.install_delay)
    updates = f"up to {delay} late" if saves.install_delay else "on time"
    return f"each has {origin}, and updates {updates}"


def _now(context: Context) -> str:
    clock, question = context.clock, context.question
    now = clock.full(context.now)
    if isinstance(clock, WallClock) and not clock.in_titles:
        now += f" in {clock.zone}"
    if not question.is_assumed:
        return now
    if context.world.game:
        return f"{now}, the landing"
    first_day = "its first day" if context.world.save else "the launch"
    which = f"{first_day}, still to come" if question.asked < context.now else "the real time"
    return f"{now} ({which})"


def world_facts(opened: Opened, title: str = "World") -> list[tuple[str, str]]:
    """Its name and, under --set, what was set and what moved with it."""
    facts = [(title, opened.described)]
    if opened.settings:
        facts.append(
            ("Set", ", ".join(setting.replace("=", " = ", 1) for setting in opened.settings))
        )
        if moved := "; ".join(_moved(opened)):
            facts.append(("So", moved))
    return facts


def _moved(opened: Opened) -> Iterator[str]:
    old, new = opened.unset, opened.world
    if old is None or old.tuning is None or new.tuning is None:
        return
    named = {setting.partition("=")[0].strip().removeprefix("tide.") for setting in opened.settings}
    asked = [[world.tuning, *(change.tuning for change in world.changes)] for world in (old, new)]
    told: set[str] = set()
    for number, (before, after) in enumerate(zip(*asked, strict=False)):
        table = f"change.{number}." if number else ""
        moves = [
            f"{title} {_move(was, now, old.units, new.units)}"
            for name, title in _FIGURES.items()
            if (was := getattr(before, name)) != (now := getattr(after, name))
            and table + name not in named
        ]
        if fresh := [move for move in moves if move not in told]:
            told.update(fresh)
            yield f"from change {number}, {', '.join(fresh)}" if number else ", ".join(fresh)
        if len(told) > len(_FIGURES):
            return


def _move(was: int, now: int, old: Units, new: Units) -> str:
    """How a length moved. It is in ticks where a day has changed, since "3d" would hide that."""
    if (old.hour, old.day) != (new.hour, new.day):
        return f"{counted(was, old.base)} becomes {now:,}"
    return f"{old.spell(was)} becomes {new.spell(now)}"


def seed_range(seeds: range) -> str:
    return str(seeds[0]) if len(seeds) == 1 else f"a sample, {seeds[0]} to {seeds[-1]:,}"


def socket_name(tuning: Tuning, socket: int) -> str:
    return tuning.socket_names[socket] if tuning.socket_names else str(socket)


def rhythm(context: Context, tuning: Tuning) -> str:
    spell = context.world.units.spell
    return (
        f"{counted(len(tuning.pool), 'land')}, {counted(tuning.sockets, 'socket')}, "
        f"window {spell(tuning.dock_window)}, gap {spell(tuning.gap)}"
    )


def change_names(period: Period) -> str:
    numbers = listed(str(place + 1) for place in period.changes)
    return f"change {numbers}" if len(period.changes) == 1 else f"changes {numbers}"


def change_notice(context: Context, before: Period, period: Period) -> str:
    """ "Change 1 takes effect ..., and restarts the schedule: 1 to 4 sockets; 3 to 8 lands." """
    verb = "takes" if len(period.changes) == 1 else "take"
    how = "and restarts the schedule" if period.opens_epoch else f"with round {period.first_round}"
    what = "; ".join(_differences(context, before.tuning, period.tuning)) or "nothing differs"
    when = context.clock.full(period.start)
    return Words(f"{change_names(period).capitalize()} {verb} effect ", when, f", {how}: {what}.")


def _differences(context: Context, old: Tuning, new: Tuning) -> Iterator[str]:
    for knob, value in changed_knobs(old, new, context.world.units).items():
        if knob == "pool":
            same_size = len(old.pool) == len(new.pool)
            yield "a new pool" if same_size else f"{len(old.pool)} to {len(new.pool)} lands"
        elif knob == "sockets":
            renamed = old.sockets == new.sockets
            yield "sockets renamed" if renamed else f"{old.sockets} to {new.sockets} sockets"
        else:
            yield f"{knob} {value}"


def round_name(world: World, epoch: int, number: int) -> str:
    """Rounds below 0 deal only the lands that are already in as the schedule starts."""
    name = "opening deal" if number < 0 else f"round {number}"
    return f"{name} after {_opener(world, epoch)}" if epoch else name


def cut_reasons(world: World, docking: Docking, name_changes: bool = True) -> list[str]:
    """A sentence for each end of a stay that is cut short."""

    def restart(epoch: int) -> str:
        cause = f" with {_opener(world, epoch)}" if name_changes else ""
        return f"the schedule restarts{cause}"

    reasons = []
    if docking.index < 0:
        start = restart(docking.epoch) if docking.epoch else "the world opens"
        reasons.append(f"A short stay: it is already part-way through when {start}.")
    if docking.cut and stay_of(world.epochs, docking).time_lost > 0:
        reasons.append(f"A short stay: it leaves early, when {restart(docking.epoch + 1)}.")
    return reasons


def _opener(world: World, epoch: int) -> str:
    return change_names(world.epochs[epoch].periods[0])
