"""Ways to misread the manual that no change of one symbol gives, as edits to the plain port."""

# ruff: noqa: E501

_M_BEFORE = "dealt, period_of_round(periods, r - 1).M)"
_RULE_A = """    if D > 1 and deck[0] == before[-1]:
        k = 1 + H(seed, (r, 3)) % (D - 1)
        deck[0], deck[k] = deck[k], deck[0]
"""
_CANDIDATES = "            candidates = [k for k in range(M, D) if deck[k] not in tail]\n"
_REPEAT_CARD = "        movable.add(s[1 + H(seed, (r, 3)) % (D - 1)])\n"
_NEW_SUSPECTS = "(movable & suspects) | set(s[D - max(M, 1) :])"
_NEXT_TAILS = "tails = {tail_of(cards, M) for cards in decks}"
_DOUBLING = "        k = k * 2\n"
_GIVE_UP = "return deal_forward(seed, periods, bare(seed, periods, rounds[0]), rounds[1:])\n"
_ASKED = "asked = asked._replace(**dict(knobs))"
_MERGES = "changes[place + 1][0] <= start"
_ACTS_AT_ONCE = "        if asked.N != force.N:\n"
_OPENS_EPOCH = "if asked.N != force.N or asked.W + asked.G != force.W + force.G:"
_NEW_EPOCH = "new_epoch(epoch.number + 1, start, asked)"
_IN_FORCE = (
    "epoch.periods[sum(p.index <= (t - epoch.origin) // epoch.slot for p in epoch.periods) - 1]"
)
_REAL = "tuple([one for one in both if one.start < one.end])"
_EARLIER = "reversed(epochs[: now.number + 1])"
_LATER = "epochs[now.number :]"
_STAY = "Stay(max(due, epoch.origin), min(due + tuning.W, epoch.end), tuning)"
_CASTING_OFF = "    if last and t < last.end + last.tuning.grace:\n"
_APPROACHING = "coming and t >= coming.start - coming.tuning.lead"
_LAND = "land = deck(seed, epoch.periods, r)[(index - period.index) % D]"
_ENDS = "stay(epoch, latest - back).end"
_DEPARTING = "progress >= 1 - F"
_MONTHS = "(c.contract_days + c.days_per_month - 1) // c.days_per_month"
_SINCE = "since = (absolute - event.offset) % event.every"

