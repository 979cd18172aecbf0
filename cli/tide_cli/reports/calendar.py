from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from game_calendar import AbsoluteTick, GameClock, RecurringEvent, Run, RunTick
from tide.common.wording import counted, listed
from tide.config.durations import WALL_UNITS
from tide.planning.asking.clocks import TickClock
from tide.planning.contract.almanac import Entry, almanac
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.common import world_facts, world_keys
from tide_cli.reports.context import Context

PACING_SPEEDS = (1, 2, 3)
THREATS_WANTED = range(4, 7)


class CalendarReport:
    def __init__(
        self, context: Context, run: Run, speed: Fraction, until_day: int | None, length: int | None
    ) -> None:
        assert context.world.game is not None
        self.context = context
        self.game = context.world.game
        self.run = run
        self.clock = TickClock(run)
        self.speed = speed
        self.until_day = until_day
        self.length = length
        self.absolute = AbsoluteTick(context.asked)
        self.now = run.relative(self.absolute)
        self.date = run.calendar.date_at(self.absolute)
        self.active = [event.name for event in self.game.events if event.active_at(self.absolute)]
        self.has_dockings = context.world.tuning is not None and context.seed is not None

    def json(self) -> Mapping[str, object]:
        keys = world_keys(self.context) | {
            "absolute_tick": self.absolute,
            "run": self._run_keys(),
            "date": self._date_keys(),
            "season_part": self.date.part,
            "hud": self.run.hud(self.now),
            "active_events": self.active,
            "ticks_left": self.run.ticks_left(self.now),
            "speed": float(self.speed),
            "real_seconds_left": float(self._real(self.run.ticks_left(self.now), self.speed)),
            "per_contract": [
                {"name": e.name, "count": self._per_contract(e)} for e in self.game.events
            ],
            "pacing": [
                {
                    "unit": unit,
                    "ticks": ticks,
                    "real_seconds": [float(self._real(ticks, s)) for s in PACING_SPEEDS],
                }
                for unit, ticks in self._units().items()
            ],
        }
        if self.until_day is not None:
            keys["ticks_until"] = self.run.ticks_until(self.until_day, self.now)
        if self.length is not None:
            events = (entry for entry in self._almanac() if entry.kind == "event")
            keys["events"] = ({"name": e.name, "start": e.start, "end": e.end} for e in events)
            keys["almanac"] = (entry._asdict() for entry in self._almanac())
        return keys

    def csv(self) -> Iterator[Sequence[object]]:
        if self.length is not None:
            yield (*Entry._fields, "run_tick", "when", "real_seconds")
            for entry in self._almanac():
                tick = self.run.relative(AbsoluteTick(entry.start))
                yield (
                    *entry,
                    tick,
                    self.clock.iso(entry.start),
                    float(self._real(tick, self.speed)),
                )
            return
        row = {
            "run_epoch_tick": self.run.epoch_tick,
            "absolute_tick": self.absolute,
            **{f"run_{name}": value for name, value in self._run_keys().items()},
            **self._date_keys(),
            "active_events": "; ".join(self.active),
            "ticks_left": self.run.ticks_left(self.now),
            "ticks_until": None
            if self.until_day is None
            else self.run.ticks_until(self.until_day, self.now),
        }
        yield from (list(row), list(row.values()))

    def page(self) -> Iterator[Block]:
        context = self.context
        seed = [("Seed", str(context.seed))] * (context.seed is not None)
        landing = f"{self._long_date(self.run.epoch_tick)} (absolute tick {self.run.epoch_tick})"
        yield Facts([*world_facts(context.opened), *seed, ("Landing", landing)])
        yield Facts(list(self._moment()))
        if self.length is not None:
            length = context.world.units.spell(self.length)
            yield Heading(f"Almanac of {length}, with play time at {self._speed}")
            columns = [Column("Run"), Column("Run tick", right=True), Column("Played", right=True)]
            yield Table(
                [*columns, Column("Date"), Column("What", wrap=True)],
                map(self._row, self._almanac()),
            )
            if context.world.tuning and not self.has_dockings:
                yield Text("Add --seed to see the dockings too.")
        if self.game.events:
            yield Heading("Events")
            columns = [Column("Event"), Column("Every"), Column("Lasts"), Column("Next")]
            yield Table(
                [*columns, Column("In the contract")], map(self._event_row, self.game.events)
            )
        yield Heading(f"Pacing, at {self.game.ticks_per_second:g} ticks a second")
        titles = ("Ticks", *(f"At {speed}x" for speed in PACING_SPEEDS))
        yield Table(
            [Column("Unit"), *(Column(title, right=True) for title in titles)],
            [
                (unit, f"{ticks:,}", *(self._played(ticks, speed) for speed in PACING_SPEEDS))
                for unit, ticks in self._units().items()
            ],
        )

    def _moment(self) -> Iterator[tuple[str, str]]:
        run, now, date = self.run, self.now, self.date
        yield "In the run", f"day {run.day(now)} of {run.contract_days} (run tick {now})"
        yield (
            "On the calendar",
            f"{self._long_date(self.absolute)}, hour {date.hour} (absolute tick {self.absolute})",
        )
        yield "HUD", f"{run.hud(now)}, {date.phase}"
        yield "Active events", listed(self.active)
        yield "Contract ends", self._countdown(run.ticks_left(now))
        if self.until_day is not None:
            yield (
                f"Day {self.until_day} begins",
                self._countdown(run.ticks_until(self.until_day, now)),
            )

    def _countdown(self, ticks: int) -> str:
        if not ticks:
            return "now"
        length = self.context.world.units.spell(abs(ticks))
        played = f"{self._played(abs(ticks), self.speed)} of play at {self._speed}"
        if ticks < 0:
            return f"{counted(-ticks, 'tick')} ago ({length}; {played})"
        return f"in {counted(ticks, 'tick')} ({length}; {played})"

    def _row(self, entry: Entry) -> Sequence[str]:
        world = self.context.world
        lasts = world.units.spell(entry.end - entry.start)
        tick = self.run.relative(AbsoluteTick(entry.start))
        date = self.run.date(tick)
        in_contract = 0 <= tick < self.run.contract_ticks
        what = {
            "contract-end": "the contract ends",
            "season": f"{entry.name} begins",
            "month": f"{entry.name}: {self.run.hud(tick)}" if in_contract else entry.name,
            "event": f"{entry.name}, for {lasts}",
            "docking": f"{world.label(entry.name)} at socket {entry.socket}, for {lasts}",
        }[entry.kind]
        played = self._played(tick, self.speed) if tick >= 0 else "-"
        return (
            self.clock.cell(entry.start),
            str(tick),
            played,
            f"Y{date.year} M{date.month} D{date.day}",
            what,
        )

    def _event_row(self, event: RecurringEvent) -> Sequence[str]:
        spell, count = self.context.world.units.spell, self._per_contract(event)
        fit = (
            "within"
            if count in THREATS_WANTED
            else "under"
            if count < THREATS_WANTED.start
            else "over"
        )
        verdict = f"{count}, {fit} the {THREATS_WANTED[0]} to {THREATS_WANTED[-1]} for a threat"
        coming = self.clock.cell(event.next_after(self.absolute).start)
        return event.name, spell(event.every), spell(event.lasts), coming, verdict

    def _almanac(self) -> Iterator[Entry]:
        schedule = self.context.schedule() if self.has_dockings else None
        stop = self.absolute + (self.length or 0)
        return almanac(self.run, self.game.events, schedule, self.absolute, stop)

    def _run_keys(self) -> dict[str, int]:
        run, now = self.run, self.now
        return {"tick": now, "day": run.day(now), "month": run.month(now), "months": run.months}

    def _date_keys(self) -> dict[str, object]:
        return {
            k: getattr(self.date, k) for k in ("year", "season", "month", "day", "hour", "phase")
        }

    def _units(self) -> dict[str, int]:
        sizes = {unit: n for unit, n in self.context.world.units.sizes.items() if unit != "tick"}
        return sizes | {"contract": self.run.contract_ticks}

    def _per_contract(self, event: RecurringEvent) -> int:
        return event.count(self.run.epoch_tick, self.run.absolute(RunTick(self.run.contract_ticks)))

    def _long_date(self, tick: AbsoluteTick) -> str:
        date = self.run.calendar.date_at(tick)
        return f"{date.part} {date.season}, year {date.year}, month {date.month}, day {date.day}"

    def _real(self, ticks: int, speed: Fraction | int) -> Fraction:
        return GameClock(self.game.ticks_per_second, speed).real_seconds(ticks)

    def _played(self, ticks: int, speed: Fraction | int) -> str:
        seconds = self._real(ticks, speed)
        return f"{float(seconds):.3g}s" if seconds < 10 else WALL_UNITS.spell(round(seconds))

    @property
    def _speed(self) -> str:
        return f"{float(self.speed):g}x"
