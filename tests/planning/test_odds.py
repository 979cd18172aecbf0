"""`tide.odds`: fair odds against a listing of outcomes, and measured ones against plain loops."""

import io
import math
from bisect import bisect_left
from collections import Counter
from datetime import UTC, datetime
from fractions import Fraction
from itertools import pairwise, permutations, product

import numpy as np
import pytest

import tide
from tests import reference
from tests.worlds import DAY, HOUR, MVP, NEW_YEAR, TIER1, config, lands, random_case, world
from tide.common.stopping import Interrupted
from tide.planning.sampling.dealing import SampleDealer
from tide.planning.sampling.dealt import Dealt
from tide.planning.waits.odds import exact
from tide.planning.waits.odds import sample as sampling
from tide.planning.waits.odds.counting import EveryDocking, ToCount, count_places
from tide.planning.waits.odds.estimates import (
    chance_from,
    count_lengths,
    fairness_from,
    lengths_from,
)
from tide.schedule.epochs import fresh_epoch

A, B = PAIR = ("land0", "land1")
SEEDS = range(1, 11)


def knobs(size, sockets, window, cycle=12):
    return {"pool": lands(size), "sockets": sockets, "dock_window": window, "gap": cycle - window}


def world_of(knobs, **more):
    return world(len(knobs["pool"]), **knobs, **more)


