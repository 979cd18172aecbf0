"""`tide.coverage`, against plain loops over the reference's dockings."""

import io
import random
from datetime import datetime
from itertools import pairwise
from math import ceil

import pytest

import tide
from tests import reference
from tests.worlds import DAY, HOUR, MVP, NEW_YEAR, SMALL, findings, random_case, world
from tide.config.weekly_hours import read_hours
from tide.planning.players import survey as waits
from tide.planning.players.play import Play, Stays
from tide.source import BadValue

WEEK = 7 * DAY


def log_of(rows):
    lines = (",".join(map(str, row)) + "\n" for row in [("player", "start", "end", "team"), *rows])
    return io.BytesIO("".join(lines).encode())


def joined(rows):
    stretches = []
    for start, end in sorted(rows):
        if stretches and start <= stretches[-1][1]:
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    return stretches


def overlap(docking, start, end):
    return min(docking["end"], end) - max(docking["start"], start)


def nearest_rank(values, percent):
    return sorted(values)[ceil(percent * len(values) / 100) - 1]


def player(name, *plays, zone="UTC", weight=1):
    keys = f'name = "{name}"\ntimezone = "{zone}"\nplays = {list(plays)}\nweight = {weight}\n'
    return f"[[player]]\n{keys}"


@pytest.mark.parametrize("number", range(25))
def test_a_random_log_in_a_world_with_changes(number, monkeypatch):
    monkeypatch.setattr(waits, "_CATCHES_AT_ONCE", 40)
    case, draws = random_case(number, most_changes=3), random.Random(number)
    changes = [change | {"at": change["at"] + NEW_YEAR} for change in case.changes]
    case = case._replace(origin=case.origin + NEW_YEAR, changes=changes)
    rows = []
    for _ in range(120):
        who, start = int(draws.triangular(0, 14, 0)), case.origin + 5 * draws.randrange(400)
        rows.append((f"p{who}", start, start + 5 * draws.randrange(16), who % 2))
    visit = draws.choice([0, 5, 10, 30])
    found = tide.coverage(
        case.world, seed=case.seed, sessions=log_of(rows), min_visit=visit, regular=1200, by="team"
    )

    dockings, least = case.play(case.origin + 2500).dockings, max(visit, 1)
    shares, lived, empty, short, catchers = {"0": [], "1": []}, [], [], [], []
    for each in found.players:
        own = joined(row[1:3] for row in rows if row[0] == each.name)
        total = [d for d in dockings if overlap(d, own[0][0], own[-1][1]) >= least]
        caught = [d for d in dockings if any(overlap(d, *visit) >= least for visit in own)]
        assert (each.total, each.caught, each.evenings) == (len(total), len(caught), len(own))
        assert each.regular == (own[-1][1] - own[0][0] >= 1200)
        empty += [all(overlap(d, s, max(e, s + 1)) <= 0 for d in dockings) for s, e in own]
        short += [end - start < least for start, end in own]
        catchers += [(d["epoch"], d["index"]) for d in caught]
        if each.regular and total:
            shares[str(int(each.name[1:]) % 2)].append(len(caught) / len(total))
            for land in case.world.lands:
                for one, other in pairwise(d for d in caught if d["land"] == land):
                    knobs = one["knobs"]
                    slot = reference.cycle_of(knobs) // knobs["sockets"]
                    wait = other["start"] - one["start"]
                    lived.append((wait, wait > (2 * len(knobs["pool"]) - 1) * slot))

    assert len(found.players) == len({row[0] for row in rows})
    both = shares["0"] + shares["1"]
    assert found.audience.share[:3] == tuple(nearest_rank(both, point) for point in (10, 50, 90))
    assert found.audience.share[3:] == pytest.approx((min(both), sum(both) / len(both)))
    assert found.audience.histogram[0] == sum(share < 0.2 for share in both) / len(both)
    assert {c.name: c.share.median for c in found.cohorts} == {
        team: nearest_rank(shares[team], 50) for team in shares
    }
    assert found.visits == (len(empty), sum(empty) / len(empty), sum(short) / len(short))
    assert found.group.anyone == len(set(catchers))
    lengths = [wait for wait, _ in lived]
    assert found.lived_wait[1:6] == (
        len(lived),
        *(nearest_rank(lengths, point) for point in (50, 90, 100)),
        sum(late for _, late in lived) / len(lived),
    )


