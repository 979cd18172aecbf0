"""Each lint rule: when it fires, where it points, and what it advises."""

import re
import tomllib

import jsonschema
import pytest

import tide
from tests.worlds import DAY, EXAMPLES, SMALL, C, config, findings, lands, rules_broken, world
from tide.config import keys
from tide.config.rules import RULES
from tide.config.templates import json_schema

TICKS = '[clock]\nkind = "ticks"\n[calendar]\n'


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_rules_example_breaks_that_rule_alone(rule):
    assert rules_broken(rule.example) == [rule.name]


@pytest.mark.parametrize("name", ["mvp", "tier1", "colony"])
def test_ac36_ac43_the_presets_raise_nothing(name):
    assert tide.preset(name).warnings == ()


@pytest.mark.parametrize(
    ("knobs", "rule"),
    [
        pytest.param({"size": 9, "sockets": 7}, "sockets-divide-cycle", id="ac37"),
        pytest.param({"size": 4, "sockets": 4}, "deck-too-small", id="ac38"),
        pytest.param({"dock_window": 0}, "window-empty", id="ac39"),
        pytest.param({"dock_window": "-5h"}, "window-empty", id="ac39-negative"),
        pytest.param({"gap": 0}, "window-fills-cycle", id="ac40"),
        pytest.param({"gap": "-44h"}, "window-fills-cycle", id="ac40-no-cycle"),
        pytest.param({"arrival_window_frac": 0.76}, "tint-overlap", id="ac42"),
    ],
)
def test_impossible_tunings_are_rejected(knobs, rule):
    with pytest.raises(tide.ConfigError) as rejected:
        world(**knobs)
    assert [finding.rule for finding in rejected.value.findings] == [rule]


@pytest.mark.parametrize("window", [1, C - 1])
def test_ac41_any_window_within_the_cycle_loads(window):
    assert world(dock_window=window, gap=C - window).tuning.dock_window == window


