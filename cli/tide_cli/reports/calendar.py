from collections.abc import Iterator, Sequence

from game_calendar import AbsoluteTick, RecurringEvent
from tide.common.wording import counted, listed
from tide.config.game_dates import short_game_date, spell_game_date
from tide.planning.contract.moment import USUAL_SPEEDS, AlmanacEntry, GameMoment, played
from tide_cli.render.blocks import Block, Column, Details, Facts, Heading, Table, Text, numbers
from tide_cli.reports.common import world_facts
from tide_cli.reports.context import AnswerReport
from tide_cli.reports.pacing import speed_name


class CalendarReport(AnswerReport[GameMoment]):
    subject = "calendar"

    def csv(self) -> Iterator[Sequence[object]]:
        moment = self.result
        if moment.span is not None:
            yield (*AlmanacEntry._fields, "run_tick", "when", "real_seconds")
            for entry in moment.almanac():
                tick = moment.run.relative(AbsoluteTick(entry.start))
                seconds = float(moment.play_time.seconds(tick))
                yield (*entry, tick, self.context.clock.iso(entry.start), seconds)
            return
        row = {
            "run_epoch_tick": moment.run.epoch_tick,
            "absolute_tick": moment.absolute,
            **{f"run_{name}": value for name, value in moment.run_keys().items()},
            **moment.date_keys(),
            "active_events": "; ".join(moment.active_events),
            "ticks_left": moment.ticks_left,
            "ticks_until": moment.ticks_until,
        }
        yield from (list(row), list(row.values()))

    def sheet(self) -> Iterator[Sequence[object]]:
        """The rows for a workbook, in which an almanac gains the lands' labels."""
        rows, world = self.csv(), self.context.world
        if self.result.span is None:
            yield from rows
            return
        yield ("label", *next(rows))
        for kind, name, *rest in rows:
            yield (world.label(str(name)) if kind == "docking" else name, kind, name, *rest)

    def page(self) -> Iterator[Block]:
        context, moment = self.context, self.result
        yield Text(self._answer(), "strong")
        facts = world_facts(context.opened)
        if context.seed is not None:
            facts.append(("Seed", str(context.seed)))
        yield Facts([*facts, ("Landing", self._date(moment.run.epoch_tick))])
        yield Facts(list(self._moment()))
        if moment.span is None:
            yield from self._events_and_units()
        else:
            yield from self._almanac(moment.span)
            yield Details("the events and play times", self._events_and_units)

    def _events_and_units(self) -> Iterator[Block]:
        moment = self.result
        if moment.game.events:
            yield from self._events()
        yield Heading(f"Play time, at {moment.game.ticks_per_second:g} ticks a second")
        titles = ("Ticks", *(f"At {speed}x" for speed in USUAL_SPEEDS))
        yield Table(
            [Column("Unit"), *numbers(*titles)],
            [
                (unit, f"{ticks:,}", *map(played, seconds))
                for unit, ticks, seconds in moment.unit_lengths()
            ],
        )

    def _answer(self) -> str:
        run, now, date = self.result.run, self.result.now, self.result.date
        place = f"day {run.day(now)} of the {run.contract_days}-day contract"
        if now < 0:
            place = "before the landing"
        elif self.result.ticks_left <= 0:
            place = f"day {run.day(now)}, after the {run.contract_days}-day contract"
        return f"It is {place}: {date.part} {date.season} of year {date.year}."

    def _moment(self) -> Iterator[tuple[str, str]]:
        moment = self.result
        run, now = moment.run, moment.now
        yield "In the run", f"day {run.day(now)} of {run.contract_days} (run tick {now})"
        yield "On the calendar", self._date(moment.absolute)
        yield "HUD", f"{run.hud(now)}, {moment.date.phase}"
        yield "Active events", listed(moment.active_events)
        yield "Contract ends", self._countdown(moment.ticks_left)
        if moment.ticks_until is not None:
            yield f"Day {moment.until_day} begins", self._countdown(moment.ticks_until)

    def _countdown(self, ticks: int) -> str:
        if not ticks:
            return "now"
        play_time = self.result.play_time
        length = self.spell(abs(ticks))
        play = f"{played(play_time.seconds(abs(ticks)))} of play at {speed_name(play_time)}"
        if ticks < 0:
            return f"{counted(-ticks, 'tick')} ago ({length}; {play})"
        return f"in {counted(ticks, 'tick')} ({length}; {play})"

    def _almanac(self, span: int) -> Iterator[Block]:
        world, moment = self.context.world, self.result
        speed = speed_name(moment.play_time)
        yield Heading(f"Almanac of {world.units.spell(span)}, with play time at {speed}")
        columns = [Column("Run"), *numbers("Run tick", "Played")]
        yield Table(
            [*columns, Column("Date"), Column("What", wrap=True)],
            map(self._almanac_row, moment.almanac()),
        )
        if world.tuning and not moment.has_dockings:
            yield Text("Add --seed to see the dockings too.")

    def _almanac_row(self, entry: AlmanacEntry) -> Sequence[str]:
        """What began before the almanac stands at its opening."""
        world, run = self.context.world, self.result.run
        shown_at = max(entry.start, self.result.absolute)
        under_way = entry.start < shown_at
        tick = run.relative(AbsoluteTick(shown_at))
        length = world.units.spell(entry.end - shown_at)
        lasts = f"for another {length}" if under_way else f"for {length}"
        month = f"{entry.name}: {run.hud(tick)}" if 0 <= tick < run.contract_ticks else entry.name
        what = {
            "contract-end": "the contract ends",
            "season": f"{entry.name}, {lasts}" if under_way else f"{entry.name} begins",
            "month": month,
            "event": f"{entry.name}, {lasts}",
            "docking": f"{world.label(entry.name)} at socket {entry.socket}, {lasts}",
        }[entry.kind]
        return (
            self.context.clock.cell(shown_at),
            str(tick),
            played(self.result.play_time.seconds(tick)) if tick >= 0 else "-",
            short_game_date(run.calendar, shown_at),
            what,
        )

    def _events(self) -> Iterator[Block]:
        game = self.result.game
        yield Heading("Events")
        columns = [*map(Column, ("Event", "Every", "Lasts", "Next", "In the contract"))]
        yield Table(columns, map(self._event_row, game.events))
        if game.threats:
            threats = counted(self.result.per_contract(*game.threats), "threat")
            yield Text(f"This contract has {threats}. Add --pacing to see every landing.")

    def _event_row(self, event: RecurringEvent) -> Sequence[str]:
        spell, count = self.spell, self.result.per_contract(event)
        return (
            event.name,
            spell(event.every),
            spell(event.lasts),
            self.context.clock.cell(event.next_after(self.result.absolute).start),
            counted(count, "threat" if event in self.result.game.threats else "time"),
        )

    def _date(self, tick: int) -> str:
        return f"{spell_game_date(self.result.run.calendar, tick)} (absolute tick {tick})"
