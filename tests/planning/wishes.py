"""Random live worlds and wishes, and a brute force for them on the plain reference."""

import random
import tomllib
from datetime import datetime
from itertools import permutations
from typing import NamedTuple

import tide
from tests.worlds import Case, findings, lands

# Cycles are a few seconds long, so that every second can be tried as the change's time.
CYCLES = (6, 12)
# Where there is no brute force, time is stretched, so that only some seconds are worth trying.
SLOWER = 7


class Wish(NamedTuple):
    now: int
    add: list
    remove: list
    knobs: dict
    from_: int | None
    by: int | None
    pins: list  # (land, start, stop)

    @property
    def keywords(self):
        return {
            "at": self.now,
            "add": self.add,
            "remove": self.remove,
            "set": self.knobs,
            "from_": self.from_,
            "by": self.by,
            "docked": [(land, t) for land, t, stop in self.pins if stop == t + 1],
            "throughout": [(land, t, stop) for land, t, stop in self.pins if stop > t + 1],
        }

    @property
    def horizon(self):
        return max(self.now, self.by or 0, *(stop for _, _, stop in self.pins))


def is_valid(case):
    return all(finding.severity != "error" for finding in findings(case.text))


def small_case(rng, sizes=(1, 2, 3, 3, 4, 4, 5)):
    while True:
        size, at, changes = rng.choice(sizes), 0, []
        knobs = _rhythm(rng) | {"sockets": rng.choice([1, 2, 3, 3, 6]), "pool": lands(size)}
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
            at += rng.choice([rng.randint(1, 45), 12, 24])
            pool = rng.sample(lands(size + 1), rng.choice([size, size, size + 1]))
            change = rng.choice([_knobs(rng), {"pool": pool}, _knobs(rng) | {"pool": pool}])
            changes.append({"at": at, **change})
        knobs |= {"preload_lead": 0, "eviction_grace": 0}
        if is_valid(case := Case(rng.getrandbits(32), 0, knobs, changes)):
            return case


