"""Worlds that between them reach every branch of a port."""

import json

from tests.worlds import DAY, EXAMPLES, NEW_YEAR, ROOT

PORTS = ROOT / "tide" / "ports"
CHANGES = (EXAMPLES / "ports" / "changes.toml").read_text()


def pool(lands, first=0):
    return json.dumps([f"land-{number}" for number in range(first, first + lands)])


def on_ticks(sockets, window, gap, lands, more=""):
    return (
        f'[clock]\nkind = "ticks"\n[tide]\nsockets = {sockets}\ndock_window = {window}\n'
        f"gap = {gap}\npool = {pool(lands)}\n{more}"
    )


MVP = f"[tide]\npool = {pool(3)}"
TIER1 = f"[tide]\nsockets = 4\npool = {pool(8)}"
WITH_ORIGIN = f"seed = -5\n[clock]\norigin = 2027-01-01T17:00:00Z\n{TIER1}"
COLONY = """
seed = 1
[clock]
kind = "ticks"
[[calendar.event]]
name = "eclipse"
every = "1 month"
offset = "4d 12h"
lasts = "1/8 day"
"""

# The first waits for a round, so that in many saves the second merges into it.
SAVES_DATES = [NEW_YEAR + days * DAY for days in (60, 64, 100)]
SAVES = f"""
[clock]
origin = {NEW_YEAR}
[saves]
own_origin = true
install_delay = "7d"
{MVP}
[[change]]
at = {SAVES_DATES[0]}
starts = "next-round"
sockets = 4
pool = {pool(8)}
[[change]]
at = {SAVES_DATES[1]}
pool = {pool(8, 1)}
[[change]]
at = {SAVES_DATES[2]}
sockets = 2
"""

TIDES = {
    "mvp": MVP,
    "tier1": TIER1,
    "origin": WITH_ORIGIN,
    "changes": CHANGES,
    "one land": on_ticks(3, 2, 7, 1),
    "two lands": on_ticks(5, 1, 9, 2, f"[[change]]\nat = 1000000000000\npool = {pool(2, 1)}"),
    "tight": f"[tide]\nsockets = 8\npool = {pool(9)}",
    "dense": on_ticks(8, 13, 3, 13),
    "odd names": '[tide]\npool = ["潮の島", "a\\"b\\\\c", "[red]x", "🌊", "null"]',
    "vast": on_ticks(2, 2**61, 2**61, 3, f"[[change]]\nat = {2**62}\npool = {pool(4)}"),
    "launch in 2040": f"[clock]\norigin = 2040-01-01T00:00:00Z\n{MVP}",
    "before 1970": f"[clock]\norigin = {-(2**62)}\n{TIER1}",
}

CALENDARS = {
    "colony": COLONY,
    "no seed": '[clock]\nkind = "ticks"',
    "odd units": """
        seed = "0xFFFFFFFFFFFFFFFF"
        [clock]
        kind = "ticks"
        [calendar]
        ticks_per_hour = 5000000000
        hours_per_day = 7
        days_per_month = 11
        months_per_season = 5
        seasons = ["été", "潮", "🌊"]
        daylight = [0, 3]
        contract_days = 23
        [[calendar.event]]
        name = "always"
        every = 9
        lasts = 9
        """,
    "named landing": '[clock]\nkind = "ticks"\n[calendar]\nmonths_per_season = 1\nlanding = 3',
}


def walk_of(dockings, until):
    """A forecast as a port walks it: each boundary, with each docking that is in then."""
    times = sorted({d[edge] for d in dockings for edge in ("start", "end") if d[edge] < until})
    by_socket = sorted(dockings, key=lambda docking: docking["socket"])
    return [(t, d) for t in times for d in by_socket if d["start"] <= t < d["end"]]


def random_world(dice):
    """Short slots and close changes, so that merges, cut dockings and long graces are common."""
    sockets, cycle, window, overlap, at = 0, 0, 0, 0, 0
    text = '[clock]\nkind = "ticks"\n'
    for change in range(dice.randint(1, 7)):
        at += dice.choice([1, dice.randint(1, 30), dice.randint(1, 3000)])
        text += f"[[change]]\nat = {at}\n" if change else "[tide]\n"
        if not change or dice.random() < 0.3:
            sockets = dice.choice([1, 2, 3, 4, 5, 6, 8])
            cycle = sockets * dice.randint(2, 6)
        elif dice.random() < 0.2:
            cycle = sockets * dice.randint(2, 6)
        window = dice.randint(1, cycle - 1)
        overlap = max(window * sockets // cycle, overlap if dice.random() < 0.9 else 0)
        lands = 2 * overlap + dice.choice([1, 1, 2, 3, 12])
        text += (
            f"sockets = {sockets}\ndock_window = {window}\ngap = {cycle - window}\n"
            f"pool = {pool(lands, dice.randint(0, 2))}\n"
            f"arrival_window_frac = {dice.choice([0, 0.15, 0.5, 1 / 3])}\n"
            f"drift_out_window_frac = {dice.choice([0, 0.25, 0.5, 0.1])}\n"
            f"preload_lead = {dice.choice([0, 1, 3, 50])}\n"
            f"eviction_grace = {dice.choice([0, 1, 3, 50])}\n"
        )
    return text