@pytest.mark.parametrize(("window", "rules"), [(C // 2, []), (C // 2 - 1, ["shore-can-empty"])])
def test_ac42b_a_shore_that_can_empty_is_a_warning(window, rules):
    loaded = world(sockets=2, dock_window=window, gap=C - window, drift_out_window_frac=0.3)
    assert [finding.rule for finding in loaded.warnings] == rules


def test_a_target_that_is_just_met_is_not_passed():
    exact = config(dock_window="50h", gap="22h", drift_out_window_frac=0.2, arrival_window_frac=0.8)
    assert rules_broken(exact) == []


@pytest.mark.parametrize(
    "knobs", [{"size": 9, "sockets": 7}, {"size": 4, "sockets": 4}, {"sockets": 2, "gap": "50h"}]
)
def test_the_values_that_the_help_offers_fix_the_fault(knobs):
    fault = findings(config(**knobs))[0]
    offered = dict(re.findall(r'(\w+) = "(.*?)"', fault.help))
    assert offered
    assert fault.rule not in rules_broken(config(**knobs | offered))


def test_seven_sockets_get_the_counts_and_the_gap_that_work():
    (finding,) = findings(config(9, sockets=7))
    assert "2, 3, 4, 5, 6, 8, 9 or 10 sockets" in finding.help
    assert "100803" in finding.help  # 259,203 = 7 × 37,029


def test_all_findings_come_at_once_and_in_order():
    text = '[tide]\npool = ["a", "b", "a"]\nsockets = 7\nfoo = 1\narrival_window_frac = 0.9\n'
    assert [(f.rule, f.line, f.column, f.end_column) for f in findings(text)] == [
        ("duplicate-land", 2, 19, 22),
        ("sockets-divide-cycle", 3, 11, 12),
        ("unknown-key", 4, 1, 4),
        ("tint-overlap", 5, 23, 26),
    ]


@pytest.mark.parametrize(
    ("text", "rule", "advice"),
    [
        (SMALL + 'sockets = 4\nW = "10h"', "unknown-key", '"dock_window"'),
        (SMALL + 'sockets = 4\ndock_window = "soon"', "bad-value", '"44h"'),
        (SMALL + "driftOutWindowFrac = 0.3", "unknown-key", '"drift_out_window_frac"'),
        (SMALL + "seed = 4", "unknown-key", "top of the file"),
        (SMALL + 'cycle = "3d"', "unknown-key", "dock_window + gap"),
        (SMALL.replace("tide", "tides"), "unknown-key", '"tide"'),
        (SMALL.replace("pool", "pol") + '[labels]\na = "A"', "unknown-key", '"pool"'),
        (SMALL.replace("[tide]", ""), "unknown-key", "under [tide]"),
        (SMALL.replace("[tide]", "[[tide]]"), "bad-value", "single brackets"),
        (SMALL + "[change]\nat = 5", "bad-value", "double brackets"),
        (SMALL + "[[change]]\nsockets = 2", "missing-key", "at = "),
        (SMALL + '[labels]\nd = "D"', "unknown-key", "a, b, c"),
        (SMALL + "[calendar]\nticks_per_hour = 3", "unknown-key", '"ticks"'),
        (SMALL + '[clock]\nkind = "tick"\n[calendar]', "bad-value", '"ticks"'),
        (SMALL + "gap = 0\n[[change]]\nat = 9\neviction_grace = 5", "window-fills-cycle", "28h"),
        ("format = 2\n[tide]\nnovelty = 1", "bad-value", "Upgrade"),
        (
            TICKS + 'ticks_per_hour = 0\n[tide]\npool = ["a", "b", "c"]\ngap = "1/7 day"',
            "bad-value",
            "1 or more",
        ),
        (TICKS + "daylight = [6, 25]", "bad-value", "[6, 18]"),
        (TICKS + "hours_per_day = 10", "bad-value", "daylight = [2, 8]"),
        (TICKS + 'landing = "late monsoon"', "bad-value", "spring"),
        (TICKS + "landing = 13", "bad-value", "1 to 12"),
        (TICKS + "seasons = []", "bad-value", "at least one"),
        (
            TICKS + '[[calendar.event]]\nname = "e"\nevery = "1d"\nlasts = "25h"',
            "bad-value",
            '"1d"',
        ),
        (TICKS + "[[player]]", "unknown-key", '"wall"'),
    ],
)
def test_one_fault_gives_one_finding(text, rule, advice):
    (finding,) = findings(text)
    assert finding.rule == rule
    assert advice in finding.help


def test_a_changes_tuning_is_checked_at_the_changes_own_key():
    (finding,) = findings(SMALL + "[[change]]\nat = 2027-03-02T12:00:00Z\nsockets = 4\n")
    assert (finding.rule, finding.line, finding.key) == ("deck-too-small", 5, "change[1].sockets")


def test_a_smaller_pool_must_suit_the_old_overlap_too():
    change = {"at": DAY, "pool": lands(3), "dock_window": "20h", "gap": "52h"}
    assert "deck-too-small" in rules_broken(config(8, sockets=4, changes=[change]))


@pytest.mark.parametrize(("size", "rules"), [(4, ["deck-too-small"]), (5, [])])
def test_a_smaller_pool_needs_more_than_twice_the_old_overlap(size, rules):
    # 4 sockets with 44h of 72h leave 2 lands docked; with 20h, only 1.
    change = {"at": DAY, "pool": lands(size), "dock_window": "20h", "gap": "52h"}
    text = config(8, sockets=4, drift_out_window_frac=0.5, changes=[change])
    assert [f.rule for f in findings(text) if f.severity == "error"] == rules


def test_a_smaller_pool_that_is_too_small_either_way_is_reported_once():
    assert rules_broken(config(8, sockets=4, changes=[{"at": DAY, "pool": lands(4)}])) == [
        "deck-too-small"
    ]


def test_a_change_that_never_acts_alone_is_not_judged_alone():
    changes = [{"at": DAY, "pool": lands(2)}, {"at": 2 * DAY, "pool": lands(8)}]
    assert rules_broken(config(8, sockets=4, changes=changes)) == []
    assert rules_broken(config(8, sockets=4, changes=changes[:1])) == ["deck-too-small"]


@pytest.mark.parametrize(("hour", "warned"), [(0, False), (1, True), (43, True), (44, False)])
def test_a_new_epoch_is_warned_of_only_where_it_cuts(hour, warned):
    change = {"at": C + hour * 3600, "sockets": 4, "pool": lands(8)}
    assert rules_broken(config(changes=[change])) == ["change-cuts-docking"] * warned


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("gap = 28  # tide: ignore[bare-duration]", []),
        ("gap = 28  # on purpose # tide: ignore[dense-deck, bare-duration]", []),
        ("# tide: ignore[bare-duration]\ngap = 28", []),
        ('gap = 28\n[lint]\nignore = ["bare-duration"]', []),
        ("sockets = 1  # tide: ignore[bare-duration]\ngap = 28", ["bare-duration"]),
        ('gap = 28\n[labels]\na = "# tide: ignore[bare-duration]"', ["bare-duration"]),
        ("gap = 28  # tide: ignore[bare-durations]", ["bare-duration", "bad-value"]),
        ("gap = 0  # tide: ignore[window-fills-cycle]", ["window-fills-cycle", "bad-value"]),
        ('gap = 0\n[lint]\nignore = ["window-fills-cycle"]', ["window-fills-cycle", "bad-value"]),
    ],
)
def test_warnings_can_be_silenced_and_errors_cannot(text, rules):
    assert rules_broken(SMALL + text) == rules


@pytest.mark.parametrize(
    "text",
    [
        config(1001),
        config(sockets=65),
        config(sockets=lands(65)),
        config(changes=[{"at": n + 1} for n in range(1001)]),
        config(changes=[{"at": 2**62 + 1}]),
        config(gap=2**62),
        SMALL + "#" * 2**20,
        SMALL + "x = " + "[" * 5000 + "]" * 5000,
        SMALL + "x = " + "[" * 200 + "]" * 200,
        SMALL + "x" + ".x" * 100_000 + " = 1",
        "seed = " + "9" * 5000,
    ],
    ids=range(11),
)
def test_input_past_a_limit_is_refused(text):
    assert rules_broken(text) == ["over-limit"]


def schema_accepts(text):
    def plain(value):
        if isinstance(value, dict):
            return {key: plain(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [*map(plain, value)]
        return value.isoformat() if hasattr(value, "isoformat") else value

    return jsonschema.Draft7Validator(json_schema()).is_valid(plain(tomllib.loads(text)))


@pytest.mark.parametrize("name", ["mvp", "tier1", "colony", "upgrade", "players"])
def test_the_schema_accepts_the_examples(name):
    jsonschema.Draft7Validator.check_schema(json_schema())
    assert schema_accepts((EXAMPLES / f"{name}.toml").read_text())


HOSTS = {
    "{}\n" + SMALL: keys.TOP,
    SMALL + "[clock]\n{}": keys.CLOCK,
    '[clock]\nkind = "ticks"\n{}': keys.CLOCK.keys() - {"kind"},
    SMALL + "{}": keys.TIDE.keys() - {"pool"},
    "[tide]\n{}": ["pool"],
    SMALL + "[[change]]\nat = 5\n{}": keys.TIDE,
    SMALL + "[targets]\n{}": keys.TARGETS,
    SMALL + "[lint]\n{}": keys.LINT,
    SMALL + "[[player]]\n{}": keys.PLAYER,
    TICKS + "{}": keys.CALENDAR,
    TICKS + '[[calendar.event]]\nname = "e"\nevery = "9d"\n{}': [
        "offset",
        "lasts",
        *keys.EVENT_MARKS,
    ],
    TICKS + "[targets]\n{}": keys.PACING_TARGETS,
}
VALUES = [
    "1",
    "0",
    "-1",
    "24",
    "0.5",
    "true",
    '"2h"',
    '""',
    '"42"',
    "[]",
    "[1, 2]",
    '["x", "y", "z"]',
    "{}",
]


@pytest.mark.parametrize("host", HOSTS, ids=range(len(HOSTS)))
def test_the_schema_agrees_with_the_loader_on_every_key(host):
    for key in [*HOSTS[host], "nonsense"]:
        for value in VALUES:
            text = host.format(f"{key} = {value}")
            errors = {f.rule for f in findings(text) if f.severity == "error"}
            # The schema cannot read what is inside a string, or weigh one key against another.
            if not errors:
                assert schema_accepts(text), text
            elif value in ("true", "{}") or errors & {"unknown-key", "missing-key"}:
                assert not schema_accepts(text), text


@pytest.mark.parametrize(
    ("t", "meant"),
    [
        (2027, "2027-01-01T00:00:00Z"),
        (20270301, "2027-03-01T00:00:00Z"),
        (202703011700, "2027-03-01T17:00:00Z"),
        (1_798_761_600_000, "2027-01-01T00:00:00Z"),
        *((t, None) for t in (1000, 20271301, 10_000_000, 1_798_761_600, 10**12)),
    ],
)
def test_a_bare_time_that_looks_like_something_else_is_a_warning(t, meant):
    for text in (config(origin=t), config(changes=[{"at": t, "eviction_grace": 5}])):
        found = [(f.rule, f.help.split()[3].rstrip(",")) for f in findings(text)]
        assert found == ([("bare-time", meant)] if meant else [])


def test_a_stray_seed_gets_one_finding_and_a_safe_fix():
    assert rules_broken(SMALL + "[labels]\nseed = 4") == ["unknown-key"]
    (found,) = findings(config(changes=[{"at": 5, "seed": 4}]))
    assert "no change can alter the seed" in found.help
