"""The rules written out as plainly as can be, sharing nothing with the product.

It deals every round from the anchor and scans lists, so it is slow, and easy to believe.
"""

from dataclasses import dataclass, field

WORD = 2**64
GOLDEN = 0x9E3779B97F4A7C15


def draw(seed, *parts):
    h = seed % WORD ^ GOLDEN
    for part in parts:
        h ^= (part % WORD + GOLDEN + (h << 6) + (h >> 2)) % WORD
        h = h * 0xBF58476D1CE4E5B9 % WORD
        h ^= h >> 31
    return h


def shuffled(items, seed, *parts):
    items = list(items)
    for i in reversed(range(1, len(items))):
        j = draw(seed, *parts, i) % (i + 1)
        items[i], items[j] = items[j], items[i]
    return items


def dealt(seed, r, pool, previous, overlap):
    deck = shuffled(pool, seed, 2, r)
    if previous is None:
        return deck
    if len(deck) > 1 and deck[0] == previous[-1]:
        k = 1 + draw(seed, r, 3) % (len(deck) - 1)
        deck[0], deck[k] = deck[k], deck[0]
    tail = previous[-overlap:] if overlap else []
    for j in range(overlap):
        for card in tail:
            if deck[j] == card:
                candidates = [k for k in range(overlap, len(deck)) if deck[k] not in tail]
                k = candidates[draw(seed, r, 4, j) % len(candidates)]
                deck[j], deck[k] = deck[k], deck[j]
    return deck


def cycle_of(knobs):
    return knobs["dock_window"] + knobs["gap"]


def overlap_of(knobs):
    return knobs["dock_window"] * knobs["sockets"] // cycle_of(knobs)


@dataclass
class History:
    dockings: list = field(default_factory=list)
    decks: dict = field(default_factory=dict)
    epochs: list = field(default_factory=list)
    effects: list = field(default_factory=list)


def play(seed, origin, knobs, changes, until):
    """Deal round after round. At each boundary, take up the changes that are due."""
    history = History()
    asked, waiting = dict(knobs), list(changes)
    while origin <= until:
        epoch, sockets, cycle = len(history.epochs), knobs["sockets"], cycle_of(knobs)
        history.epochs.append({"origin": origin, "sockets": sockets, "cycle": cycle})
        r = -sockets // len(knobs["pool"])
        index, previous, overlap, end, stays = r * len(knobs["pool"]), None, 0, None, []
        while end is None:
            boundary = origin + index * cycle // sockets
            taken = waits = False
            while waiting and waiting[0]["at"] <= boundary and end is None:
                change, taken = waiting.pop(0), True
                asked = asked | change
                waits = waits or change.get("starts") == "next-round"
                if asked["sockets"] != sockets and not waits:
                    end = change["at"]
            moves = (asked["sockets"], cycle_of(asked)) != (sockets, cycle)
            if end is None and (moves or boundary > until):
                end = boundary
            if taken:
                history.effects.append(boundary if end is None else end)
            knobs = asked
            if end is None:
                previous = history.decks[epoch, r] = dealt(
                    seed, r, knobs["pool"], previous, overlap
                )
                for position, land in enumerate(previous):
                    stays.append((index, r, position, land, knobs))
                    index += 1
                r, overlap = r + 1, overlap_of(knobs)
        history.dockings += _dockings(seed, epoch, history.epochs[-1], stays, end)
        origin = end
    return history


def save_of(knobs, changes, created, arrivals):
    """A save's first knobs and its changes. Those that arrive together are one change."""
    own = {}
    for change, arrival in zip(changes, arrivals, strict=True):
        if arrival <= created:
            knobs = knobs | change
        else:
            earlier = own.get(arrival, {})
            waits = {"starts": "next-round"} if earlier.get("starts") == "next-round" else {}
            own[arrival] = earlier | change | waits | {"at": arrival}
    return knobs, list(own.values())


def _dockings(seed, epoch, grid, stays, end):
    slots = shuffled(range(grid["sockets"]), seed, 1)
    for index, r, position, land, knobs in stays:
        due = grid["origin"] + index * grid["cycle"] // grid["sockets"]
        start, leaves = max(due, grid["origin"]), min(due + knobs["dock_window"], end)
        socket, cycle = slots.index(index % grid["sockets"]), index // grid["sockets"]
        if start < leaves:
            yield {
                "epoch": epoch,
                "index": index,
                "round": r,
                "position": position,
                "socket": socket,
                "cycle": cycle,
                "land": land,
                "start": start,
                "end": leaves,
                "cut": leaves - start < knobs["dock_window"],
                "variation_seed": draw(seed, socket, cycle, 5),
                "due": due,
                "knobs": knobs,
            }


def sockets_at(history, seed, t):
    """(cycle, phase, land, progress) for each socket."""
    grid = [epoch for epoch in history.epochs if epoch["origin"] <= t][-1]
    slots = shuffled(range(grid["sockets"]), seed, 1)
    states = []
    for socket in range(grid["sockets"]):
        offset = slots[socket] * grid["cycle"] // grid["sockets"]
        cycle = (t - grid["origin"] - offset) // grid["cycle"]
        own = [d for d in history.dockings if d["socket"] == socket]
        last = next((d for d in reversed(own) if d["start"] <= t), None)
        coming = next((d for d in own if d["start"] > t), None)
        if last and t < last["end"]:
            p = (t - last["due"]) / last["knobs"]["dock_window"]
            phase = "arriving" if p < 0.15 else "departing" if p >= 1 - 0.25 else "steady"
            states.append((cycle, phase, last["land"], p))
        elif last and t < last["end"] + last["knobs"]["eviction_grace"]:
            states.append((cycle, "casting-off", None, None))
        elif coming and t >= coming["start"] - coming["knobs"]["preload_lead"]:
            states.append((cycle, "approaching", None, None))
        else:
            states.append((cycle, "absent", None, None))
    return states
