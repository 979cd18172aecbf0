"""docs/engine/porting.md, line for line and in its own letters. It shares no code with tide."""

from collections import namedtuple
from itertools import combinations

Tuning = namedtuple("Tuning", "pool N W G A F lead grace")
Period = namedtuple("Period", "round index M tuning")
Epoch = namedtuple("Epoch", "number origin end N slot periods")
Stay = namedtuple("Stay", "start end tuning")
Calendar = namedtuple(
    "Calendar",
    "ticks_per_hour hours_per_day days_per_month months_per_season seasons dawn dusk "
    "contract_days landing events",
)
Event = namedtuple("Event", "name every offset lasts")
World = namedtuple("World", "origin tuning changes calendar shipped")

MASK = 2**64 - 1
NEVER = 2**80


def H(seed, parts):
    h = seed ^ 0x9E3779B97F4A7C15
    for part in parts:
        h = h ^ ((part + 0x9E3779B97F4A7C15 + (h << 6) + (h >> 2)) & MASK)
        h = (h * 0xBF58476D1CE4E5B9) & MASK
        h = h ^ (h >> 31)
    return h


def shuffle(seed, items, salt):
    cards = list(items)
    for i in range(len(cards) - 1, 0, -1):
        j = H(seed, (*salt, i)) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)


def slots(seed, N):
    return shuffle(seed, range(N), (1,))


def period_of_round(periods, r):
    found = periods[0]
    for period in periods:
        if period.round <= r:
            found = period
    return found


def bare(seed, periods, r):
    return shuffle(seed, period_of_round(periods, r).tuning.pool, (2, r))


def seam(seed, r, s, before, M):
    deck, D = list(s), len(s)
    if D > 1 and deck[0] == before[-1]:
        k = 1 + H(seed, (r, 3)) % (D - 1)
        deck[0], deck[k] = deck[k], deck[0]
    tail = before[len(before) - M :]
    for j in range(M):
        if deck[j] in tail:
            candidates = [k for k in range(M, D) if deck[k] not in tail]
            k = candidates[H(seed, (r, 4, j)) % len(candidates)]
            deck[j], deck[k] = deck[k], deck[j]
    return tuple(deck)


def deal_forward(seed, periods, dealt, rounds):
    for r in rounds:
        dealt = seam(seed, r, bare(seed, periods, r), dealt, period_of_round(periods, r - 1).M)
    return dealt


def rounds_back(periods, r, k):
    rounds = []
    while len(rounds) <= k and r >= periods[0].round:
        period = period_of_round(periods, r)
        if len(period.tuning.pool) <= 2:
            r = period.round
        rounds.append(r)
        r = r - 1
    return tuple(reversed(rounds))


def suspects_after(seed, periods, r, suspects):
    s = bare(seed, periods, r)
    old_M, M, D = period_of_round(periods, r - 1).M, period_of_round(periods, r).M, len(s)
    movable = set(s[: max(old_M, 1)])
    if not movable & suspects:
        return None
    if D > 1 and s[0] in suspects:
        movable.add(s[1 + H(seed, (r, 3)) % (D - 1)])
    return (movable & suspects) | set(s[D - max(M, 1) :])


def by_suspects(seed, periods, rounds):
    suspects = set(bare(seed, periods, rounds[0]))
    for place, r in enumerate(rounds):
        suspects = suspects_after(seed, periods, r, suspects)
        if suspects is None:
            return deal_forward(seed, periods, bare(seed, periods, r), rounds[place + 1 :])
    return None


def tail_of(cards, M):
    return (*sorted(cards[len(cards) - max(M, 1) : -1]), cards[-1])


def by_tails(seed, periods, rounds):
    M = period_of_round(periods, rounds[0]).M
    suspects = suspects_after(seed, periods, rounds[0], set(bare(seed, periods, rounds[0])))
    tails = set()
    for choice in combinations(sorted(suspects), M):
        for last in choice:
            tails.add((*[card for card in choice if card != last], last))
    for place in range(1, len(rounds)):
        r = rounds[place]
        s, old_M = bare(seed, periods, r), period_of_round(periods, r - 1).M
        decks = sorted({seam(seed, r, s, tail, old_M) for tail in tails})
        if len(decks) == 1:
            return deal_forward(seed, periods, decks[0], rounds[place + 1 :])
        M = period_of_round(periods, r).M
        tails = {tail_of(cards, M) for cards in decks}
    return None


