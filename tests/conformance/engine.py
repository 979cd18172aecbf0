"""A third port, which shares no code with tide, and errs on request."""

import struct

MASK = 2**64 - 1


def signed(bits):
    return bits - 2**64 if bits >> 63 else bits


def fill(file, *mistakes):
    engine = Engine(file, mistakes)
    for case in file["cases"]:
        case["answer"] = engine.answer(case)
    return file


def numbers(table):
    return {k: int(v) if isinstance(v, str) and k != "name" else v for k, v in table.items()}


class Engine:
    def __init__(self, file, mistakes):
        self.file, self.has, self.decks = file, set(mistakes).__contains__, {}

    def answer(self, case):
        self.seed = int(case["seed"])
        if self.has("clamped-seed"):
            self.seed = min(self.seed, 2**63 - 1)
        if self.has("rounded-seed"):
            self.seed = min(int(float(self.seed)), MASK)
        layer = case["layer"]
        if layer == "hash":
            hashed = self.hash(*map(int, case["parts"]))
            return float(hashed) if self.has("rounded-answer") else str(hashed)
        if layer == "variation":
            parts = case["socket"], int(case["cycle"])
            return str(self.hash(5, *parts) if self.has("salt-first") else self.hash(*parts, 5))
        if layer == "calendar":
            return self.calendar(int(case["tick"]), int(case["until_day"]))
        heeds = layer == "changes" and not self.has("changes-ignored")
        self.plan(self.file["changes"] if heeds else [])
        first = self.epochs[0]
        if layer == "offsets":
            return [str(slot * first["slot"]) for slot in self.slots(first)]
        if layer in ("shuffles", "decks"):
            return (self.bare if layer == "shuffles" else self.deck)(first, int(case["round"]))
        t = int(case["t"])
        epoch = [first, *(e for e in self.epochs if e["origin"] <= t)][-1]
        if layer == "boundaries":
            return str(self.boundary(epoch, t))
        sockets = [self.socket(epoch, socket, t) for socket in range(epoch["sockets"])]
        if layer == "sockets":
            return sockets
        boundary = str(self.boundary(epoch, t))
        return {"epoch": self.epochs.index(epoch), "next_boundary": boundary, "sockets": sockets}

    def hash(self, *parts):
        golden, multiplier = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9
        if self.has("clamped-constants"):
            golden = multiplier = 2**63 - 1
        shifted = signed if self.has("arithmetic-shift") else int
        h = self.seed ^ golden
        for part in parts:
            if self.has("narrow-parts"):
                (part,) = struct.unpack("<i", struct.pack("<q", part)[:4])
            h = (h ^ (part + golden + (h << 6) + (shifted(h) >> 2))) & MASK
            h = h * multiplier & MASK
            h = (h ^ (shifted(h) >> 31)) & MASK
        return h

    def draw(self, count, *parts):
        h = self.hash(*parts)
        if self.has("absolute-hash"):
            return abs(signed(h)) % count
        return (signed(h) if self.has("signed-remainder") else h) % count

    def divide(self, a, b):
        if a < 0 and self.has("truncating-division"):
            return -(-a // b), -(-a % b)
        if a < 0 and self.has("truncated-quotient"):
            return -(-a // b), a % b
        return a // b, a % b

    def shuffle(self, cards, *parts):
        cards = list(cards)
        for i in reversed(range(1, len(cards))):
            j = self.draw(i if self.has("exclusive-draw") else i + 1, *parts, i)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    def slots(self, epoch):
        slots = self.shuffle(range(epoch["sockets"]), 1)
        return [slots.index(s) for s in sorted(slots)] if self.has("inverse-slots") else slots

    def plan(self, changes):
        self.epochs, self.changes = [], len(changes)
        asked = numbers(self.file["tide"])
        self.begin(0 if self.has("origin-ignored") else int(self.file["origin"]), asked)
        for place, change in enumerate(map(numbers, changes)):
            asked = asked | change
            epoch, at = self.epochs[-1], change["at"]
            now, size = epoch["periods"][-1], len(epoch["periods"][-1]["pool"])
            rounds = -(
                (epoch["origin"] + now["index"] * epoch["slot"] - at) // (size * epoch["slot"])
            )
            index = now["index"] + rounds * size
            start = epoch["origin"] + index * epoch["slot"]
            new_cycle = asked["dock_window"] + asked["gap"] != now["dock_window"] + now["gap"]
            if asked["sockets"] != now["sockets"] or (new_cycle and self.has("epoch-at-once")):
                start = at
            if place + 1 < len(changes) and int(changes[place + 1]["at"]) <= start:
                continue
            if new_cycle or asked["sockets"] != now["sockets"]:
                epoch["end"] = start
                self.begin(start, asked)
            else:
                epoch["periods"].append(asked | {"round": now["round"] + rounds, "index": index})

    def begin(self, origin, tuning):
        sockets, size = tuning["sockets"], len(tuning["pool"])
        anchor = -sockets // size
        period = tuning | {"round": anchor, "index": anchor * size}
        slot = (tuning["dock_window"] + tuning["gap"]) // sockets
        self.epochs.append(
            {"origin": origin, "end": 2**99, "sockets": sockets, "slot": slot, "periods": [period]}
        )

    def period(self, epoch, key, value):
        return [epoch["periods"][0], *(p for p in epoch["periods"] if p[key] <= value)][-1]

    def bare(self, epoch, r):
        parts = (r, 2) if self.has("round-first") else (2, r)
        return self.shuffle(self.period(epoch, "round", r)["pool"], *parts)

    def deck(self, epoch, r):
        key = self.seed, self.changes, epoch["origin"], r
        if key not in self.decks:
            # 60 rounds is no proof, but it is ample for the roomy decks of these tests.
            back = 1 if self.has("one-round-look-back") else 2 if self.has("two-rounds") else 60
            anchor = 0 if self.has("anchor-at-zero") else epoch["periods"][0]["round"]
            first = min(r, max(r - back, anchor))
            deck = self.bare(epoch, first)
            for number in range(first + 1, r + 1):
                deck = self.seam(epoch, number, deck)
            self.decks[key] = deck
        return self.decks[key]

    def seam(self, epoch, r, before):
        deck = self.bare(epoch, r)
        if deck[0] == before[-1] and len(deck) > 1 and not self.has("no-repeat-rule"):
            j = 1 + self.draw(len(deck) - 1, *((3, r) if self.has("salt-first") else (r, 3)))
            deck[0], deck[j] = deck[j], deck[0]
        judge = self.period(epoch, "round", r if self.has("new-overlap-at-seam") else r - 1)
        m = 0 if self.has("no-overlap-rule") else judge["dock_window"] // epoch["slot"]
        for j in range(m):
            if deck[j] in before[-m:]:
                free = [k for k in range(m, len(deck)) if deck[k] not in before[-m:]]
                k = free[self.draw(len(free), *((4, r) if self.has("salt-first") else (r, 4)), j)]
                deck[j], deck[k] = deck[k], deck[j]
        return deck

    def stay(self, epoch, index):
        due, tuning = epoch["origin"] + index * epoch["slot"], self.period(epoch, "index", index)
        return max(due, epoch["origin"]), min(due + tuning["dock_window"], epoch["end"]), tuning

    def stays(self, socket, t):
        """The dockings that really happen at a socket near t, in every epoch."""
        for epoch in (e for e in self.epochs if socket < e["sockets"]):
            near = min(max(t, epoch["origin"]), epoch["end"] - 1) - epoch["origin"]
            cycle = near // epoch["slot"] // epoch["sockets"]
            for c in (cycle - 1, cycle, cycle + 1):
                start, end, tuning = self.stay(
                    epoch, c * epoch["sockets"] + self.slots(epoch)[socket]
                )
                if start < end:
                    yield start, end, tuning

    def socket(self, epoch, socket, t):
        slot, sockets = self.slots(epoch)[socket], epoch["sockets"]
        cycle, into = self.divide(
            t - epoch["origin"] - slot * epoch["slot"], sockets * epoch["slot"]
        )
        index = cycle * sockets + slot
        tuning = self.period(epoch, "index", index)
        keys = {"socket": socket, "cycle": str(cycle), "docked": False, "phase": "absent"}
        if into >= tuning["dock_window"] + self.has("closed-window"):
            past = [stay for stay in self.stays(socket, t) if stay[0] <= t]
            coming = [stay for stay in self.stays(socket, t) if stay[0] > t]
            if past and t < past[-1][1] + past[-1][2]["eviction_grace"]:
                return keys | {"phase": "casting-off", "violet": 1}
            near = coming and t >= coming[0][0] - coming[0][2]["preload_lead"]
            return keys | {"phase": "approaching"} if near else keys

        rounds, position = divmod(index - tuning["index"], len(tuning["pool"]))
        p = into / tuning["dock_window"]
        if self.has("low-precision"):
            keys["progress"] = round(p, 6)
        arrival, drift = tuning["arrival_window_frac"], tuning["drift_out_window_frac"]
        phase = "arriving" if p < arrival else "departing" if p >= 1 - drift else "steady"
        amber = p / arrival / 0.6 if phase == "arriving" else 0
        violet = ((p - (1 - drift)) / drift - 0.6) / 0.4 if phase == "departing" else 0
        land = self.deck(epoch, tuning["round"] + rounds)[position]
        tints = {"amber": min(max(amber, 0), 1), "violet": min(max(violet, 0), 1)}
        return {"progress": p} | keys | tints | {"docked": True, "phase": phase, "land": land}

    def boundary(self, epoch, t):
        t -= self.has("boundary-not-later")
        latest = (t - epoch["origin"]) // epoch["slot"]
        times = [epoch["origin"] + (latest + 1) * epoch["slot"], epoch["end"]]
        if not self.has("departures-missed"):
            times += [self.stay(epoch, latest - back)[1] for back in range(epoch["sockets"])]
        return min(time for time in times if time > t)

    def calendar(self, now, until_day):
        c = numbers(self.file["calendar"])
        day = c["ticks_per_hour"] * c["hours_per_day"]
        month, per_season = day * c["days_per_month"], c["months_per_season"]
        months_a_year = per_season * len(c["seasons"])
        landing = ((c["landing"] or self.draw(months_a_year, 6) + 1) - 1) * month
        tick = now if self.has("landing-ignored") else landing + now
        hours, in_hour = self.divide(tick, c["ticks_per_hour"])
        days, hour = self.divide(hours, c["hours_per_day"])
        months, in_month = self.divide(days, c["days_per_month"])
        year, in_year = self.divide(months, months_a_year)
        place, one = in_year % per_season, 0 if self.has("counted-from-zero") else 1
        part = "mid" if per_season == 1 else {0: "early", per_season - 1: "late"}.get(place, "mid")
        dawn, dusk = map(int, c["daylight"])
        events = []
        for event in map(numbers, c["events"]):
            since = self.divide(tick - event["offset"], event["every"])[1]
            keys = {"active": since < event["lasts"], "next_start": tick - since + event["every"]}
            events.append({"name": event["name"], **keys})
        return {
            "run_epoch_tick": landing,
            "absolute_tick": landing + now,
            "run": {
                "day": self.divide(now, day)[0] + 1,
                "month": self.divide(now, month)[0] + 1,
                "months": -(-c["contract_days"] // c["days_per_month"]),
            },
            "date": {
                "year": year + one,
                "season": c["seasons"][in_year // per_season],
                "part": part,
                "month": in_year + one,
                "day": in_month + one,
                "hour": hour,
                "tick": in_hour,
                "phase": "day" if dawn <= hour < dusk else "night",
            },
            "ticks_until": (until_day - 1) * day - now,
            "events": events,
        }