def nearest_rank(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


def follows(before, deck, seam):
    return not set(before[-seam:]) & set(deck[:seam])


@pytest.mark.parametrize(
    ("size", "sockets", "window"),
    [(3, 1, 7), (3, 2, 7), (4, 2, 6), (4, 2, 11), (5, 4, 7), (6, 4, 8)],
)
def test_fair_odds_equal_a_listing_of_every_outcome(size, sockets, window):
    tuning = world_of(knobs(size, sockets, window)).tuning
    slot, seam = 12 // sockets, max(window * sockets // 12, 1)
    # Any first round is like any other, but for the lands' names.
    first = tuple(range(size))
    seconds = [deck for deck in permutations(first) if follows(first, deck, seam)]
    waits, shared, met = Counter(), 0, 0
    for second in seconds:
        waits.update(size - land + second.index(land) for land in first)
        cards = first + second
        for middle in range(size // 2, size // 2 + size):
            near = [n for n in range(2 * size) if 0 < abs(n - middle) * slot < window]
            shared += sum(window - abs(n - middle) * slot for n in near)
            met += len({cards[n] for n in near})
    outcomes = len(seconds) * size
    assert exact.fair_waits(tuning) == tuple(Fraction(waits[n], outcomes) for n in range(2 * size))
    assert exact.fair_visit_share(tuning) == Fraction(met, outcomes * (size - 1))
    assert exact.fair_time_share(tuning) == Fraction(shared, outcomes * (size - 1) * size * slot)


def test_fair_odds_are_the_published_ones():
    def fair(a_world, wait, **more):
        return tide.odds(a_world, wait=wait, seeds=10, **more).to_dict()["wait"]["fair_exact"]

    assert fair(MVP, "10d") == "1/4"
    assert fair(TIER1, "9d") == fair(TIER1, "7d 4h", away=True) == "1/12"
    assert fair(TIER1, "11d 5h") == "1/72"
    assert fair(world(14, sockets=4), "10d") == "59/112"
    assert (fair(TIER1, "11d 6h"), fair(TIER1, "53h")) == ("0/1", "1/1")
    pair = tide.odds(TIER1, together=TIER1.lands[:2], seeds=10).together
    assert pair.time_share.fair == Fraction(17, 252)


@pytest.mark.parametrize(
    ("size", "sockets", "bounded"), [(3, 2, True), (5, 4, True), (4, 2, False)]
)
def test_a_pair_has_a_worst_case_only_in_the_smallest_pools(size, sockets, bounded):
    """Follow every way that lands 0 and 1 can stay apart, for ten rounds."""
    slot, seam = 12 // sockets, sockets // 2
    decks = permutations(range(size))
    places = {(deck.index(0), deck.index(1)) for deck in decks}
    moves = {
        now: [
            then
            for then in places
            if all(p < size - seam or q >= seam for p, q in zip(now, then, strict=True))
            and sum(p < size - seam and q >= seam for p, q in zip(now, then, strict=True))
            <= size - 2 * seam
        ]
        for now in places
    }
    longest, ways = 0, {(at, min(at) * slot + 7) for at in places if abs(at[0] - at[1]) <= seam}
    for number in range(1, 11):
        ways, earlier = set(), ways
        for (now, parted), then in product(earlier, places):
            if then in moves[now]:
                turns = [max(now) - size, *sorted(then)]
                for one, other in pairwise((turn + number * size) * slot for turn in turns):
                    if other < one + 7:
                        longest, parted = max(longest, other - parted), one + 7
                ways.add((then, parted))
    worst = exact.longest_apart(world_of(knobs(size, sockets, 7)).tuning)
    assert worst == (longest if bounded else None)
    assert bounded or longest > 8 * size * slot


def sampled_dockings(knobs, seed, found):
    """The rounds that were measured, with time counted from the first of them."""
    tuning = found.period.tuning
    rounds = sampling.Sampling(tuning, found.rounds).measured_rounds
    zero = rounds.start * tuning.round_length
    played = reference.play(seed, 0, knobs, [], rounds.stop * tuning.round_length - 1).dockings
    return [(d["land"], d["start"] - zero, d["end"] - zero) for d in played if d["round"] in rounds]


def meetings_in(dockings):
    ours, theirs = ([d for d in dockings if d[0] == land] for land in PAIR)
    overlaps = ((max(a[1], b[1]), min(a[2], b[2]), a) for a in ours for b in theirs)
    return sorted(overlap for overlap in overlaps if overlap[0] < overlap[1])


def survivors(lengths, limit):
    """Of (length, is still running) pairs, the share that pass a limit: the product-limit rule."""
    share = 1.0
    for end in sorted({length for length, is_running in lengths if length <= limit}):
        share *= 1 - lengths.count((end, False)) / sum(length >= end for length, _ in lengths)
    return share


@pytest.mark.parametrize(
    ("shape", "seeds"),
    [((8, 4, 7), 10), ((5, 4, 6), 14), ((3, 2, 11), 10), ((2, 1, 5), 10), ((9, 4, 1), 10)],
)
def test_measured_odds_equal_a_plain_simulation(shape, seeds, monkeypatch):
    monkeypatch.setattr(sampling, "_FEWEST_ROUNDS", 12)
    tuned, (size, sockets, window) = knobs(*shape), shape
    length, wanted = size * 12 // sockets, lands(size)[: max(size - seeds % 10, 2)]
    asked = {"wait": length, "together": PAIR, "collect": wanted, "fairness": True, "seeds": seeds}
    found = tide.odds(world_of(tuned), **asked)
    waits, times, apart, places, both, visits = [], [], [], Counter(), 0, []
    end = found.rounds * length
    for seed in range(1, seeds + 1):
        dockings = sampled_dockings(tuned, seed, found)
        starts = {land: [d[1] for d in dockings if d[0] == land] for land in lands(size)}
        waits += [(land, b - a) for land in starts for a, b in pairwise(starts[land])]
        places.update((d[0], n % size) for n, d in enumerate(dockings[: 2 if size == 2 else None]))
        for t in range(length + window, end - length + window):
            returns = (starts[land][bisect_left(starts[land], t - window + 1)] for land in wanted)
            times.append(max(max(returns) - t, 0))
        meetings = meetings_in(dockings)
        both += sum(stop - start for start, stop, _ in meetings if stop - window < end - length)
        own = [d for d in dockings if d[0] == A][1:-1]
        visits += [any(visit == meeting[2] for meeting in meetings) for visit in own]
        apart += [(b[0] - a[1], False) for a, b in pairwise(meetings)]
        apart += [(end - length // size - stop, True) for _, stop, _ in meetings[-1:]]

    assert found.wait.chance.measured == pytest.approx(np.mean([w > length for _, w in waits]))
    own = tide.odds(world_of(tuned), wait=length - window, land=B, away=True, seeds=seeds).wait
    share = np.mean([wait > length for land, wait in waits if land == B])
    assert own.chance.measured == pytest.approx(share)
    assert own.lengths.longest == max(wait for land, wait in waits if land == B) - window
    collect = found.to_dict()["collect"]
    assert [collect[key] for key in ("median", "p95", "longest")] == [
        nearest_rank(times, share) for share in (0.5, 0.95, 1)
    ]
    assert max(times) <= collect["worst_case"]
    pair = found.together
    assert pair.time_share.measured == pytest.approx(both / (seeds * (end - length)))
    assert pair.visit_share.measured == pytest.approx(np.mean(visits))
    assert pair.apart.curve.share_up_to(length) == pytest.approx(1 - survivors(apart, length))
    for land, ratios in found.fairness.places:
        expected = [places[land, place] * size**2 / places.total() for place in range(size)]
        assert ratios == pytest.approx(expected, abs=1e-4)


def test_the_worst_case_of_a_full_set_is_reached():
    collect = tide.odds(TIER1, collect="all", seeds=20).collect
    assert collect.lengths.longest == collect.worst_case == (11 * 24 + 6 - 44) * HOUR


def test_intervals_cover_the_long_run_about_19_times_in_20():
    """In this tight deck, waits in one world are far from independent."""
    tuning = world_of(knobs(5, 4, 7)).tuning
    dealt = SampleDealer(range(1, 4001)).deal(fresh_epoch(tuning), range(4, 20))
    asked = ToCount(wait=15, pair=(0, 1), collect=(0, 1, 2))

    def figures(columns):
        part = Dealt(tuning, dealt.seeds[columns], dealt.cards[:, columns])
        counts = dict(EveryDocking(part).count(asked))
        shares = (chance_from(counts[name]) for name in ("long waits", "time together"))
        median = lengths_from(counts["collections"], unit=1000, width=1000).median
        return [*((share.measured, share.low, share.high) for share in shares), median]

    long_run = figures(slice(None))
    samples = [figures(slice(first, first + 20)) for first in range(0, 4000, 20)]
    for (truth, _, _), found in zip(long_run, zip(*samples, strict=True), strict=True):
        assert 0.91 <= np.mean([low <= truth <= high for _, low, high in found]) <= 0.985


def test_what_was_still_running_is_not_dropped():
    running = np.array([False, True, False, True])
    found = lengths_from(count_lengths(np.array([1, 2, 3, 4]), np.arange(4), running), unit=10)
    assert (found.curve.ends, found.curve.so_far) == ((10, 30), (1 / 4, 1 - 3 / 4 * 1 / 2))
    assert (found.median.value, found.p95.value, found.longest, found.is_cut_off) == (
        30,
        None,
        40,
        True,
    )


def test_a_percentile_is_not_taken_from_the_last_few_in_view():
    lengths = np.array([1] * 19 + [2])
    found = lengths_from(count_lengths(lengths, np.arange(20), lengths == 1), unit=1)
    assert (found.median.value, found.longest, found.unfinished) == (None, 2, 0.95)


@pytest.mark.parametrize(("stray", "fair"), [(10, True), (13, False)])
def test_a_large_pool_can_be_unfair_though_no_land_stands_out(stray, fair):
    """By chance, a count of 100 strays by about 10."""
    places = 100 + stray * (-1) ** np.add.outer(range(40), range(40))
    counts = {"places": places, "long waits by land": np.zeros((40, 6))}
    found = fairness_from(counts, world(40).tuning, DAY)
    assert (found.fair, found.uneven) == (fair, ())


def test_a_players_next_meeting_is_one_that_they_can_catch():
    text = (
        config(8, sockets=4)
        + '[[player]]\nname = "p"\ntimezone = "UTC"\nplays = ["Thu 01:00-02:00"]'
    )
    found = tide.odds(tide.loads(text), seed=1, at=0, together=PAIR, player="p", seeds=10)
    played = reference.play(1, 0, knobs(8, 4, 44 * HOUR, 72 * HOUR), [], 200 * DAY).dockings
    meetings = [m[:2] for m in meetings_in([(d["land"], d["start"], d["end"]) for d in played])]
    thursdays = range(HOUR, 200 * DAY, 7 * DAY)
    caught = [(a, b) for a, b in meetings if any(a <= t < b for t in thursdays)]
    assert found.together.next.meeting == caught[0] != meetings[0]


def test_the_shuffle_is_unfair_to_eight_lands_and_fair_to_three():
    assert tide.odds(MVP, fairness=True, seeds=2000).fairness.fair
    found = tide.odds(TIER1, fairness=True, seeds=2000).to_dict()["fairness"]
    assert not found["fair"]
    assert found["places"]["copper-fen"][0] == pytest.approx(1.19, abs=0.03)
    assert {"land": "copper-fen", "place": 0}.items() <= found["gains"][0].items()


def test_a_truly_fair_shuffle_is_seldom_accused():
    tuning, rng = world_of(knobs(5, 4, 7)).tuning, np.random.default_rng(1)
    decks = [np.array(deck) for deck in permutations(range(5))]
    after = np.array([[n for n, d in enumerate(decks) if follows(deck, d, 2)] for deck in decks])
    chain = [rng.integers(120, size=3000)]
    while len(chain) < 40:
        chain.append(after[chain[-1], rng.integers(after.shape[1], size=3000)])
    cards = np.array(decks)[np.array(chain)].transpose(0, 2, 1).reshape(200, 3000)
    samples = (Dealt(tuning, np.arange(10), part) for part in np.split(cards, 300, axis=1))
    verdicts = [fairness_from(dict(count_places(each, 15)), tuning, 15).fair for each in samples]
    assert verdicts.count(False) <= 6


def test_the_overview_takes_the_pair_that_meets_least_in_other_seeds():
    tuned = knobs(6, 4, 7)
    found = tide.odds(world_of(tuned), seeds=10)
    shared = Counter()
    for seed in range(11, 21):
        dockings = sampled_dockings(tuned, seed, found)
        for n, (land, _, end) in enumerate(dockings[:-6]):
            for other, start, _ in dockings[n + 1 : n + 6]:
                shared[frozenset([land, other])] += max(end - start, 0)
    assert shared[frozenset(found.together.lands)] == min(filter(None, shared.values()))


@pytest.mark.parametrize("number", range(25))
def test_the_next_meeting_is_the_schedules_own_through_any_change(number):
    case = random_case(number, most_changes=3)
    now = case.origin + 37 * number
    pool = next(p for p in case.world.periods if p.end > now).tuning.pool
    if len(pool) > 1:
        found = tide.odds(case.world, seed=case.seed, at=now, together=pool[:2], seeds=10).together
        names = dict(zip(pool, PAIR, strict=False))
        until = found.next.meeting.end if found.next.meeting else now + 6000
        dockings = [(names.get(d["land"]), d["start"], d["end"]) for d in case.play(until).dockings]
        coming = [meeting[:2] for meeting in meetings_in(dockings) if meeting[1] > now]
        assert found.next == (min(coming, default=None), None)


@pytest.mark.parametrize(("landing", "only"), [(None, None), (1, A)])
def test_runs_within_the_contract_equal_their_forecasts(landing, only):
    values = {"calendar.contract_days": 13, "pool": lands(5)}
    colony = tide.preset("colony").with_values(values)
    wait = 11 * 1200
    found = tide.odds(
        colony, wait=wait, land=only, together=PAIR, collect="all", seeds=60, landing=landing
    )
    runs = []
    for seed in range(1, 61):
        run = tide.forecast(colony, seed=seed, landing=landing)
        seen = [(d.land, d.start, d.end) for d in run]
        later = list(run.schedule.dockings(run.start, run.stop + 3 * wait))
        long_waits = (
            start + wait < run.stop
            and not any(d.land == land and start < d.start <= start + wait for d in later)
            for land, start, _ in seen
            if only in (None, land)
        )
        runs.append((any(long_waits), bool(meetings_in(seen)), len({d[0] for d in seen}) == 5))
    parts = (found.wait, found.together, found.collect)
    assert [part.within_contract.measured for part in parts] == list(np.mean(runs, axis=0))


def log_of(players):
    def iso(t):
        return datetime.fromtimestamp(t, UTC).isoformat()

    rows = (f"p{n},{iso(a)},{iso(b)}" for n, play in enumerate(players) for a, b in play)
    return io.BytesIO("\n".join(["player,start,end", *rows]).encode())


def test_with_a_log_a_land_counts_only_when_a_regular_catches_it():
    def every(days, hours, count):
        return [(t, t + hours * HOUR) for t in range(NEW_YEAR, 2**40, days * DAY + HOUR)[:count]]

    regulars = [every(2, 3, 30), every(5, 1, 20)[2:]]
    tuned, wait, visit = knobs(5, 4, 44 * HOUR, 72 * HOUR), 6 * DAY, 30 * 60
    log = log_of([*regulars, every(1, 9, 5)])
    found = tide.odds(
        world_of(tuned), sessions=log, wait=wait, together=PAIR, collect="all", seeds=10
    )
    length = 5 * 18 * HOUR
    zero = (-(-NEW_YEAR // length) - 3) * length
    waits, times, both, visits = [], [], 0, []
    for seed in SEEDS:
        play = regulars[seed > 5]
        first, last = play[0][0], play[-1][1]

        def caught_at(start, end, play=play):
            return next(
                (max(a, start) for a, b in play if min(b, end) - max(a, start) >= visit), None
            )

        dockings = [(d[0], d[1] + zero, d[2] + zero) for d in sampled_dockings(tuned, seed, found)]
        caught = [d for d in dockings if caught_at(*d[1:])]
        for land, start, _ in (d for d in caught if d[1] + wait <= last - visit):
            waits.append(not any(d[0] == land and start < d[1] <= start + wait for d in caught))
        meetings = [meeting for meeting in meetings_in(dockings) if caught_at(*meeting[:2])]
        visits += [any(d == meeting[2] for meeting in meetings) for d in caught if d[0] == A]
        for start, end, _ in meetings:
            both += sum(max(min(b, end) - max(a, start), 0) for a, b in play)
        for number in range(16 * seed, 16 * seed + 16):
            t = first + int(number * (5**0.5 - 1) / 2 % 1 * (last - first))
            catches = [(caught_at(max(start, t), end), land) for land, start, end in caught]
            met = {land: at for at, land in sorted((c for c in catches if c[0]), reverse=True)}
            done = max(met.values()) if len(met) == 5 else last
            times.append((math.ceil((done - t) / 60) * 60, len(met) < 5))
    assert (found.visitors, found.wait.chance.fair, found.wait.worst_case) == (2, None, None)
    assert found.wait.chance.measured == pytest.approx(np.mean(waits))
    assert found.wait.lengths.curve.share_up_to(wait) == pytest.approx(1 - np.mean(waits))
    assert found.together.time_share.measured == pytest.approx(both / (5 * (90 + 18) * HOUR))
    assert found.together.visit_share.measured == pytest.approx(np.mean(visits))
    for days in (4, 8, 16, 30):
        share = found.collect.lengths.curve.share_up_to(days * DAY)
        assert share == pytest.approx(1 - survivors(times, days * DAY))


def test_a_player_who_is_always_there_has_everyones_odds_and_one_who_never_is_has_none():
    def odds_of(hours):
        text = (
            config(8, sockets=4)
            + f'[[player]]\nname = "p"\ntimezone = "UTC"\nplays = ["{hours}"]\n'
        )
        return tide.odds(tide.loads(text), at=NEW_YEAR, player="p", seeds=40, min_visit="2h")

    always, anyone = odds_of("Mon-Sun 00:00-24:00"), tide.odds(world(8, sockets=4), seeds=100)
    assert always.wait.chance.measured == pytest.approx(1 / 12, abs=0.005)
    typical = anyone.collect.lengths.median.value
    assert always.collect.lengths.median.value == pytest.approx(typical, rel=0.06)
    never = odds_of("Sat 10:00-11:00")
    assert (never.wait.chance.measured, never.collect.lengths.median.value) == (None, None)


def test_the_tuning_is_the_one_in_force():
    grown = world(3, changes=[{"at": 20 * DAY, "pool": lands(5)}])
    before, after = (tide.odds(grown, at=at * DAY, wait="15d", seeds=10) for at in (26, 27))
    assert (before.wait.chance.fair, before.to_dict()["until"]) == (0, 27 * DAY)
    assert after.wait.chance.low > 0
    with pytest.raises(tide.QuestionError, match=r"not in the pool.*at=1970-01-28"):
        tide.odds(grown, at=0, collect="land4")


def test_ctrl_c_keeps_the_seeds_that_were_measured():
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        tide.odds(MVP, wait="10d", seeds=10**9, progress=stop)
    so_far = stopped.value.so_far
    assert so_far.interrupted
    assert so_far.wait == tide.odds(MVP, wait="10d", seeds=so_far.seeds).wait


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({"together": "ash-reef"}, "two different lands"),
        ({"together": "ash-reef,ASH-REEF"}, "two different lands"),
        ({"collect": []}, "names no land"),
        ({"collect": 3}, "a land's id or label"),
        ({"wait": "-1d"}, "0 or more"),
        ({"seeds": 9}, "10 or more"),
        ({"player": "p", "sessions": "log.csv"}, "cannot be used together"),
    ],
)
def test_misuse_says_what_to_do(asked, told):
    with pytest.raises(tide.QuestionError, match=told):
        tide.odds(TIER1, **asked)


def test_a_next_meeting_needs_a_time():
    pair = TIER1.lands[:2]
    with pytest.raises(tide.QuestionError, match="needs a time"):
        tide.odds(TIER1, seed=42, together=pair, seeds=10)
    seeded = TIER1.with_values(seed=42)
    assert tide.odds(seeded, together=pair, seeds=10).together.next is None
    assert tide.odds(seeded, together=pair, seeds=10, now=NEW_YEAR).together.next.meeting


def test_all_may_come_in_a_list():
    assert tide.odds(MVP, collect=["all"], seeds=10).collect.lands == MVP.lands
