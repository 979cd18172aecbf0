"""`tide.tune`, against a plain loop over every candidate."""

import random
from itertools import product

import pytest

import tide
from tests.planning.test_coverage import WEEK, joined, log_of, nearest_rank, player
from tests.worlds import DAY, EXAMPLES, HOUR, MVP, NEW_YEAR, SMALL, world
from tide.planning.tuning import holdout

MONDAY = NEW_YEAR + 3 * DAY
LOG = EXAMPLES / "sessions.csv"
NARROW = {"window": "40h..48h:4h", "gap": "20h,28h", "sockets": 1, "deck": 3}
FIGURES = {
    "worst": min,
    "p10": lambda shares: nearest_rank(shares, 10),
    "median": lambda shares: nearest_rank(shares, 50),
    "mean": lambda shares: round(sum(shares) / len(shares), 12),
}


def stays(window, gap, origin, start, stop):
    cycle = window + gap
    first = origin + (start - origin) // cycle * cycle
    return [(t, t + window) for t in range(first, stop, cycle)]


def catches(stay, visits):
    return any(min(stay[1], end) - max(stay[0], start) >= 1800 for start, end in visits)


def random_rows(number, players, together=False):
    """Play with no habit to tune to. Friends who play `together` all keep the same times."""
    rows = []
    for who in range(players):
        draws = random.Random(number if together else 1000 * number + who)
        times = [MONDAY + draws.randrange(6 * WEEK) for _ in range(12)]
        rows += [(who, t, t + HOUR, "") for t in times]
    return rows


@pytest.mark.parametrize("score", FIGURES)
def test_the_rows_are_the_candidates_that_no_other_beats(score):
    draws = random.Random(2)
    habits = [(draws.sample(range(7), 2), draws.randrange(22)) for _ in range(11)]
    names = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    text = "".join(
        player(n, *(f"{names[day]} {hour}:00-{hour + 2}:00" for day in days))
        for n, (days, hour) in enumerate(habits)
    )
    found = tide.tune(
        tide.loads(SMALL + text), at=MONDAY, span="4w", score=score, origin_hour=[0, 9], **NARROW
    )

    costs = set()
    for window, gap, origin in product((40, 44, 48), (20, 28), (0, 9)):
        scored = stays(window * HOUR, gap * HOUR, origin * HOUR, MONDAY, MONDAY + 4 * WEEK)
        scored = [stay for stay in scored if stay[0] >= MONDAY]
        shares = []
        for days, hour in habits:
            starts = [MONDAY + w * WEEK + d * DAY + hour * HOUR for w in range(5) for d in days]
            visits = [(t, t + 2 * HOUR) for t in starts]
            shares.append(sum(catches(stay, visits) for stay in scored) / len(scored))
        distance = round(abs(window - 44) / 44 + abs(gap - 28) / 28 + origin / 24, 9)
        if window + gap <= 72:  # the longest wait may not pass 15 days
            costs.add((-FIGURES[score](shares), 5 * (window + gap) * HOUR, distance))
    best = {
        mine
        for mine in costs
        if not any(all(map(lambda a, b: a <= b, other, mine)) for other in costs - {mine})
    }
    assert {(-row.score, row.tuning.worst_case, row.distance) for row in found.rows} == best
    assert (found.rows[0].score, found.tried, found.passed) == (-min(best)[0], 12, 10)


def test_of_two_changes_of_one_size_only_the_shorter_wait_is_a_row():
    found = tide.tune(MVP, at=NEW_YEAR, window="40h,48h", gap="20h", sockets=1, deck=3)
    assert (found.passed, [row.tuning.dock_window for row in found.rows]) == (2, [40 * HOUR])


@pytest.mark.parametrize(("knob", "target"), [("window", "min_window"), ("gap", "min_gap")])
def test_a_floor_is_enforced_to_the_second(knob, target):
    floored = tide.loads(
        f'{SMALL}[targets]\nworst_case = "30d"\nround_length = "30d"\n{target} = "41h"\n'
    )
    knobs = NARROW | {"window": "41h", "gap": "20h", knob: [41 * HOUR - 1, 41 * HOUR]}
    found = tide.tune(floored, at=NEW_YEAR, **knobs)
    assert (found.passed, found.stopped_by()) == (1, [(target, 1)])
    assert f"{target} stops it" in found.remarks[0]


def test_a_change_must_come_after_now_and_after_every_other_change():
    live = world(changes=[{"at": NEW_YEAR + WEEK, "dock_window": "40h", "gap": "32h"}])
    for asked, earliest in ((MVP, NEW_YEAR + 1), (live, NEW_YEAR + WEEK + 1)):
        assert tide.tune(asked, at=NEW_YEAR, effective=earliest, **NARROW).effective == earliest
        with pytest.raises(tide.QuestionError, match="must be later"):
            tide.tune(asked, at=NEW_YEAR, effective=earliest - 1, **NARROW)