def deck(seed, periods, r):
    k = 4
    while True:
        rounds = rounds_back(periods, r, k)
        if rounds[0] == periods[0].round:
            return deal_forward(seed, periods, bare(seed, periods, rounds[0]), rounds[1:])
        first = period_of_round(periods, rounds[0])
        if first.M <= 4 and len(first.tuning.pool) < first.M * first.M:
            proved = by_tails(seed, periods, rounds)
        else:
            proved = by_suspects(seed, periods, rounds)
        if proved:
            return proved
        k = k * 2


def new_period(r, index, tuning):
    return Period(r, index, tuning.W * tuning.N // (tuning.W + tuning.G), tuning)


def new_epoch(number, origin, tuning):
    N, D = tuning.N, len(tuning.pool)
    anchor = (-N) // D
    slot = (tuning.W + tuning.G) // N
    return Epoch(number, origin, NEVER, N, slot, (new_period(anchor, anchor * D, tuning),))


def plan(origin, asked, changes, told_to_wait=()):
    epochs = [new_epoch(0, origin, asked)]
    waits = False
    for place, (at, knobs) in enumerate(changes):
        asked = asked._replace(**dict(knobs))
        epoch = epochs[-1]
        period = epoch.periods[-1]
        force, D = period.tuning, len(period.tuning.pool)
        length = D * epoch.slot
        rounds = (at - epoch.origin - period.index * epoch.slot + length - 1) // length
        index = period.index + rounds * D
        start = epoch.origin + index * epoch.slot
        if asked.N != force.N:
            start = at
        waits = waits or place in told_to_wait
        if waits:
            start = index * epoch.slot + epoch.origin
        if place + 1 < len(changes) and changes[place + 1][0] <= start:
            continue
        waits = False
        if asked.N != force.N or asked.W + asked.G != force.W + force.G:
            epochs[-1] = epoch._replace(end=start)
            epochs.append(new_epoch(epoch.number + 1, start, asked))
        else:
            retuned = new_period(period.round + rounds, index, asked)
            epochs[-1] = epoch._replace(periods=(*epoch.periods, retuned))
    return tuple(epochs)


def save(first, shipped, created, installed):
    own, told_to_wait = [], []
    for place in range(len(installed)):
        at, knobs, starts = shipped[place]
        arrival = max(at, installed[place])
        if arrival <= created:
            first = first._replace(**dict(knobs))
        else:
            if starts == "next-round":
                told_to_wait.append(len(own))
            own.append((arrival, knobs))
    return plan(created, first, tuple(own), tuple(told_to_wait))


def epoch_at(epochs, t):
    found = epochs[0]
    for epoch in epochs:
        if epoch.origin <= t:
            found = epoch
    return found


def period_of(epoch, index):
    found = epoch.periods[0]
    for period in epoch.periods:
        if period.index <= index:
            found = period
    return found


def stay(epoch, index):
    due, tuning = epoch.origin + index * epoch.slot, period_of(epoch, index).tuning
    return Stay(max(due, epoch.origin), min(due + tuning.W, epoch.end), tuning)


def stays_near(seed, epoch, socket, t):
    """The dockings that really happen at a socket, of the latest that is due and the next."""
    if socket >= epoch.N:
        return ()
    slot = slots(seed, epoch.N)[socket]
    near = min(max(t, epoch.origin), epoch.end - 1)
    cycle = (near - epoch.origin - slot * epoch.slot) // (epoch.N * epoch.slot)
    both = [stay(epoch, cycle * epoch.N + slot), stay(epoch, (cycle + 1) * epoch.N + slot)]
    return tuple([one for one in both if one.start < one.end])


def last_stay(seed, epochs, now, socket, t):
    for epoch in reversed(epochs[: now.number + 1]):
        for one in stays_near(seed, epoch, socket, t):
            if one.start <= t:
                return one
    return None


def next_stay(seed, epochs, now, socket, t):
    for epoch in epochs[now.number :]:
        for one in stays_near(seed, epoch, socket, t):
            if one.start > t:
                return one
    return None


def empty(seed, epochs, epoch, socket, t):
    last = last_stay(seed, epochs, epoch, socket, t)
    coming = next_stay(seed, epochs, epoch, socket, t)
    if last and t < last.end + last.tuning.grace:
        return {"phase": "casting-off", "violet": 1.0}
    if coming and t >= coming.start - coming.tuning.lead:
        return {"phase": "approaching"}
    return {"phase": "absent"}


def clamp(x):
    return min(max(x, 0.0), 1.0)


def tint(into, tuning):
    progress, A, F = float(into) / float(tuning.W), tuning.A, tuning.F
    phase, amber, violet = "steady", 0.0, 0.0
    if progress < A:
        phase, amber = "arriving", clamp(progress / A / 0.6)
    elif F > 0 and progress >= 1 - F:
        phase, violet = "departing", clamp(((progress - (1 - F)) / F - 0.6) / 0.4)
    return {"phase": phase, "progress": progress, "amber": amber, "violet": violet}


def state(seed, epochs, epoch, socket, t):
    slot, C = slots(seed, epoch.N)[socket], epoch.N * epoch.slot
    offset = slot * epoch.slot
    cycle = (t - epoch.origin - offset) // C
    into = (t - epoch.origin - offset) % C
    index = cycle * epoch.N + slot
    period = period_of(epoch, index)
    docked = into < period.tuning.W
    keys = {"socket": socket, "docked": docked, "cycle": cycle}
    if not docked:
        return keys | empty(seed, epochs, epoch, socket, t)
    D = len(period.tuning.pool)
    r = period.round + (index - period.index) // D
    land = deck(seed, epoch.periods, r)[(index - period.index) % D]
    return keys | {"land": land} | tint(into, period.tuning)


def sockets(seed, epochs, t):
    epoch = epoch_at(epochs, t)
    return [state(seed, epochs, epoch, socket, t) for socket in range(epoch.N)]


def boundary(epochs, t):
    epoch = epoch_at(epochs, t)
    latest = (t - epoch.origin) // epoch.slot
    times = [epoch.origin + (latest + 1) * epoch.slot]
    for back in range(epoch.N):
        times.append(stay(epoch, latest - back).end)
    times.append(epoch.end)
    return min([time for time in times if time > t])


def date(c, absolute):
    months_per_year = c.months_per_season * len(c.seasons)
    hours, tick = absolute // c.ticks_per_hour, absolute % c.ticks_per_hour
    days, hour = hours // c.hours_per_day, hours % c.hours_per_day
    months, day = days // c.days_per_month, days % c.days_per_month + 1
    year, month = months // months_per_year + 1, months % months_per_year + 1
    place, part = (month - 1) % c.months_per_season, "mid"
    if c.months_per_season > 1 and place == 0:
        part = "early"
    if c.months_per_season > 1 and place == c.months_per_season - 1:
        part = "late"
    season = c.seasons[(month - 1) // c.months_per_season]
    phase = "day" if c.dawn <= hour and hour < c.dusk else "night"
    keys = {"year": year, "season": season, "part": part, "month": month, "day": day}
    return keys | {"hour": hour, "tick": tick, "phase": phase}


def event_at(event, absolute):
    since = (absolute - event.offset) % event.every
    next_start = absolute - since + event.every
    return {"name": event.name, "active": since < event.lasts, "next_start": next_start}


def calendar(seed, c, now, until_day):
    ticks_per_day = c.ticks_per_hour * c.hours_per_day
    ticks_per_month = ticks_per_day * c.days_per_month
    landing = c.landing or H(seed, (6,)) % (c.months_per_season * len(c.seasons)) + 1
    run_epoch_tick = (landing - 1) * ticks_per_month
    absolute = run_epoch_tick + now
    run = {"day": now // ticks_per_day + 1, "month": now // ticks_per_month + 1}
    run["months"] = (c.contract_days + c.days_per_month - 1) // c.days_per_month
    return {
        "run_epoch_tick": run_epoch_tick,
        "absolute_tick": absolute,
        "run": run,
        "date": date(c, absolute),
        "ticks_until": (until_day - 1) * ticks_per_day - now,
        "events": [event_at(event, absolute) for event in c.events],
    }


def answer_hash(world, seed, parts):
    return H(seed, parts)


def answer_offsets(world, seed):
    (epoch,) = plan(world.origin, world.tuning, ())
    return [slot * epoch.slot for slot in slots(seed, epoch.N)]


def answer_shuffles(world, seed, r):
    return list(bare(seed, plan(world.origin, world.tuning, ())[0].periods, r))


def answer_decks(world, seed, r):
    return list(deck(seed, plan(world.origin, world.tuning, ())[0].periods, r))


def answer_sockets(world, seed, t):
    return sockets(seed, plan(world.origin, world.tuning, ()), t)


def answer_boundaries(world, seed, t):
    return boundary(plan(world.origin, world.tuning, ()), t)


def answer_variation(world, seed, socket, cycle):
    return H(seed, (socket, cycle, 5))


def answer_changes(world, seed, t):
    return moment(seed, plan(world.origin, world.tuning, world.changes), t)


def answer_saves(world, seed, created, installed, t):
    return moment(seed, save(world.tuning, world.shipped, created, installed), t)


def moment(seed, epochs, t):
    keys = {"epoch": epoch_at(epochs, t).number, "next_boundary": boundary(epochs, t)}
    return keys | {"sockets": sockets(seed, epochs, t)}


def answer_calendar(world, seed, tick, until_day):
    return calendar(seed, world.calendar, tick, until_day)
