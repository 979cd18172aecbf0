"""Worlds for tests: the locked ones, and random valid ones with or without changes."""

import json
import random
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tomli_w

import tide
from tests import reference
from tide.config.rules import RULES

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
HOUR, DAY = 3600, 86_400
W, C = 158_400, 259_200
NEW_YEAR = 1_798_761_600  # 2027-01-01T00:00:00Z
MVP, TIER1 = tide.preset("mvp"), tide.preset("tier1")
SMALL = '[tide]\npool = ["a", "b", "c"]\n'
_WARNINGS = [rule.name for rule in RULES.values() if rule.severity == "warning"]
_QUIET = tomli_w.dumps({"lint": {"ignore": _WARNINGS}})


def vectors(name):
    return json.loads((ROOT / "tests" / "data" / f"{name}.json").read_text())


def lands(count):
    return [f"land{n}" for n in range(count)]


def config(size=3, changes=(), origin=0, **knobs):
    text = tomli_w.dumps({"clock": {"origin": origin}, "tide": {"pool": lands(size), **knobs}})
    return text + "".join(f"[[change]]\n{tomli_w.dumps(change)}" for change in changes)


def world(size=3, **keys):
    return tide.loads(config(size, **keys))


def findings(text):
    try:
        return tide.loads(text).warnings
    except tide.ConfigError as rejection:
        return rejection.findings


def rules_broken(text):
    return [finding.rule for finding in findings(text)]


class Case(NamedTuple):
    seed: int
    origin: int
    knobs: dict
    changes: list

    @property
    def text(self):
        return _QUIET + config(changes=self.changes, origin=self.origin, **self.knobs)

    @property
    def world(self):
        return tide.loads(self.text)

    def play(self, until):
        return reference.play(self.seed, self.origin, self.knobs, self.changes, until)


def random_case(number, most_changes=0):
    """Cycles are 120 or 240 seconds, so that a test can look at every instant that matters."""
    return deepcopy(_random_case(number, most_changes))


@cache
def _random_case(number, most_changes):
    rng = random.Random(number)
    while True:
        origin = rng.choice([0, 0, 977, -500])
        knobs = current = _random_knobs(rng)
        changes, at = [], origin
        for _ in range(rng.randint(min(most_changes, 1), most_changes)):
            at += rng.choice([rng.randint(1, 40), rng.randint(1, 900), 120, 360])
            same_grid = rng.random() < 0.6
            sockets = current["sockets"] if same_grid or rng.random() < 0.4 else None
            current = _random_knobs(
                rng, sockets, reference.cycle_of(current) if same_grid else None
            )
            changes.append({"at": at, **current})
        case = Case(rng.getrandbits(64), origin, knobs, changes)
        prefixes = (case._replace(changes=changes[:count]) for count in range(len(changes) + 1))
        if not any(findings(prefix.text) for prefix in prefixes):
            return case


def _random_knobs(rng, sockets=None, cycle=None):
    sockets = sockets or rng.choice([1, 1, 2, 3, 4, 4, 5, 6, 8, 10])
    cycle = cycle or rng.choice([120, 240])
    window = rng.choice([rng.randint(1, cycle - 1), cycle // 2, cycle // 4])
    size = 2 * (window * sockets // cycle) + 1 + rng.choice([0, 0, 1, 2, 5])
    return {
        "sockets": sockets,
        "dock_window": window,
        "gap": cycle - window,
        "pool": rng.sample(lands(size + 2), size),
        "preload_lead": rng.choice([0, 10, 100]),
        "eviction_grace": rng.choice([0, 5, 100]),
    }
