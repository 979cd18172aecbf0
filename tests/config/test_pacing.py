"""`tide.pacing` and the pacing rules, against a walk over every tick."""

import copy
import re

import numpy as np
import pytest

import tide
from tests.config.contract_walk import faults, load, random_config, walk
from tests.worlds import MVP, SMALL, findings, rules_broken

COLONY = tide.preset("colony")
DAY = 1200
PACING_RULES = ("threat-count", "lull-too-long", "wrong-light")
EVENT = '[clock]\nkind = "ticks"\n[[calendar.event]]\nname = "e"\n'
OFFER = re.compile(
    r'For (\w), the nearest that works is (\w+) = "(.*?)"(?: with offset = "(.*?)")?'
)


def eclipse(**keys):
    return COLONY.with_values({f"calendar.event.eclipse.{key}": v for key, v in keys.items()})


def retimed(config, name, **timing):
    config = copy.deepcopy(config)
    config["calendar"]["event"]["abc".index(name)].update(timing)
    return config


def as_offered(config, offer):
    name, knob, value, offset = offer.groups()
    timing = {"offset": offset, knob: value} if offset else {knob: value}
    parse = load(config).units.parse
    return retimed(config, name, **{key: parse(text) for key, text in timing.items()})


@pytest.mark.parametrize("number", range(60))
def test_the_figures_warnings_and_fixes_equal_a_walk_over_every_tick(number):
    config = random_config(number)
    world = load(config)
    expected = [figures for figures, _ in walk(config, [*world.schedule().dockings(0, 300)])]
    paced = tide.pacing(world)
    assert [
        {key: row[key] for key in expected[0]} for row in paced.to_dict()["landings"]
    ] == expected
    for figure in ("threats", "longest_lull", "overlaps", "dockings_hit"):
        for pick, extreme in zip((min, max), paced.extremes(figure), strict=True):
            value = pick(row[figure] for row in expected)
            assert extreme == (value, tuple(r["month"] for r in expected if r[figure] == value))

    warnings = [finding for finding in world.warnings if finding.rule in PACING_RULES]
    before = faults(config)
    assert {finding.key for finding in warnings} == before
    assert sorted(paced.misses) == sorted(finding.message for finding in warnings)
    for finding in warnings:
        if offer := OFFER.search(finding.help):
            after = faults(as_offered(config, offer))
            assert finding.key not in after
            assert after < before or "would miss another" in finding.help


@pytest.mark.parametrize("number", range(100, 125))
def test_no_nearer_offset_or_every_works(number):
    config = random_config(number)
    event = config["calendar"]["event"][0] | {"threat": True, "lasts": 1}
    event.pop("needs", None)
    config["calendar"]["event"] = [event]
    config["targets"]["longest_lull"] = 1000
    if not faults(config):
        return
    world, every = load(config), event["every"]
    offer = OFFER.search(next(f.help for f in world.warnings if f.rule == "threat-count"))
    offsets = {
        offset: min((offset - event["offset"]) % every, (event["offset"] - offset) % every)
        for offset in range(every)
        if not faults(retimed(config, "a", offset=offset))
    }
    if offsets:
        assert offer[2] == "offset"
        assert offsets[world.units.parse(offer[3])] == min(offsets.values())
        return
    reach = abs(world.units.parse(offer[3]) - every) if offer else 30
    for nearer in range(max(every - reach + 1, 1), every + reach):
        assert faults(retimed(config, "a", every=nearer))


def test_the_preset_is_paced_alike_and_names_the_lands_of_its_own_landing():
    paced = tide.pacing(COLONY, speed="2x")
    assert (paced.alike, paced.own_landing, paced.misses) == (True, 12, ())
    first, *_, own = paced.to_dict()["landings"]
    # An eclipse from 4d 12h into each 10 days, for 3 hours; 10 ticks a second, doubled.
    assert (own["threats"], own["first_threat"], own["longest_lull"]) == (6, 5400, 10 * DAY - 150)
    assert (own["first_threat_seconds"], own["longest_lull_start"]) == (270, 5550)
    docked = [
        state.land for state in COLONY.schedule().docked_lands(132_000 + 5400) if state.docked
    ]
    assert [docking["land"] for docking in own["timeline"][0]["dockings"]] == docked
    assert first["timeline"][0]["dockings"] == [{"start": 3000, "end": 6600, "land": None}]


def test_the_period_that_is_offered_does_vary_the_runs():
    assert not tide.pacing(eclipse(every=tide.pacing(COLONY).varying_period())).alike


def test_a_landing_is_picked_by_keyword_or_by_the_config():
    for paced in (
        tide.pacing(COLONY, landing="late spring"),
        tide.pacing(COLONY, landing=np.int64(3)),
        tide.pacing(tide.loads(EVENT + "every = 900\n[calendar]\nlanding = 3")),
    ):
        assert [landing.month for landing in paced.landings] == [3]
    assert tide.pacing(tide.loads(EVENT + "every = 900")).to_dict()["run_epoch_tick"] is None


def test_an_overlap_is_listed_with_the_stretch_that_is_shared():
    landing = tide.pacing(eclipse(offset="2d 4h", needs=None), landing=1).landings[0]
    assert landing.clashes[0] == ("tidal-peak", "eclipse", 2 * DAY + 200, 2 * DAY + 300)