def test_a_land_that_docks_later_may_leave_first():
    draws = random.Random(1)
    starts = sorted(draws.randrange(500) for _ in range(40))
    ends = [start + draws.choice([4, 20, 90]) for start in starts]
    visits = [(t, t + 7) for t in range(0, 600, 37)]
    caught = [
        stay
        for stay, (start, end) in enumerate(zip(starts, ends, strict=True))
        if any(min(end, e) - max(start, s) >= 5 for s, e in visits)
    ]
    stays, play = Stays(starts, ends, 5), Play.of([visits])
    assert (stays.pairs(play)[1].tolist(), stays.count(play).tolist()) == (caught, [len(caught)])


def test_a_regular_stays_fourteen_days_or_more():
    rows = [
        (name, t, t + HOUR, "")
        for name, span in (("stays", 14 * DAY), ("leaves", 14 * DAY - 1))
        for t in (NEW_YEAR, NEW_YEAR + span - HOUR)
    ]
    assert [p.regular for p in tide.coverage(MVP, sessions=log_of(rows)).players] == [True, False]


@pytest.mark.parametrize(
    ("origin", "at", "weeks"),
    [
        (0, None, 0),
        (NEW_YEAR, None, 0),
        (NEW_YEAR + 1, None, 1),
        (0, NEW_YEAR + 3 * WEEK, 3),
        (0, NEW_YEAR - WEEK + 1, 0),
        (0, NEW_YEAR - WEEK, -1),
    ],
)
def test_a_log_moves_by_whole_weeks(origin, at, weeks):
    log = log_of([("a", NEW_YEAR, NEW_YEAR + HOUR, "")])
    found = tide.coverage(world(origin=origin), sessions=log, at=at)
    assert (found.start, found.to_dict()["log"]["weeks_moved"]) == (NEW_YEAR + weeks * WEEK, weeks)


def test_the_hours_when_people_play():
    monday = int(datetime.fromisoformat("2027-01-04T00:00+09:00").timestamp())
    rows = [("a", monday, monday + 5400, ""), ("b", monday + 2 * WEEK - 900, monday + 2 * WEEK, "")]
    week = tide.coverage(MVP, sessions=log_of(rows), tz="Asia/Tokyo").play_week
    assert (week[0][:3], week[6][23], sum(map(sum, week))) == ((0.5, 0.25, 0), 0.125, 0.875)


@pytest.mark.parametrize("plays", ["Tue 21:00-22:00", "Sat-Sun 10:00-11:00"])
def test_each_lands_waits_and_the_unfinished_ones(plays):
    start, stop = 4 * DAY, 4 * DAY + 9 * WEEK  # from a Monday
    found = tide.coverage(tide.loads(SMALL + player("a", plays)), seed=5, at=start, span="9w")
    knobs = {"sockets": 1, "dock_window": 44 * HOUR, "gap": 28 * HOUR, "pool": list("abc")}
    days, hour = ((1,), 21) if "Tue" in plays else ((5, 6), 10)
    visits = [start + w * WEEK + d * DAY + hour * HOUR for w in range(10) for d in days]
    dockings = [d for d in reference.play(5, 0, knobs, [], stop).dockings if d["start"] >= start]
    caught = [d for d in dockings if any(overlap(d, t, t + HOUR) > 0 for t in visits)]
    expected = []
    for land in "abc":
        times = [d["start"] for d in caught if d["land"] == land and d["start"] < stop]
        gaps = [b - a for a, b in pairwise(times)]
        unfinished = max(times[0] - start, stop - times[-1]) if times else stop - start
        typical = nearest_rank(gaps, 50) if gaps else None
        expected.append((land, len(times), typical, max(gaps, default=None), unfinished))
    assert list(found.waits_of(0)) == expected


