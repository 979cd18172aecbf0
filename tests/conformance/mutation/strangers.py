"""Configs that nobody has written yet, to tell whether a mutant can change an answer."""

import random
from itertools import islice
from string import ascii_lowercase

import tomli_w

import tide
from tests.conformance.mutation.bench import questions_in
from tide.config.export import export, spelt
from tide.conformance.instants import within_reach
from tide.conformance.layers import layers_of
from tide.conformance.random_cases import random_cases


def strangers(worlds, seed=0):
    dice = random.Random(seed)
    for number in range(worlds):
        world = _accepted(dice, _calendar if number % 8 == 0 else _tide)
        layers = layers_of(world)
        drawn = random_cases(world, dice.getrandbits(64), layers[-1:] * 5 + layers)
        cases = [
            {"layer": case.layer, **case.inputs} for _, case in zip(range(30), drawn, strict=False)
        ]
        for t in _telling_times(dice, world) if world.tuning else ():
            cases.append({"layer": "changes", "seed": dice.getrandbits(64), "t": t})
        yield from questions_in(export(world).to_dict() | {"cases": spelt(cases)}, world.text)
    for _ in range(worlds // 4):
        world = _accepted(dice, _with_saves)
        drawn = islice(random_cases(world, dice.getrandbits(64), ["saves"]), 40)
        cases = [{"layer": case.layer, **case.inputs} for case in drawn]
        yield from questions_in(export(world).to_dict() | {"cases": spelt(cases)}, world.text)


def _with_saves(dice):
    config = _tide(dice)
    for change in config["change"]:
        change["starts"] = dice.choice(["at-once", "next-round"])
    return config | {"saves": {"own_origin": dice.random() < 0.8}}


def _accepted(dice, draw):
    while True:
        try:
            return tide.loads(tomli_w.dumps(draw(dice)))
        except tide.ConfigError:
            continue


def _telling_times(dice, world):
    for _ in range(40):
        period = dice.choice(world.periods)
        epoch = world.epochs[period.epoch - (period.epoch > 0 and dice.random() < 0.3)]
        index = epoch.index_at(period.start) + dice.randint(-epoch.sockets, 2 * epoch.sockets)
        tuning, due = epoch.period_of(index).tuning, epoch.due(index)
        t = dice.choice([0, 0, -1, 1]) + dice.choice(
            [
                *(period.start, due, epoch.end_of(index), due + dice.randrange(tuning.cycle)),
                epoch.end_of(index) + tuning.eviction_grace,
                epoch.start_of(index) - tuning.preload_lead,
                due + round(tuning.arrival_window_frac * tuning.dock_window),
                due + round((1 - tuning.drift_out_window_frac) * tuning.dock_window),
            ]
        )
        if within_reach(world.epochs, t, 1000):
            yield t


def _tide(dice):
    scale = dice.choice([1, 1, 1, 1, 10, 25, 3600, 2**33 + 1, 2**54 + 1])
    at = origin = dice.choice([0, 0, 17, 1798761601, -(2**54) - 3, 2**61 + 5])
    tables, sockets, slot, overlap, lands = [], 0, 0, 0, 0
    for number in range(dice.choice([1, 2, 3, 5, 9])):
        if not number or dice.random() < 0.3:
            sockets, slot = dice.choice([1, 2, 3, 4, 5, 6, 7]), dice.randint(2, 5) * scale
        elif dice.random() < 0.15:
            slot = dice.randint(2, 5) * scale + dice.randint(0, 1)
        window = dice.randint(1, sockets * slot // scale - 1) * scale + dice.choice([0, 0, 0, -1])
        least = 2 * max(window // slot, overlap) + 1
        overlap, lands = window // slot, least + dice.choice([0, 0, 1, 1, 2, 5])
        arrival = dice.choice([0, 100, 15, 50, dice.randint(0, 100), dice.randint(0, 100)])
        drift_out = dice.choice([0, 100 - arrival, dice.randint(0, 100 - arrival)])
        table = {
            "sockets": sockets,
            "dock_window": window,
            "gap": sockets * slot - window,
            "pool": dice.sample(ascii_lowercase[: lands + 2], lands),
            "arrival_window_frac": arrival / 100,
            "drift_out_window_frac": drift_out / 100,
            "preload_lead": dice.choice([0, 1, 2, 3, 7, 50]) * scale,
            "eviction_grace": dice.choice([0, 1, 2, 3, 7, 50]) * scale,
        }
        tables.append(table | {"at": at} if number else table)
        length = lands * slot
        far = dice.randint(1, 2 ** dice.choice([6, 6, 30, 57])) if overlap <= 4 else 1
        at += dice.choice(
            [1, 2, dice.randint(1, length), length, length - 1, 3 * length, far * length]
        )
    return {"clock": {"origin": origin}, "tide": tables[0], "change": tables[1:]}


def _calendar(dice):
    def count():
        return dice.choice(
            [1, 2, 3, dice.randint(1, 40), dice.randint(1, 2 ** dice.randint(1, 55))]
        )

    units = ("ticks_per_hour", "hours_per_day", "days_per_month", "months_per_season")
    calendar = {unit: count() for unit in (*units, "contract_days")}
    calendar["seasons"] = list(ascii_lowercase[: dice.randint(1, 6)])
    calendar["daylight"] = sorted(dice.randint(0, calendar["hours_per_day"]) for _ in range(2))
    if dice.random() < 0.3:
        calendar["landing"] = dice.randint(1, calendar["months_per_season"])
    calendar["event"] = [
        {"name": name, "every": every, "offset": count() - 1, "lasts": dice.randint(1, every)}
        for name, every in (("y", count()), ("x", count()))
    ]
    return {"clock": {"kind": "ticks"}, "calendar": calendar}
