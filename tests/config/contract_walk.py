"""Random small calendars, and their pacing found by looking at every tick."""

import random
from itertools import combinations, groupby

import tomli_w

import tide


def random_config(number):
    rng = random.Random(number)
    hours = rng.randint(2, 4)
    calendar = {
        "ticks_per_hour": rng.randint(1, 2),
        "hours_per_day": hours,
        "days_per_month": rng.randint(1, 4),
        "months_per_season": rng.randint(1, 2),
        "seasons": ["wet", "dry", "cold"][: rng.randint(1, 3)],
        "daylight": sorted(rng.randint(0, hours) for _ in range(2)),
        "contract_days": rng.randint(1, 8),
        "event": [],
    }
    for name in "abc"[: rng.randint(1, 3)]:
        every = rng.choice([rng.randint(1, 12), rng.randint(5, 50)])
        event = {"name": name, "every": every, "offset": rng.randrange(every)}
        event |= {"lasts": rng.choice([1, 1, rng.randint(1, every)]), "threat": rng.random() < 0.7}
        if rng.random() < 0.3:
            event["needs"] = rng.choice(["day", "night"])
        calendar["event"].append(event)
    if rng.random() < 0.2:
        calendar["landing"] = len(calendar["seasons"])
    least, window = rng.randint(0, 4), rng.randint(1, 11)
    return {
        "seed": number,
        "clock": {"kind": "ticks"},
        "calendar": calendar,
        "tide": {"pool": list("pqrstuv"), "sockets": 2, "dock_window": window, "gap": 12 - window},
        "change": [{"at": rng.randint(1, 40), "sockets": 3}][: rng.randint(0, 1)],
        "targets": {
            "threats": [least, least + rng.randint(0, 3)],
            "longest_lull": rng.randint(3, 25),
        },
    }


def load(config):
    return tide.loads(tomli_w.dumps(config))


def walk(config, dockings=()):
    """For each landing, its figures and the events that were seen in the wrong light."""
    calendar = config["calendar"]
    day = calendar["ticks_per_hour"] * calendar["hours_per_day"]
    year = range(1, calendar["months_per_season"] * len(calendar["seasons"]) + 1)
    for month in [calendar["landing"]] if "landing" in calendar else year:
        landed = (month - 1) * calendar["days_per_month"] * day
        starts, calm, pairs, hit, unlit = [], [], set(), set(), set()
        for t in range(landed, landed + calendar["contract_days"] * day):
            light = (
                "day"
                if t % day // calendar["ticks_per_hour"] in range(*calendar["daylight"])
                else "night"
            )
            active, threatened = [], False
            for event in calendar["event"]:
                turn, age = divmod(t - event["offset"], event["every"])
                if age < event["lasts"]:
                    active.append((event["name"], turn))
                    threatened |= event["threat"]
                    if event["threat"] and age == 0:
                        starts.append(t - landed)
                    if event.get("needs", light) != light:
                        unlit.add(event["name"])
            calm.append(not threatened)
            pairs.update(combinations(active, 2))
            hit.update(d for d in dockings if threatened and d.start <= t < d.end)
        figures = {
            "month": month,
            "threats": len(starts),
            "first_threat": starts[0] if starts else None,
            "longest_lull": max((len([*run]) for quiet, run in groupby(calm) if quiet), default=0),
            "overlaps": len(pairs),
            "dockings_hit": len(hit),
        }
        yield figures, unlit


def faults(config):
    """Each as the key that its warning points at."""
    (least, most), lull = config["targets"]["threats"], config["targets"]["longest_lull"]
    found = set()
    for figures, unlit in walk(config):
        if not least <= figures["threats"] <= most:
            found.add("targets.threats")
        if figures["longest_lull"] > lull:
            found.add("targets.longest_lull")
        found.update(f"calendar.event[{'abc'.index(name) + 1}].needs" for name in unlit)
    return found
