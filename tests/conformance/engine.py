"""A runner for the plain port, which errs on request."""

from tests.conformance.mutation.bench import answer, port_of, questions_in
from tests.conformance.mutation.misreadings import MISREADINGS
from tests.conformance.mutation.mutants import edited

_DRAWS = ("H(seed, (*salt, i))", "H(seed, (r, 3)) % (D - 1)\n        deck", "H(seed, (r, 4, j))")
_MIXED = "((part + 0x9E3779B97F4A7C15 + (h << 6) + (h >> 2)) & MASK)"
_UNWRAPPED = [(_MIXED, _MIXED.replace(" & MASK", "")), ("E5B9) & MASK", "E5B9)")]
_CYCLE = "    cycle = (t - epoch.origin - offset) // C\n"


def _drawn_from(spelling):
    drawn = f"(lambda *draw: {spelling})("
    return [(draw, draw.replace("H(", drawn)) for draw in (*_DRAWS, "H(seed, (6,))")]


_TRUNCATED_DATE = [
    (f"{a} // {b}, {a} % {b}", f"quotient({a}, {b}), {a} - quotient({a}, {b}) * {b}")
    for a, b in (
        ("absolute", "c.ticks_per_hour"),
        ("hours", "c.hours_per_day"),
        ("days", "c.days_per_month"),
    )
]

MISTAKES = MISREADINGS | {
    "arithmetic-shift": [("(h >> 2)", "(int64(h) >> 2)"), ("(h >> 31)", "(int64(h) >> 31 & MASK)")],
    "clamped-constants": [
        ("^ 0x9E3779B97F4A7C15", "^ 2**63 - 1"),
        ("+ 0x9E3779B97F4A7C15", "+ 2**63 - 1"),
        ("0xBF58476D1CE4E5B9", "(2**63 - 1)"),
    ],
    "never-wrapped": _UNWRAPPED,
    "wrapped-at-the-end": [*_UNWRAPPED, ("    return h\n", "    return h & MASK\n")],
    "wrapped-after-the-shift": [*_UNWRAPPED, ("h ^ (h >> 31)", "(h ^ (h >> 31)) & MASK")],
    "clamped-seed": MISREADINGS["a seed is clamped"],
    "rounded-seed": [("h = seed ^", "h = min(double(seed), MASK) ^")],
    "rounded-answer": [("return H(seed, parts)", "return float(H(seed, parts))")],
    "narrow-parts": [("((part +", "((int32(part) +")],
    "signed-remainder": _drawn_from("int64(H(*draw))"),
    "absolute-hash": _drawn_from("abs(int64(H(*draw)))"),
    "exclusive-draw": [("% (i + 1)", "% i")],
    "inverse-slots": MISREADINGS["the slots are inverted"],
    "round-first": [("(2, r)", "(r, 2)")],
    "salt-first": [
        (_DRAWS[1], _DRAWS[1].replace("r, 3", "3, r")),
        ("H(seed, (r, 3)) % (D - 1)])", "H(seed, (3, r)) % (D - 1)])"),
        ("(r, 4, j)", "(4, r, j)"),
    ],
    "one-round-look-back": MISREADINGS["the look-back is 1 rounds"],
    "two-rounds": MISREADINGS["the look-back is 2 rounds"],
    "missing-suspect": MISREADINGS["suspects leave out rule (a)'s card"],
    "no-repeat-rule": [("if D > 1 and deck[0] == before[-1]", "if False")],
    "no-overlap-rule": [("for j in range(M):", "for j in ():")],
    "anchor-at-zero": [
        ("    k = 4\n", "    k, periods = 4, (periods[0]._replace(round=min(r, 0)),)\n")
    ],
    "truncating-division": [
        (_CYCLE, "    cycle = quotient(t - epoch.origin - offset, C)\n"),
        ("offset) % C", "offset) - cycle * C"),
        *_TRUNCATED_DATE,
        ("months // months_per_year + 1,", "quotient(months, months_per_year) + 1,"),
        ("months % months_per_year + 1", "months - quotient(months, months_per_year) * 12 + 1"),
        ("now // ticks_per_day", "quotient(now, ticks_per_day)"),
        ("now // ticks_per_month", "quotient(now, ticks_per_month)"),
    ],
    "truncated-quotient": [(_CYCLE, "    cycle = quotient(t - epoch.origin - offset, C)\n")],
    "closed-window": [("into < period.tuning.W", "into <= period.tuning.W")],
    "origin-ignored": [("new_epoch(0, origin, asked)", "new_epoch(0, 0, asked)")],
    "low-precision": [('"progress": progress', '"progress": round(progress, 6)')],
    "departures-missed": [("for back in range(epoch.N):", "for back in ():")],
    "boundary-not-later": [("    latest = (t -", "    t -= 1\n    latest = (t -")],
    "changes-ignored": [("world.tuning, world.changes)", "world.tuning, ())")],
    "epoch-at-once": MISREADINGS["a new cycle acts at once"],
    "new-overlap-at-seam": MISREADINGS["the seam uses the new M"],
    "starts-ignored": MISREADINGS["a save ignores starts"],
    "late-update-ignored": MISREADINGS["a save is updated on time"],
    "landing-ignored": [
        ("date(c, absolute),", "date(c, now),"),
        ("(event, absolute) for", "(event, now) for"),
    ],
    "drift-out is judged late": [("progress >= 1 - F", "progress > 1 - F")],
    "grace is the lead": [("last.tuning.grace", "last.tuning.lead")],
    "counted-from-zero": [
        ('{"year": year,', '{"year": year - 1,'),
        ('"month": month, "day": day}', '"month": month - 1, "day": day - 1}'),
    ],
}


def fill(file, *mistakes):
    port = port_of(edited("", [edit for mistake in mistakes for edit in MISTAKES[mistake]]))
    for case, question in zip(file["cases"], questions_in(file), strict=True):
        case["answer"] = answer(question, port)
    return file
