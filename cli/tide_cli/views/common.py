"""What every report on a world shares: its heading, and words for sockets and changes."""

from collections.abc import Iterator

from tide.config.world import World
from tide.config.writing import changed_knobs
from tide.schedule import Tuning
from tide.schedule.epochs import Period
from tide.source.wording import counted, listed
from tide_cli.clocks import TickClock, WallClock
from tide_cli.render.blocks import Facts
from tide_cli.subject import Subject


def world_keys(subject: Subject) -> dict[str, object]:
    """The JSON keys of any result that concerns a world."""
    keys: dict[str, object] = {"world": subject.source, "clock": subject.world.clock}
    if isinstance(subject.clock, TickClock):
        keys["run_epoch_tick"] = subject.clock.run.epoch_tick
    return keys | {"seed": None if subject.seed is None else str(subject.seed)}


def header(subject: Subject, *more: tuple[str, str], seeds: str | None = None) -> Facts:
    """The world, the seed and the assumed "now". `seeds` stands in where there is no one seed."""
    now = subject.clock.full(subject.now)
    if isinstance(subject.clock, WallClock) and not subject.clock.in_titles:
        now += f" in {subject.clock.zone}"
    if subject.is_assumed and subject.world.game:
        now += ", the landing"
    elif subject.is_assumed:
        now += " (the origin, still to come)" if subject.asked < subject.now else " (the real time)"
    seed = seeds or (None if subject.seed is None else str(subject.seed))
    facts = [("World", subject.described), ("Seed", seed), ("Now", now), *more]
    return Facts([(label, value) for label, value in facts if value is not None])


def seed_range(seeds: range) -> str:
    return str(seeds[0]) if len(seeds) == 1 else f"a sample, {seeds[0]} to {seeds[-1]:,}"


def socket_name(tuning: Tuning, socket: int) -> str:
    return tuning.socket_names[socket] if tuning.socket_names else str(socket)


def rhythm(subject: Subject, tuning: Tuning) -> str:
    spell = subject.world.units.spell
    return (
        f"{counted(len(tuning.pool), 'land')}, {counted(tuning.sockets, 'socket')}, "
        f"window {spell(tuning.dock_window)}, gap {spell(tuning.gap)}"
    )


def change_names(period: Period) -> str:
    numbers = listed(str(place + 1) for place in period.changes)
    return f"change {numbers}" if len(period.changes) == 1 else f"changes {numbers}"


def change_notice(subject: Subject, before: Period, period: Period) -> str:
    """ "Change 1 takes effect ..., as epoch 1: 1 to 4 sockets; 3 to 8 lands." """
    verb = "takes" if len(period.changes) == 1 else "take"
    how = f"as epoch {period.epoch}" if period.opens_epoch else f"with round {period.first_round}"
    what = "; ".join(_differences(subject, before.tuning, period.tuning)) or "nothing differs"
    when = subject.clock.full(period.start)
    return f"{change_names(period).capitalize()} {verb} effect {when}, {how}: {what}."


def _differences(subject: Subject, old: Tuning, new: Tuning) -> Iterator[str]:
    for knob, value in changed_knobs(old, new, subject.world.units).items():
        if knob == "pool":
            same_size = len(old.pool) == len(new.pool)
            yield "a new pool" if same_size else f"{len(old.pool)} to {len(new.pool)} lands"
        elif knob == "sockets":
            renamed = old.sockets == new.sockets
            yield "sockets renamed" if renamed else f"{old.sockets} to {new.sockets} sockets"
        else:
            yield f"{knob} {value}"


def periods_in(world: World, start: int, stop: int) -> list[Period]:
    """Those that a span touches: at least the one in force as it begins."""
    return [p for p in world.periods if p.end > start and p.start < max(stop, start + 1)]