def test_a_weight_counts_as_that_many_players():
    hours = {"Tue 21:00-22:00": 7, "daily 10:00-11:00": 2, "Sat-Sun 10:00-11:00": 1}
    weighted = "".join(player(plays, plays, weight=n / 10) for plays, n in hours.items())
    copied = "".join(player(f"{plays} {k}", plays) for plays, n in hours.items() for k in range(n))
    one, other = (tide.coverage(tide.loads(SMALL + t), at=NEW_YEAR) for t in (weighted, copied))
    assert one.audience.share == pytest.approx(other.audience.share)
    assert one.audience.histogram == pytest.approx(other.audience.histogram)
    assert one.visits.empty_share == pytest.approx(other.visits.empty_share)
    assert one.lived_wait[2:6] == pytest.approx(other.lived_wait[2:6])
    assert [10 * mean for mean in one.play_week[5]] == pytest.approx(other.play_week[5])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Mon 7pm-10pm", "Mon 19:00-22:00"),
        ("Mo-We 7-10:30 p.m.", "Mon 19:00-22:30, Tue 19:00-22:30, Wed 19:00-22:30"),
        ("Sat 10:00-12:00,19:00-22:00", "Sat 10:00-12:00, Sat 19:00-22:00"),
        ("Sat 11-2pm; Su 12am-12pm", "Sat 11:00-14:00, Sun 00:00-12:00"),
        ("noon to midnight on Mon & Wed", "Mon 12:00-00:00, Wed 12:00-00:00"),
        ("Fri 19h-22h30 and 2300-0100", "Fri 19:00-22:30, Fri 23:00-01:00"),
        ("Fri 22:00-Sat 02:00", "Fri 22:00-02:00"),
        ("Mon 7-9pm, Sunday 10pm to Monday 2am", "Mon 19:00-21:00, Sun 22:00-02:00"),
        ("Sat 18:00 - Mon 02:00", "Mon 00:00-02:00, Sat 18:00-00:00, Sun 00:00-00:00"),
    ],
)
def test_weekly_hours_are_read_as_meant(written, meant):
    assert ", ".join(map(str, read_hours(written))) == meant


@pytest.mark.parametrize(
    "written",
    [
        *("Mon 7-10", "T 7pm-9pm", "7pm-9pm", "Sat 1pm-2pm Sun", "Wed 10-Thu 2", "Fri 10-Sat 2am"),
        *("Mon-Fri 22:00-Sat 02:00", "Fri 22:00-Sat midnight", "Fri 22:00-Fri 02:00"),
        "Fri 22:00-Sat 02:00, 10:00-12:00",
    ],
)
def test_weekly_hours_with_two_meanings_are_refused(written):
    with pytest.raises(BadValue):
        read_hours(written)


@pytest.mark.parametrize(
    ("plays", "zone", "told"),
    [
        ("Sat 9:00-5:00", "UTC", "09:00-17:00"),
        ("Sat 22:00-19:00", "UTC", "19:00-22:00"),
        ("Sat 10pm-12pm", "UTC", "22:00-00:00"),
        ("Sat 20:00-08:00, Sun 08:00-00:00", "UTC", None),
        ("Fri 09:00-Sat 05:00", "UTC", None),
        ("Sat all day", "UTC+2", "no daylight saving"),
        ("Sat all day", "Etc/GMT+2", "behind UTC"),
    ],
)
def test_doubtful_hours_and_zones_get_a_warning(plays, zone, told):
    found = findings(SMALL + player("a", plays, zone=zone))
    assert [told in str(each.message + each.help) for each in found] == ([True] if told else [])


@pytest.mark.parametrize("weight", ["0", "-1", "nan", '"2"'])
def test_a_weight_is_a_number_above_zero(weight):
    with pytest.raises(tide.ConfigError, match="weight"):
        tide.loads(SMALL + player("a", "Sat all day", weight=weight))


def test_regulars_who_never_catch_a_land_twice_are_counted(tmp_path):
    # Two are on for all 30 days; the third only for an hour at each end, when no land is in.
    rows = [("on", 0, 30 * DAY), ("also-on", 0, 30 * DAY), ("off", 0, 3600)]
    rows.append(("off", 30 * DAY - 3600, 30 * DAY))
    log = tmp_path / "log.csv"
    lines = (f"{name},{NEW_YEAR + start},{NEW_YEAR + end}\n" for name, start, end in rows)
    log.write_text("player,start,end\n" + "".join(lines))
    audience = tide.coverage(tide.preset("mvp"), seed=1, sessions=log).to_dict()["audience"]
    assert (audience["regulars"], audience["lived_wait"]["never_twice"]) == (3, 1)
