"""All that a program could use in the last release is still there, and gives the same answers.

Additions pass. Nothing else does.
"""

import json
import math
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from tests.release import surface
from tide.config.rules import CHANGE_CUTS_DOCKING


def recorded(name):
    return json.loads((surface.RECORDED / f"{name}.json").read_text())


NAMES, FLAGS, COMMANDS, EXPRESSIONS = map(recorded, ("names", "flags", "commands", "expressions"))

# What a release had wrong, by the start of the call and the path in its JSON, and the right answer.
CORRECTED = {
    # Two lands alternate, so no wait is longer than a round.
    ("recurrence pair.toml --format json", "longest_ahead"): 6 * 86_400,
    # The old world's targets are seconds, and were spelt as so many of the new world's ticks.
    ("diff mvp.toml colony.toml", "guarantees_lost"): ["violet shows for at least 4h"],
    ("diff mvp.toml colony.toml", "guarantees_gained"): ["some land is always docked"],
    # Every seed of the range was tried, and only one fits.
    ("seeds --preset tier1 --day 20820 --throughout ash-reef,202", "certainty/more_sightings"): 0,
    # It said that another time would avoid the cut, which is not so with several sockets.
    ("validate upgrade.toml --set change.1.at", "files/0/findings/0/why"): CHANGE_CUTS_DOCKING.why,
}
# What one question refused though another took it. Both take it now.
NO_LONGER_REFUSED = ("tide.recurrence(mvp, jobs=-3)", 'tide.odds(mvp, away="no")')


def losses(then, now, path=""):
    """Each place where `now` lacks something that `then` had, or has it otherwise."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from losses(value, now[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{path}/{place}")
    elif not is_same(then, now):
        yield f"{path} was {then!r}, and is {now!r}"


def is_same(then, now):
    if type(then) is type(now) is float:  # numpy's sums may differ in their last bits
        return math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-12)
    return type(then) is type(now) and then == now


def needed(described):
    """The parameters that a caller must give, of a name and of each of its members."""
    parameters = described.get("parameters", {})
    members = described.get("members", {})
    return {
        "needed": sorted(name for name in parameters if parameters[name]["needed"]),
        "members": {name: needed(member) for name, member in members.items()},
    }


def test_every_public_name_keeps_its_members_and_parameters():
    now = surface.names()
    assert list(losses(NAMES, now)) == []
    assert list(losses(needed({"members": NAMES}), needed({"members": now}))) == []


def test_every_flag_is_kept_and_no_new_one_is_needed():
    now = surface.flags()
    assert list(losses(FLAGS, now)) == []
    added = (now[name][flag] for name in FLAGS for flag in now[name].keys() - FLAGS[name].keys())
    assert not any("needed" in takes for takes in added)


@pytest.mark.parametrize("call", COMMANDS)
def test_a_command_answers_as_it_did(call):
    then = deepcopy(COMMANDS[call])
    for (start, path), right in CORRECTED.items():
        if call.startswith(start) and "json" in then:
            *outer, key = (int(part) if part.isdigit() else part for part in path.split("/"))
            reduce(getitem, outer, then["json"])[key] = right
    assert list(losses(then, surface.answer_of_command(call))) == []


@pytest.mark.parametrize("expression", [e for e in EXPRESSIONS if e not in NO_LONGER_REFUSED])
def test_the_library_answers_as_it_did(expression):
    assert list(losses(EXPRESSIONS[expression], surface.answer_of_expression(expression))) == []


def test_every_call_is_recorded():
    assert list(surface.commands()) == list(COMMANDS)
    assert surface.expressions() == list(EXPRESSIONS)


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"a": [1, {"b": 0.5, "c": 2}], "d": 3}, []),
        ({"a": [1, {"c": 0.5}]}, ["/a/1/b is gone"]),
        ({"a": [True, {"b": 0.5}]}, ["/a/0 was 1, and is True"]),
        ({"a": [1, {"b": 0.5001}]}, ["/a/1/b was 0.5, and is 0.5001"]),
        ({"a": [1]}, ["/a was [1, {'b': 0.5}], and is [1]"]),
    ],
)
def test_only_additions_pass(now, lost):
    assert list(losses({"a": [1, {"b": 0.5}]}, now)) == lost