@pytest.mark.parametrize("sampled", [False, True])
def test_a_log_is_picked_on_one_half_and_scored_on_the_other(monkeypatch, sampled):
    if sampled:
        monkeypatch.setattr(holdout, "_STRETCHES_TO_SHORTLIST_ON", 1)
        monkeypatch.setattr(holdout, "_LEAST_SAMPLE", 4)
    rows = random_rows(1, 15)
    found = tide.tune(MVP, sessions=log_of(rows), origin_hour="0,12", **NARROW)
    everyone = [joined(row[1:3] for row in rows if row[0] == who) for who in range(15)]

    def median(row, since, until):
        shares = []
        for visits in everyone:
            start, stop = max(visits[0][0], since), min(visits[-1][1], until)
            some = stays(row.tuning.dock_window, row.tuning.gap, row.origin, start, stop)
            some = [stay for stay in some if catches(stay, [(start, stop)])]
            within = [(max(s, start), min(e, stop)) for s, e in visits]
            shares += [sum(catches(stay, within) for stay in some) / len(some)] if some else []
        return nearest_rank(shares, 50)

    assert (found.score, found.shortlisted_on) == ("median", 4 if sampled else None)
    assert sum(visit[0] < found.split for own in everyone for visit in own) in range(88, 92)
    for row in (found.today, *found.rows):
        assert row.picked_score == median(row, 0, found.split)
        assert row.score == median(row, found.split, 2 * NEW_YEAR)
        assert row.share.median == median(row, 0, 2 * NEW_YEAR)


@pytest.mark.parametrize("together", [False, True])
def test_luck_is_within_the_noise(together):
    for number in range(4):
        log = log_of(random_rows(number, 20, together))
        found = tide.tune(MVP, sessions=log, window="44h", gap="28h", sockets=1, deck=3)
        assert found.is_within_noise(found.rows[0])


def test_a_real_gain_is_beyond_the_noise_unless_the_players_are_too_few():
    knobs = {"window": "56h", "gap": "16h", "sockets": 1, "deck": 3}
    found = tide.tune(MVP, sessions=LOG, **knobs)
    assert 0 < found.rows[0].noise < found.gain(found.rows[0])
    assert not found.is_within_noise(found.rows[0])
    few = tide.tune(MVP, sessions=log_of(random_rows(1, 4)), **knobs)
    assert (few.rows[0].noise, few.is_within_noise(few.rows[0])) == (None, True)


@pytest.mark.parametrize("live", [False, True])
def test_a_written_row_covers_a_log_as_promised(live):
    # The log's first login is on a Monday evening, so a later origin moves it a week more.
    launch = world(origin=MONDAY)
    asked = {"effective": MONDAY + 9 * DAY} if live else {"origin_hour": 23}
    found = tide.tune(launch, sessions=LOG, window="52h", gap="20h", sockets=1, **asked)
    covered = tide.coverage(tide.loads(found.config()), sessions=LOG, at=found.effective)
    assert covered.audience.share == found.rows[0].share


def test_ties_at_zero_todays_row_and_dropped_values_are_explained():
    crowd = tide.loads(SMALL + player("ann", "daily 7pm-9pm") + player("bo", "Sat 10:00-10:20"))
    found = tide.tune(crowd, at=NEW_YEAR, window="40h..47h", gap="28h", deck="3,4", top=1)
    told = " ".join([*found.remarks, *found.question.notes])
    for words in ("bo never plays for 30m", "Row 1 is today's", "deck size 4", "pass over 47h"):
        assert words in told
    assert (found.shown, len(found.rows) > 1) == (found.rows[:1], True)


@pytest.mark.parametrize(
    "keywords",
    [
        {"score": "best", "sessions": LOG},
        {"score": "mean"},
        {"top": 0},
        {"sessions": LOG, "players": EXAMPLES / "players.toml"},
        {"sessions": LOG, "regular": "1y"},
        {"sessions": 3},
        {"columns": "player=a"},
    ],
)
def test_misuse_is_refused(keywords):
    with pytest.raises(tide.QuestionError):
        tide.tune(MVP, at=NEW_YEAR, **keywords)


def test_today_scores_as_coverage_does_when_the_log_is_moved():
    late = tide.preset("mvp").with_values({"clock.origin": "2027-06-02T05:00Z"})
    ask = {"sessions": EXAMPLES / "sessions.csv", "at": late.origin}
    tuned = tide.tune(late, **ask, window="44h", gap="28h", sockets=1, deck=3, origin_hour=5)
    covered = tide.coverage(late, **ask).to_dict()
    assert covered["log"]["weeks_moved"] > 0
    assert tuned.to_dict()["today"]["share"] == covered["audience"]["share"]


def test_the_default_ranges_hold_todays_knobs_and_keep_above_half():
    swept = tide.tune(MVP, at=NEW_YEAR, sockets=1, deck=3).sweep
    for values, today in ((swept.windows, 44 * HOUR), (swept.gaps, 28 * HOUR)):
        assert today in values
        assert today / 2 <= values[0] < values[-1] <= 1.5 * today