_EDITS = {
    # The shuffle and the seam rules
    "the shuffle runs upwards": ("range(len(cards) - 1, 0, -1)", "range(1, len(cards))"),
    "the shuffle draws from all": ("% (i + 1)", "% len(cards)"),
    "the pool is sorted": ("cards = list(items)", "cards = sorted(items)"),
    "cards are bytes": ("% (i + 1)", "% (i + 1) % 256"),
    "the slots are inverted": (
        "shuffle(seed, range(N), (1,))",
        "tuple(map(shuffle(seed, range(N), (1,)).index, range(N)))",
    ),
    "a seed of 0 counts as none": ("h = seed ^", "h = (seed or 42) ^"),
    "a seed is clamped": ("h = seed ^", "h = min(seed, 2**63 - 1) ^"),
    "a part is 32 bits unsigned": ("((part +", "((part % 2**32 +"),
    "only three parts are mixed": ("for part in parts:", "for part in parts[:3]:"),
    "the last shift is after the loop": ("        h = h ^ (h >> 31)", "    h = h ^ (h >> 31)"),
    "rounds restart at a change": ("pool, (2, r))", "pool, (2, r - max(period_of_round(periods, r).round, 0)))"),
    "rule (b) comes first": (_RULE_A, "", "    return tuple(deck)\n", f"{_RULE_A}    return tuple(deck)\n"),
    "rule (a) is only for no overlap": ("if D > 1 and deck[0]", "if M == 0 and D > 1 and deck[0]"),
    "rule (a) heeds the whole tail": ("deck[0] == before[-1]", "deck[0] in before[-max(M, 1) :]"),
    "rule (b) is skipped after (a)": ("for j in range(M):", "for j in range(M * (deck == list(s))):"),
    "rule (b) skips the head after (a)": ("for j in range(M):", "for j in range(deck != list(s), M):"),
    "rule (b) judges the bare shuffle": ("if deck[j] in tail:", "if s[j] in tail:"),
    "the tail is the whole deck for no overlap": ("for j in range(M):", "for j in range(max(M, 1) * (D > 2)):", "before[len(before) - M :]", "before[-M:]"),
    "candidates are listed once": (_CANDIDATES, "", "    for j in range(M):\n", f"{_CANDIDATES[8:]}    for j in range(M):\n"),
    "candidates begin after j": ("in range(M, D) if", "in range(j + 1, D) if"),
    "candidates leave the new tail alone": ("in range(M, D) if deck[k] not in tail]", "in range(M, D - M) if deck[k] not in tail] or [M]"),
    "rule (b) counts its swaps": ("(r, 4, j)", "(r, 4, sum(card in tail for card in s[:j]))"),
    "the seam uses the new M": (_M_BEFORE, "dealt, period_of_round(periods, r).M)"),
    "the seam uses the first M": (_M_BEFORE, "dealt, periods[0].M)"),
    "the seam uses the larger M": (_M_BEFORE, "dealt, max(period_of_round(periods, r - b).M for b in (0, 1)))"),
    "the seam uses the smaller M": (_M_BEFORE, "dealt, min(period_of_round(periods, r - b).M for b in (0, 1)))"),
    "lands are compared by their beginnings": ("deck[0] == before[-1]", "deck[0].startswith(before[-1])"),
    "the old M lasts two rounds": (_M_BEFORE, "dealt, period_of_round(periods, r - 2).M)"),
    "the old tail is placed by the new D": ("before[len(before) - M :]", "before[D - M : D]"),
    "rule (a) draws by the old D": ("k = 1 + H(seed, (r, 3)) % (D - 1)", "k = min(1 + H(seed, (r, 3)) % max(len(before) - 1, 1), D - 1)"),
    "a changed round has no seam": ("        rounds = rounds_back(", "        periods = (period_of_round(periods, r),)\n        rounds = rounds_back("),
    "a look-back keeps one tuning": ("        rounds = rounds_back(", "        periods = (period_of_round(periods, r)._replace(round=periods[0].round),)\n        rounds = rounds_back("),
    "the anchor is always -1": ("anchor = (-N) // D", "anchor = -1"),
    "the minus is outside the division": ("anchor = (-N) // D", "anchor = -(N // D)"),
    "the anchor follows the overlap": ("anchor = (-N) // D", "anchor = -max(tuning.W * N // (tuning.W + tuning.G), 1) // D"),
    "M leaves out an exact fit": ("tuning.W * tuning.N //", "(tuning.W * tuning.N - 1) //"),
    # Looking back
    "suspects leave out rule (a)'s card": (_REPEAT_CARD, "        pass\n"),
    "suspects leave out the moved cards": (_NEW_SUSPECTS, "set(s[D - max(M, 1) :])"),
    "suspects keep only the last card": (_NEW_SUSPECTS, "(movable & suspects) | {s[-1]}"),
    "suspects end by the old M": ("s[D - max(M, 1) :]", "s[D - max(old_M, 1) :]"),
    "suspects move by the new M": ("s[: max(old_M, 1)]", "s[: max(M, 1)]"),
    "suspects swap the two Ms": ("old_M, M, D =", "M, old_M, D ="),
    "suspects take rule (a)'s card for the first": (_REPEAT_CARD, f"{_REPEAT_CARD}        movable.discard(s[0])\n"),
    "suspects clear on the first card": ("if not movable & suspects:", "if s[0] not in suspects:"),
    "suspects clear when one can act": ("if not movable & suspects:", "if len(movable & suspects) < min(2, len(movable)):"),
    "suspects begin as the bare tail": ("    suspects = set(bare(seed, periods, rounds[0]))\n", "    suspects = set(bare(seed, periods, rounds[0] - 1)[-max(period_of_round(periods, rounds[0] - 1).M, 1) :])\n"),
    "suspects begin as the first pool": ("    suspects = set(bare(seed, periods, rounds[0]))\n", "    suspects = set(periods[0].tuning.pool)\n"),
    "suspects begin as the last pool": ("    suspects = set(bare(seed, periods, rounds[0]))\n", "    suspects = set(bare(seed, periods, rounds[-1]))\n"),
    "tails forget their last card": (_NEXT_TAILS, "tails = {tuple(sorted(tail_of(cards, M))) for cards in decks}"),
    "tails with the same cards are one": (_NEXT_TAILS, "tails = set({frozenset(tail_of(c, M)): tail_of(c, M) for c in decks}.values())"),
    "tails with the same cards are the first": (_NEXT_TAILS, "tails = set({frozenset(tail_of(c, M)): tail_of(c, M) for c in decks[::-1]}.values())"),
    "tails with the same last card are one": (_NEXT_TAILS, "tails = set({c[-1]: tail_of(c, M) for c in decks}.values())"),
    "tails are listed in one order": ("for last in choice:", "for last in choice[-1:]:"),
    "tails are listed up to 64": ("    for place in range(1, len(rounds)):", "    tails = sorted(tails)[:64]\n    for place in range(1, len(rounds)):"),
    "tails stop at one tail": ("if len(decks) == 1:", "if len({cards[-M:] for cards in decks}) == 1:"),
    "tails stop at one like tail": ("if len(decks) == 1:", "if len({tail_of(cards, M) for cards in decks}) == 1:"),
    "tails stop at one set": ("if len(decks) == 1:", "if len({frozenset(cards[-M:]) for cards in decks}) == 1:"),
    "tails stop at one head": ("if len(decks) == 1:", "if len({cards[:M] for cards in decks}) == 1:"),
    "tails stop at two decks": ("if len(decks) == 1:", "if len(decks) <= 2:"),
    "tails are of the bare ends alone": ("combinations(sorted(suspects), M)", "[bare(seed, periods, rounds[0])[-M:]]"),
    "two lands take the bare shuffle": ("    k = 4\n", "    k = 4\n    if len(bare(seed, periods, r)) == 2:\n        return bare(seed, periods, r)\n"),
    "two lands take their first bare shuffle": ("    k = 4\n", "    k = 4\n    if len(bare(seed, periods, r)) == 2:\n        return bare(seed, periods, period_of_round(periods, r).round)\n"),
    "two lands take the anchor": ("r = period.round\n", "r = periods[0].round\n"),
    # Changes
    "a change turns the first tuning": (_ASKED, "asked = epochs[0].periods[0].tuning._replace(**dict(knobs))"),
    "a save ignores starts": ('starts == "next-round"', "False"),
    "a save waits only if the last merged change says so": ("waits = waits or place", "waits = place"),
    "a save waits only if the first merged change says so": ("waits = waits or place in told_to_wait", "waits = opened in told_to_wait", "    waits = False\n    for", "    opened = 0\n    for", "        waits = False\n        if", "        opened = place + 1\n        if"),
    "a save waits for ever once told to": ("        waits = False\n        if", "        if"),
    "a save waits for a change that it began with": ("            first = first._replace(", '            told_to_wait += [0] * (starts == "next-round")\n            first = first._replace('),
    "a save is updated on time": ("max(at, installed[place])", "at"),
    "a save is updated before the date": ("max(at, installed[place])", "installed[place]"),
    "a save begins with what was dated before it": ("if arrival <= created:", "if at <= created:"),
    "a save begins without a change of that moment": ("if arrival <= created:", "if arrival < created:"),
    "a save begins with only its last change": ("    own, told_to_wait = [], []\n", "    own, told_to_wait, base = [], [], first\n", "first = first._replace(", "first = base._replace("),
    "a save begins at the launch": ("world.shipped, created, installed), t)", "world.shipped, world.origin, installed), t)"),
    "a save has changes that it has not installed": ("world.shipped, created, installed), t)", "world.shipped, created, installed + (created,) * (len(world.shipped) - len(installed))), t)"),
    "a save drops the earlier of two that arrive together": ("            own.append(", "            if own and own[-1][0] == arrival:\n                own[-1] = (arrival, ())\n            own.append("),
    "a merged change loses its knobs": (_ASKED, "asked = epochs[-1].periods[-1].tuning._replace(**dict(knobs))"),
    "naming the sockets changes them": (_ACTS_AT_ONCE, '        if "N" in dict(knobs):\n'),
    "a knob of 0 is passed over": (_ASKED, "asked = asked._replace(**{k: v for k, v in knobs if v})"),
    "a change is compared with the one before": (_ASKED, f"was = asked\n        {_ASKED}", "force, D = period.tuning,", "force, D = was,"),
    "a change is compared with the first": ("force, D = period.tuning,", "force, D = epochs[0].periods[0].tuning,"),
    "the boundary is of the new pool": ("D = period.tuning, len(period.tuning.pool)", "D = period.tuning, len(asked.pool)"),
    "the boundary is of the epoch's first pool": ("period = epoch.periods[-1]", "period = epoch.periods[0]"),
    "the boundary is of a cycle": ("D = period.tuning, len(period.tuning.pool)", "D = period.tuning, epoch.N"),
    "the boundary is counted from index 0": ("        start = epoch.origin + index", "        index = -((epoch.origin - at) // length) * D\n        start = epoch.origin + index"),
    "a round's first slot is its boundary": ("+ length - 1) // length", "+ length - epoch.slot) // length"),
    "a change that turns nothing is dropped": ("        epoch = epochs[-1]\n", "        if not knobs:\n            continue\n        epoch = epochs[-1]\n"),
    "a new cycle acts at once": (_ACTS_AT_ONCE, f"        {_OPENS_EPOCH}\n"),
    "only more sockets act at once": (_ACTS_AT_ONCE, "        if asked.N > force.N:\n"),
    "new sockets wait for a slot": ("start = at\n", "start = at + (epoch.origin - at) % epoch.slot\n"),
    "new sockets and a new cycle wait": (_ACTS_AT_ONCE, "        if asked.N != force.N and asked.W + asked.G == force.W + force.G:\n"),
    "a new slot opens an epoch": (_OPENS_EPOCH, "if (asked.W + asked.G) // asked.N != epoch.slot:"),
    "a new window opens an epoch": (_OPENS_EPOCH, "if asked[1:4] != force[1:4]:"),
    "a new pool size opens an epoch": (_OPENS_EPOCH, f"{_OPENS_EPOCH[:-1]} or len(asked.pool) != D:"),
    "a new overlap opens an epoch": (_OPENS_EPOCH, f"{_OPENS_EPOCH[:-1]} or asked.W // epoch.slot != period.M:"),
    "a new epoch never merges": (_MERGES, f"{_MERGES} and asked.W + asked.G == force.W + force.G"),
    "only a new epoch merges": (_MERGES, f"{_MERGES} and asked.W + asked.G != force.W + force.G"),
    "new sockets overtake nothing": (_MERGES, f'{_MERGES} and "N" not in dict(changes[place + 1][1])'),
    "only two changes merge": ("    for place, (at", "    merged = -2\n    for place, (at", f"{_MERGES}:\n", f"{_MERGES} and merged != place - 1:\n            merged = place\n"),
    "new sockets merge by the boundary": (_MERGES, "changes[place + 1][0] <= epoch.origin + index * epoch.slot"),
    "an epoch's origin is the change's time": (_NEW_EPOCH, "new_epoch(epoch.number + 1, at, asked)"),
    "an epoch is numbered by its change": ('"epoch": epoch_at(epochs, t).number', '"epoch": sum(len(e.periods) for e in epochs if e.end <= t)'),
    "an epoch has a seed of its own": ("    slot, C = slots(", "    seed = seed + epoch.number\n    slot, C = slots("),
    "an epoch keeps the first offsets": ("slots(seed, epoch.N)[socket], epoch.N", "[s for s in slots(seed, max(epochs[0].N, epoch.N)) if s < epoch.N][socket], epoch.N"),
    "a card is placed from index 0": (_LAND, "land = deck(seed, epoch.periods, r)[index % D]"),
    "a round is counted from index 0": ("r = period.round + (index - period.index) // D", "r = max(index // D, period.round)"),
    "a docking takes the window in force": ("into < period.tuning.W", f"into < {_IN_FORCE}.tuning.W"),
    "a docking takes the tints in force": ("tint(into, period.tuning)", f"tint(into, {_IN_FORCE}.tuning._replace(W=period.tuning.W))"),
    "progress takes the window in force": ("tint(into, period.tuning)", f"tint(into, period.tuning._replace(W={_IN_FORCE}.tuning.W))"),
    "progress counts from a cut start": ("tint(into, period.tuning)", "tint(t - stay(epoch, index).start, period.tuning)"),
    "progress counts to a cut end": ("tint(into, period.tuning)", "tint(into, period.tuning._replace(W=stay(epoch, index).end - t + into))"),
    "a negative index never docks": ("into < period.tuning.W", "into < period.tuning.W and index >= 0"),
    "only a later epoch has no negative index": ("into < period.tuning.W", "into < period.tuning.W and (index >= 0 or not epoch.number)"),
    # Grace and lead
    "grace is the one in force": ("last.tuning.grace", f"{_IN_FORCE}.tuning.grace"),
    "lead is the one in force": ("coming.tuning.lead", f"{_IN_FORCE}.tuning.lead"),
    "grace is the next docking's": ("last.tuning.grace", "(coming or last).tuning.grace"),
    "lead is the last docking's": ("coming.tuning.lead", "(last or coming).tuning.lead"),
    "grace stops at an epoch": (_EARLIER, "[now]"),
    "lead stops at an epoch": (_LATER, "[now]"),
    "grace crosses only one epoch": (_EARLIER, "epochs[: now.number + 1][::-1][:2]"),
    "lead crosses only one epoch": (_LATER, "epochs[now.number :][:2]"),
    "grace crosses only two epochs": (_EARLIER, "epochs[: now.number + 1][::-1][:3]"),
    "lead crosses only two epochs": (_LATER, "epochs[now.number :][:3]"),
    "grace stops where the socket is retired": (f"{_EARLIER}:\n", f"{_EARLIER}:\n        if socket >= epoch.N:\n            break\n"),
    "lead stops where the socket is retired": (f"{_LATER}:\n", f"{_LATER}:\n        if socket >= epoch.N:\n            break\n"),
    "a retired socket has dockings": ("    if socket >= epoch.N:\n        return ()\n", "    socket %= epoch.N\n"),
    "a socket follows its slot across epochs": (f"{_EARLIER}:\n        for one in stays_near(seed, epoch, socket, t):", f"{_EARLIER}:\n        slot = slots(seed, now.N)[socket]\n        twin = slots(seed, epoch.N).index(slot) if slot < epoch.N else slot\n        for one in stays_near(seed, epoch, twin, t):"),
    "any earlier docking's grace counts": (_CASTING_OFF, "    past = [s for e in epochs for s in stays_near(seed, e, socket, t) if s.start <= t]\n    if any(t < s.end + s.tuning.grace for s in past):\n"),
    "any later docking's lead counts": (_APPROACHING, "any(s.start - s.tuning.lead <= t < s.start for e in epochs for s in stays_near(seed, e, socket, t))"),
    "a docking before the origin has a grace": (_REAL, "tuple([one for one in both if one.start < epoch.end])"),
    "a docking past its epoch has a lead": (_REAL, "tuple([one for one in both if one.end > epoch.origin])"),
    "a docking due as its epoch ends happens": (_REAL, "tuple([one for one in both if one.end > epoch.origin and one.start <= epoch.end])"),
    "a docking that ends at the origin happens": (_REAL, "tuple([one for one in both if one.end >= epoch.origin and one.start < epoch.end])"),
    "a cut docking has no grace": ("last and t <", "last and last.end - last.start == last.tuning.W and t <"),
    "a cut docking has no lead": ("if coming and t", "if coming and coming.end - coming.start == coming.tuning.W and t"),
    "grace counts from the uncut end": (_STAY, "Stay(max(due, epoch.origin), due + tuning.W if due < epoch.end else due, tuning)"),
    "approaching wins over casting off": (_CASTING_OFF, f"{_CASTING_OFF[:-2]} and not ({_APPROACHING}):\n"),
    "an empty socket has the next cycle": ("    if not docked:\n", '    if not docked:\n        keys["cycle"] += 1\n'),
    "a retired socket is still listed": ("for socket in range(epoch.N)]", "for socket in range(epoch.N)] + [{}] * (epochs[0].N - epoch.N)"),
    # Boundaries and tints
    "a boundary takes the window in force": (_ENDS, f"epoch.origin + (latest - back) * epoch.slot + {_IN_FORCE}.tuning.W"),
    "a boundary heeds one departure": ("for back in range(epoch.N):", f"for back in [{_IN_FORCE}.M]:"),
    "a boundary heeds the overlap in force": ("for back in range(epoch.N):", f"for back in range({_IN_FORCE}.M + 1):"),
    "a boundary leaves out negative indexes": ("for back in range(epoch.N):", "for back in range(min(epoch.N, latest + 1)):"),
    "a boundary leaves out the epoch's end": ("    times.append(epoch.end)\n", "", _ENDS, "stay(epoch._replace(end=NEVER), latest - back).end"),
    "grace makes a boundary": (_ENDS, f"{_ENDS} + period_of(epoch, latest).tuning.grace"),
    "arrival is judged in time": ("if progress < A:", "if into < A * tuning.W:"),
    "arrival is judged in whole time": ("if progress < A:", "if into < int(A * tuning.W):"),
    "arrival is judged in rounded time": ("if progress < A:", "if into < round(A * tuning.W):"),
    "arrival is judged exactly": ("if progress < A:", "if into * A.as_integer_ratio()[1] < tuning.W * A.as_integer_ratio()[0]:"),
    "drift-out is judged in time": (_DEPARTING, "into >= (1 - F) * tuning.W"),
    "drift-out is judged from the end": (_DEPARTING, "tuning.W - into <= F * tuning.W"),
    "drift-out is judged by what is left": (_DEPARTING, "1 - progress <= F"),
    "drift-out is judged by a sum": (_DEPARTING, "progress + F >= 1"),
    "drift-out has a tolerance": (_DEPARTING, "progress >= 1 - F - 1e-9"),
    "arrival has a tolerance": ("if progress < A:", "if progress < A - 1e-9:"),
    "departing wins over arriving": ("if progress < A:", "if progress < A and not (F > 0 and progress >= 1 - F):"),
    "progress is by a reciprocal": ("float(into) / float(tuning.W)", "into * (1 / tuning.W)"),
    "docked is judged by progress": ("into < period.tuning.W", "float(into) / float(period.tuning.W) < 1"),
    "the tide runs from the landing": ("return sockets(seed, plan(world.origin, world.tuning, ()), t)", "return sockets(seed, plan(world.origin, world.tuning, ()), t + 12000 * bool(world.calendar))"),
    # The calendar
    "a year has twelve months": ("months_per_year = c.months_per_season * len(c.seasons)", "months_per_year = 12"),
    "a year has four seasons": ("months_per_year = c.months_per_season * len(c.seasons)", "months_per_year = c.months_per_season * 4"),
    "the landing draws from twelve": ("(c.months_per_season * len(c.seasons)) + 1", "12 + 1"),
    "the parts are three": ("place == c.months_per_season - 1", "place >= 2"),
    "a month is numbered in its season": ('"month": month,', '"month": place + 1,'),
    "there is no year 0": ('{"year": year,', '{"year": year - (year <= 0),'),
    "equal daylight hours are all day": ("c.dawn <= hour and hour < c.dusk", "c.dawn == c.dusk or c.dawn <= hour < c.dusk"),
    "the months are rounded down, plus one": (_MONTHS, "c.contract_days // c.days_per_month + 1"),
    "the run ends with its contract": ('"day": now // ticks_per_day + 1', '"day": min(now // ticks_per_day + 1, c.contract_days)'),
    "an event waits for its offset": ("since < event.lasts", "since < event.lasts and absolute >= event.offset"),
    "an event first starts at its offset": ("next_start = absolute - since + event.every", "next_start = max(absolute - since + event.every, event.offset)"),
    "an event that starts now is next": ("next_start = absolute - since + event.every", "next_start = absolute + -since % event.every"),
    "an event does not wrap its period": ("since < event.lasts", "0 <= absolute % event.every - event.offset % event.every < event.lasts"),
    "events are sorted": ("for event in c.events]", "for event in sorted(c.events)]"),
}  # fmt: skip

for _depth in (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 50, 64, 100, 128):
    _EDITS[f"the look-back is {_depth} rounds"] = (
        *("    k = 4\n", f"    k = {_depth}\n"),
        *("if rounds[0] == periods[0].round:", "if True:"),
    )
for _depth in (4, 8, 16, 32, 64, 128):
    _EDITS[f"the look-back gives up at {_depth} rounds"] = (
        _DOUBLING,
        f"        if k >= {_depth}:\n            {_GIVE_UP}{_DOUBLING}",
    )

# Each as pairs of the old text and the new.
MISREADINGS = {name: list(zip(e[::2], e[1::2], strict=True)) for name, e in _EDITS.items()}
