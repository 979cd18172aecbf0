import dataclasses
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game_calendar import GameCalendar, GameClock, RecurringEvent, Run
from tests.worlds import ROOT

CALENDAR = GameCalendar()
RUN = Run(CALENDAR, epoch_tick=132_000)
ticks = st.integers(-(10**12), 10**12)
calendars = st.builds(
    GameCalendar,
    ticks_per_hour=st.integers(1, 99),
    hours_per_day=st.integers(3, 40),
    days_per_month=st.integers(1, 40),
    months_per_season=st.integers(1, 6),
    seasons=st.integers(1, 7).map(lambda count: tuple("abcdefg"[:count])),
    daylight=st.just((1, 3)),
)


@pytest.mark.parametrize(
    ("tick", "date"),
    [
        (-1, (0, "winter", "late", 12, 10, 23, 49, "night")),
        (0, (1, "spring", "early", 1, 1, 0, 0, "night")),
        (299, (1, "spring", "early", 1, 1, 5, 49, "night")),
        (300, (1, "spring", "early", 1, 1, 6, 0, "day")),
        (900, (1, "spring", "early", 1, 1, 18, 0, "night")),
        (1199, (1, "spring", "early", 1, 1, 23, 49, "night")),
        (1200, (1, "spring", "early", 1, 2, 0, 0, "night")),
        (48_000, (1, "summer", "mid", 5, 1, 0, 0, "night")),
        (143_999, (1, "winter", "late", 12, 10, 23, 49, "night")),
        (144_000, (2, "spring", "early", 1, 1, 0, 0, "night")),
    ],
)
def test_dates_at_the_edges(tick, date):
    assert dataclasses.astuple(CALENDAR.date_at(tick)) == date


def test_every_tick_of_a_year_on_both_sides_of_zero_goes_there_and_back():
    assert all(CALENDAR.tick_at(CALENDAR.date_at(t)) == t for t in range(-144_000, 144_001))


@given(calendars, ticks)
def test_any_calendar_goes_there_and_back(calendar, tick):
    date = calendar.date_at(tick)
    assert calendar.tick_at(date) == tick
    assert date.season == calendar.seasons[(date.month - 1) // calendar.months_per_season]
    assert calendar.season_of(calendar.month_named(f"{date.part} {date.season}")) == (
        date.part,
        date.season,
    )


@given(calendars, ticks, st.integers(-999, 999))
def test_ticks_until_lands_on_the_first_tick_of_the_day(calendar, now, day):
    run = Run(calendar, calendar.ticks_per_month)
    then = now + run.ticks_until(day, now)
    assert (run.day(then - 1), run.day(then)) == (day - 1, day)
    assert (run.date(then).hour, run.date(then).tick) == (0, 0)


def test_the_hud_counts_contract_months():
    assert [RUN.hud(t) for t in (0, 23_999, 24_000)] == [f"Month {n} of 6" for n in (1, 2, 3)]
    assert Run(CALENDAR, 0, contract_days=61).months == 7


def test_a_date_is_read_only():
    with pytest.raises(dataclasses.FrozenInstanceError):
        CALENDAR.date_at(0).day = 2


def test_run_ticks_become_absolute_in_one_place():
    sources = [p for top in ("calendar", "tide", "cli") for p in (ROOT / top).rglob("*.py")]
    sums = [
        p.name
        for p in sources
        for _ in re.findall(r"\.epoch_tick \+|\+ \S*epoch_tick", p.read_text("utf-8"))
    ]
    assert sums == ["run.py"]


@pytest.mark.parametrize("keys", [{"ticks_per_hour": 0}, {"seasons": ()}, {"daylight": (6, 25)}])
def test_impossible_calendars_are_refused(keys):
    with pytest.raises(ValueError, match=r"at least|not within"):
        GameCalendar(**keys)


@pytest.mark.parametrize(
    ("frame", "frames"), [(1 / 60, 6000), (0.1, 1000), (1 / 144, 14_400), (0.016, 6250)]
)
def test_the_clock_does_not_drift(frame, frames):
    clock = GameClock()
    assert sum(clock.advance(frame) for _ in range(frames)) == clock.now == 1000


def test_a_contract_is_two_hours_at_1x():
    assert GameClock().real_seconds(RUN.contract_ticks) == GameClock().real_seconds(72_000) == 7200
    assert GameClock(speed=3).advance(2400) == 72_000
    assert GameClock(speed=0).advance(10) == 0


def test_the_rate_is_fixed_from_the_first_tick_until_a_reset():
    clock = GameClock()
    clock.advance(0.05)
    clock.ticks_per_second = 20
    clock.advance(0.07)
    with pytest.raises(ValueError, match="reset"):
        clock.ticks_per_second = 30
    clock.reset()
    clock.ticks_per_second = 30
    assert (clock.now, clock.advance(Fraction(1, 31))) == (0, 0)


@given(
    st.integers(1, 30),
    st.integers(-50, 50),
    st.integers(1, 30),
    st.integers(-99, 99),
    st.integers(0, 99),
)
def test_events_match_a_list_of_their_starts(every, offset, lasts, start, length):
    event = RecurringEvent("eclipse", every, offset, min(lasts, every))
    starts, stop = [offset + k * every for k in range(-300, 300)], start + length
    overlapping = [t for t in starts if max(t, start) < min(t + event.lasts, stop)]
    assert [each.start for each in event.between(start, stop)] == overlapping
    assert event.count(start, stop) == sum(start <= t < stop for t in starts)
    assert event.active_at(start) == any(t <= start < t + event.lasts for t in starts)
    assert event.next_after(start).start == min(t for t in starts if t > start)


@pytest.mark.parametrize("integer", [np.int8, np.uint8, np.int64, np.uint64])
def test_numpy_integers_give_what_pythons_do(integer):
    def answers(n):
        calendar = GameCalendar(n(50), n(24), n(10), n(3), daylight=(n(6), n(18)))
        run, event = Run(calendar, n(120), n(60)), RecurringEvent("e", n(100), n(20), n(90))
        clock, t = GameClock(n(100), n(100)), n(127)
        return [
            *(calendar, run, event, calendar.ticks_per_year, run.contract_ticks, run.months),
            *(calendar.date_at(t), calendar.tick_of(t, n(12), n(10), n(23), n(49))),
            *(run.absolute(t), run.relative(n(3)), run.date(t), run.day(t), run.month(t)),
            *(run.hud(t), run.start_of(n(0)), run.ticks_until(n(1), t), run.ticks_left(t)),
            *(event.active_at(n(3)), event.next_after(t), event.count(n(0), t)),
            *(*event.between(n(0), t), clock.advance(t), clock.now, clock.real_seconds(t)),
        ]

    assert repr(answers(integer)) == repr(answers(int))