def random_wish(rng, case, reach=60):
    now, pool = rng.randint(0, 30), case.knobs["pool"]
    stays = [d for d in case.play(now + reach).dockings if d["start"] < now + reach]
    while True:
        add = rng.choice([[], [], [], ["new"], ["new", "newer"][: 1 + (len(pool) != 4)]])
        remove = (
            rng.sample(pool, 1) if rng.random() < (0.7 if len(pool) == 5 and add else 0.15) else []
        )
        knobs = _knobs(rng) if rng.random() < 0.4 else {}
        pins = []
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3])):
            stay = rng.choice([d for d in stays if d["end"] > now + reach // 4])
            start = rng.randrange(stay["start"], stay["end"] + (rng.random() < 0.1))
            pins.append((rng.choice(pool + add), start, start + rng.choice([1, 1, 1, 1, 2, 3])))
        from_ = now + rng.randint(0, 20) if rng.random() < 0.3 else None
        by = (from_ or now) + rng.randint(0, 30) if rng.random() < 0.5 or not pins else None
        if add or remove or knobs or pins:
            return Wish(now, add, remove, knobs, from_, by, pins)


def case_and_wish(number, **sizes):
    rng = random.Random(number)
    case = small_case(rng, **sizes)
    return case, random_wish(rng, case)


def planned(case, wish, **more):
    return tide.plan(case.world, **{"seed": case.seed} | wish.keywords | more)


def as_written(case, text):
    """The case with the changes that a config's text has, read without the product's help."""

    def seconds(value):
        minutes, _, rest = value.rpartition("m")
        return 60 * int(minutes or 0) + int(rest.strip(" s") or 0)

    changes = tomllib.loads(text).get("change", [])
    for change in changes:
        change.update({k: seconds(v) for k, v in change.items() if isinstance(v, str)})
        if not isinstance(change["at"], int):
            change["at"] = int(change["at"].timestamp())
    return case._replace(changes=changes)


def meets(history, wish):
    """Each pinned second has its land, and each new land has docked in time."""
    stays = history.dockings
    for land, start, stop in wish.pins:
        own = [d for d in stays if d["land"] == land]
        if not all(any(d["start"] <= t < d["end"] for d in own) for t in range(start, stop)):
            return False
    return wish.by is None or all(
        any(d["land"] == land and d["start"] <= wish.by for d in stays) for land in wish.add
    )


def brute_force(case, wish, *, reorder=True, seeds=None):
    """Each config that does it with one more change, at any second and in any order."""
    last = wish.horizon + 60 if wish.by is None else wish.by
    for effect, plain, edited in _placements(case, wish, range(wish.now + 1, last + 1)):
        if (wish.from_ or 0) <= effect <= last:
            for order in permutations(plain) if reorder else [plain]:
                each = (edited(order)._replace(seed=seed) for seed in seeds or [case.seed])
                if all(meets(one.play(wish.horizon), wish) for one in each):
                    yield effect, edited(order)


def case_and_possible_wish(number, **sizes):
    """The wishes are read off the schedule of a random change, so at least that one meets them."""
    rng = random.Random(number)
    while True:
        case = small_case(rng, **sizes)
        wish = random_wish(rng, case)._replace(pins=[], from_=None, by=None)
        case = case._replace(knobs=_slowed(case.knobs), changes=list(map(_slowed, case.changes)))
        wish = wish._replace(now=wish.now * SLOWER, knobs=_slowed(wish.knobs))
        at = wish.now + rng.randint(1, 20 * SLOWER)
        for effect, plain, edited in _placements(case, wish, [at], ahead=100 * SLOWER):
            until = effect + 80 * SLOWER
            stays = edited(rng.sample(plain, len(plain))).play(until + 12 * SLOWER).dockings
            stays = [d for d in stays if d["end"] > effect - 3 * SLOWER and d["start"] < until]
            pins = []
            for stay in rng.sample(stays, min(len(stays), rng.choice([1, 2, 4, 8, 12]))):
                stop = next((d["end"] for d in stays if _runs_on(stay, d)), stay["end"])
                instant = rng.choice([stay["start"], stop - 1])
                span = rng.choice([(stay["start"], stop), (instant, instant + 1)])
                pins.append((stay["land"], *span))
            debuts = {d["land"]: d["start"] for d in reversed(stays) if d["land"] in wish.add}
            by = max([effect, *debuts.values()])
            if pins and len(debuts) == len(wish.add):
                bounds = {"from_": rng.choice([None, effect]), "by": rng.choice([None, by, by])}
                return case, wish._replace(pins=pins, **bounds)


def _slowed(table):
    return table | {key: table[key] * SLOWER for key in table.keys() & {"at", "dock_window", "gap"}}


def _runs_on(stay, other):
    return (other["land"], other["start"]) == (stay["land"], stay["end"])


def _placements(case, wish, times, ahead=100):
    """When the change takes effect, its plain pool, and a function from an order to the case."""
    seen = set()
    for at in times:
        place = sum(change["at"] < at for change in case.changes)
        earlier, later = case.changes[:place], case.changes[place:]
        joined = later.pop(0) if later and later[0]["at"] == at else {"at": at}
        pool = [c["pool"] for c in (case.knobs, *earlier, joined) if "pool" in c][-1]
        later = list(_carried(later, wish))
        plain = [land for land in pool if land not in wish.remove] + wish.add
        if not (set(wish.remove) <= set(pool) and plain and all(c.get("pool", 1) for c in later)):
            continue

        def edited(order, earlier=earlier, joined=joined, later=later):
            change = joined | wish.knobs | {"pool": list(order)}
            return case._replace(changes=[*earlier, change, *later])

        history = _play_if_dealable(edited(plain), max(at + ahead, wish.horizon))
        if history is None or not _has_room(history, wish):
            continue
        effect = min(t for t in history.effects if t >= at)
        is_overridden = any(c["at"] <= effect and c.keys() & {"pool", *wish.knobs} for c in later)
        if not is_overridden and (effect, place) not in seen and is_valid(edited(plain)):
            seen.add((effect, place))
            yield effect, plain, edited


def _play_if_dealable(case, until):
    try:
        return case.play(until)
    except ZeroDivisionError:  # the pool is too small for its seam
        return None


def _has_room(history, wish):
    """No order can put a land on an empty shore."""
    seconds = [t for _, start, stop in wish.pins for t in range(start, stop)]
    return all(any(d["start"] <= t < d["end"] for d in history.dockings) for t in seconds)


def _carried(later, wish):
    removed = set(wish.remove)
    for change in later:
        if "pool" in change:
            removed &= set(change["pool"])
            kept = [land for land in change["pool"] if land not in removed]
            change = change | {"pool": kept + wish.add}
        yield change


def _rhythm(rng):
    cycle = rng.choice(CYCLES)
    window = rng.randint(1, cycle - 1)
    return {"dock_window": window, "gap": cycle - window}


def _knobs(rng):
    return rng.choice([_rhythm(rng), {"sockets": rng.choice([1, 2, 3, 6])}])


def check_plan(case, wish, plan):
    """With the reference: it does what was asked, and alters nothing before it takes effect."""
    new = as_written(case, plan.world.text)
    until = max(wish.horizon, plan.at) + 25 * (case.knobs["dock_window"] + case.knobs["gap"])
    before, after = case.play(until), new.play(until)
    assert wish.now < plan.at
    assert (wish.from_ or 0) <= plan.at <= (wish.by or plan.at)
    assert plan.at in after.effects
    assert meets(after, wish)

    def so_far(history):
        return [
            (d["land"], d["socket"], d["start"], min(d["end"], plan.at), d["variation_seed"])
            for d in history.dockings
            if d["start"] < plan.at
        ]

    assert so_far(before) == so_far(after)
    first = next(d for d in after.dockings if d["start"] >= plan.at)
    if not any(plan.at < effect <= first["start"] for effect in after.effects):
        assert wish.knobs.items() <= first["knobs"].items()
        assert set(wish.remove).isdisjoint(first["knobs"]["pool"])
    for docking in after.dockings:
        if docking["start"] >= plan.at:
            assert set(wish.add) <= set(docking["knobs"]["pool"])
    for debut in plan.debuts:
        starts = [d["start"] for d in after.dockings if d["land"] == debut.land]
        assert debut.start in (None, *starts[:1])
        assert starts[0] <= debut.by


def amended(wish, amendments):
    def seconds(text):
        return int(datetime.fromisoformat(text).timestamp())

    def pin(text):
        land, span = text.split(",")
        start, *stop = map(seconds, span.split(".."))
        return land, start, *(stop or [start + 1])

    for _, keyword, value, instead_of in amendments:
        if keyword in ("docked", "throughout"):
            others = [each for each in wish.pins if each != pin(instead_of)]
            wish = wish._replace(pins=[*others, pin(value)] if value else others)
        else:
            new = value.split(",") if keyword == "remove" else seconds(value)
            wish = wish._replace(**{keyword: new})
    return wish


def check_answer(case, wish, *, keep_order=False):
    """Whatever the answer is, the reference must agree. Gives the answer."""
    found = planned(case, wish, keep_order=keep_order)
    if found.refusal:
        assert found.refusal.proved
        assert next(brute_force(case, wish, reorder=not keep_order), None) is None
        if found.refusal.nearest:
            wish = amended(wish, found.refusal.nearest)
            nearest = planned(case, wish, keep_order=keep_order, top=1)
            assert nearest.refusal is None
            assert meets(as_written(case, nearest.config()).play(wish.horizon), wish)
    elif found.already:
        assert meets(case.play(wish.horizon), wish)
    else:
        assert found.plans
        for plan in found.plans:
            check_plan(case, wish, plan)
            verdict = tide.diff(case.world, plan.world, at=wish.now, seed=case.seed).to_dict()
            assert not verdict["breaking"]
            assert verdict["concerns"] == [concern.json_keys() for concern in plan.concerns]
    return found
