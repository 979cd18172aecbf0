"""What every report on a world shares: its heading, and words for sockets and changes."""

from collections.abc import Iterator

from tide.common.wording import counted, listed
from tide.config.durations import Units
from tide.config.editing import changed_knobs
from tide.planning.asking.clocks import WallClock
from tide.schedule import Tuning
from tide.schedule.epochs import Period
from tide_cli.render.blocks import Facts
from tide_cli.reports.context import Context, Opened

_FIGURES = {
    "dock_window": "window",
    "gap": "gap",
    "cycle": "cycle",
    "round_length": "round",
    "worst_case": "longest wait",
}


def header(context: Context, *more: tuple[str, str | None], seeds: str | None = None) -> Facts:
    """The world, the seed and the assumed "now". `seeds` stands in where there is no one seed."""
    now = context.clock.full(context.now)
    if isinstance(context.clock, WallClock) and not context.clock.in_titles:
        now += f" in {context.clock.zone}"
    if context.question.is_assumed and context.world.game:
        now += ", the landing"
    elif context.question.is_assumed:
        now += (
            " (the launch, still to come)"
            if context.question.asked < context.now
            else " (the real time)"
        )
    seed = seeds or (None if context.seed is None else str(context.seed))
    facts = [*world_facts(context.opened), ("Seed", seed), ("Now", now), *more]
    return Facts([(label, value) for label, value in facts if value is not None])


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
    """Where a day has changed its length, "3d" would hide the difference."""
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
    return f"{change_names(period).capitalize()} {verb} effect {when}, {how}: {what}."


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