def test_stopping_keeps_the_landings_so_far_and_claims_nothing_of_the_rest():
    def stop(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(tide.Interrupted) as stopped:
        tide.pacing(COLONY, progress=stop)
    assert (len(stopped.value.so_far.landings), stopped.value.so_far.alike) == (3, False)


@pytest.mark.parametrize(
    ("world", "keywords", "words"),
    [
        (MVP, {}, "wall clock"),
        ("colony", {}, "tide.load"),
        (COLONY, {"speed": 0}, "not a speed"),
        (COLONY, {"landing": 13}, "1 to 12"),
        (tide.loads(EVENT + "every = 1\n[calendar]\ncontract_days = 99"), {}, "1,000,000"),
        (tide.loads(EVENT + "every = 1\n[calendar]\nmonths_per_season = 2501"), {}, "10,000"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(world, keywords, words):
    with pytest.raises(tide.QuestionError, match=words):
        tide.pacing(world, **keywords)


@pytest.mark.parametrize(
    ("keys", "message", "fix"),
    [
        ({"offset": "4d"}, "at hour 0 of run day 5", 'offset = "4d 6h".'),
        ({"offset": "4d 16h"}, "at hour 18 of run day 5", 'offset = "4d 15h".'),
        ({"needs": "night"}, "needs night", 'offset = "4d 18h".'),
        ({"lasts": "13h"}, "needs day", "Shorten `lasts`"),
        ({"every": "20d"}, "3 threats on every landing", '"15d"'),
        ({"threat": False}, "0 threats", "Add threat = true"),
    ],
)
def test_a_warning_says_what_is_wrong_and_what_works(keys, message, fix):
    (finding,) = eclipse(**keys).warnings
    assert message in finding.message
    assert fix in finding.help


@pytest.mark.parametrize(
    ("values", "fix"),
    [
        # The lull is `every` less the 3 hours that an eclipse lasts, and may equal its target.
        ({"longest_lull": "8d"}, 'every = "8d 3h" (in whole days, "8d").'),
        ({"longest_lull": "45h"}, 'every = "2d" with offset = "12h".'),
    ],
)
def test_the_every_that_just_meets_a_lull(values, fix):
    world = eclipse(needs=None).with_values(targets={"threats": None, **values})
    assert world.warnings[0].help.endswith(fix)


def test_an_offset_is_moved_back_past_the_start_of_its_period_if_that_is_nearer():
    text = EVENT + 'every = "1d"\noffset = "1h"\nneeds = "day"\n[calendar]\ndaylight = [12, 23]'
    assert findings(text)[0].help.endswith('offset = "22h 49 ticks" (in whole hours, "22h").')


def test_marks_and_targets_move_no_tick_and_ask_nothing_unless_given():
    bare = eclipse(threat=None, needs=None).with_values({"targets.threats": None})
    assert bare.game.events == COLONY.game.events
    assert rules_broken(EVENT + 'every = "30d"\nthreat = true') == []


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (EVENT + 'every = 9\nthreat = "yes"', "true or false"),
        (EVENT + "every = 9\nthreats = true", '"threat"'),
        (EVENT + 'every = 9\nneeds = "Night"', '"night"'),
        (EVENT + "every = 9\n[targets]\nthreats = 5", "[5, 5]"),
        (EVENT + "every = 9\n[targets]\nthreats = [6, 4]", "[4, 6]"),
        (EVENT + "every = 9\n[targets]\nthreats = [-1, 4]", "0 or more"),
        (EVENT + "every = 0\nthreat = true\n[targets]\nthreats = [4, 6]", "longer"),
        (SMALL + "[targets]\nthreats = [4, 6]", '"ticks"'),
    ],
)
def test_a_bad_pacing_key_gives_one_error(text, advice):
    (finding,) = findings(text)
    assert (finding.severity, advice in finding.help) == ("error", True)


def test_an_event_that_just_fills_the_light_can_be_moved_into_it():
    (finding,) = eclipse(lasts="12h").warnings
    assert 'offset = "4d 6h"' in finding.help


@pytest.mark.parametrize(
    ("every", "words"),
    [("20d", "3 threats on every landing"), ("16d", "3 threats on a landing in month 5 ")],
)
def test_a_warning_names_the_landing_unless_all_are_alike(every, words):
    assert words in tide.pacing(eclipse(every=every)).misses[0]


@pytest.mark.parametrize(
    ("timings", "most", "fix"),
    [
        # One start too many in 240 ticks. b must move back 3 to lose one, and a forward 10.
        ([(100, 30), (110, 2)], 5, 'For b, the nearest that works is offset = "109 ticks"'),
        # 2 and 4 starts, whatever the offsets. To lose one, a needs 120 ticks more, and b 20.
        ([(120, 0), (60, 0)], 5, 'For b, the nearest that works is every = "80 ticks"'),
    ],
)
def test_of_several_threats_the_one_that_need_move_least_is_offered(timings, most, fix):
    events = [
        {"name": name, "every": every, "offset": offset, "threat": True}
        for name, (every, offset) in zip("ab", timings, strict=True)
    ]
    calendar = {"ticks_per_hour": 240, "hours_per_day": 1, "daylight": [0, 1], "event": events}
    calendar |= {"contract_days": 1, "landing": 1}
    world = load(
        {"clock": {"kind": "ticks"}, "calendar": calendar, "targets": {"threats": [0, most]}}
    )
    assert fix in world.warnings[0].help


@pytest.mark.parametrize("number", [5000, 5516, 6146])
def test_a_threat_is_retimed_to_fill_in_where_the_others_are_few(number):
    config = random_config(number)
    help = next(each.help for each in load(config).warnings if each.rule == "threat-count")
    assert "targets.threats" not in faults(as_offered(config, OFFER.search(help)))
