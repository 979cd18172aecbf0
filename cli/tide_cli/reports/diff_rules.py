"""The words for a breaking edit and for each kind of concern, and the rules that they break."""

from typing import NamedTuple

from tide.planning.changes.concerns import Kind
from tide.source import Rule

BREAKING = Rule(
    "breaking-edit",
    "error",
    "The edit alters dockings that have begun, or the round under way.",
    "The whole schedule comes from the config, so saves would no longer match it.",
)


class ConcernWords(NamedTuple):
    """`label` heads a concern in a list; `one` and `many` count its kind in the verdict."""

    label: str
    one: str
    many: str
    rule: Rule
    help: str


def _warning(name: str, summary: str, why: str) -> Rule:
    return Rule(name, "warning", summary, why)


CONCERNS: dict[Kind, ConcernWords] = {
    "target": ConcernWords(
        "Target",
        "a target missed",
        "targets missed",
        _warning(
            "target-missed",
            "The edit takes the world past one of its targets.",
            "A target is the most that you said players should put up with.",
        ),
        "Change the edit, or move the target under [targets] if you mean it.",
    ),
    "promise": ConcernWords(
        "Wait",
        "a wait that can pass the promise",
        "changes where a wait can pass the promise",
        _warning(
            "promise-broken",
            "Across a change, a land can stay away past the guaranteed longest wait.",
            "The guarantee holds between changes, but not always across one.",
        ),
        "`tide plan` looks for a date that keeps the promise.",
    ),
    "cut": ConcernWords(
        "Cut short",
        "lands sent away unwarned",
        "times that lands are sent away unwarned",
        _warning(
            "cut-before-violet",
            "A change sends a land away before its violet shows.",
            "Violet is the only warning that players get before a land leaves.",
        ),
        "`tide plan` looks for the date that cuts the least.",
    ),
    "guarantee": ConcernWords(
        "Guarantee",
        "a guarantee lost",
        "guarantees lost",
        _warning(
            "guarantee-lost",
            "Something that held for every seed no longer does.",
            "Players, or the game's code, may have come to count on it.",
        ),
        "Check that you mean to give it up.",
    ),
    "run": ConcernWords(
        "Run",
        "other dockings in the run",
        "changes to the run's dockings",
        _warning(
            "run-differs",
            "Counting days from the landing, a player meets other dockings.",
            "The calendar and the landing decide which ticks a run covers.",
        ),
        "Check that you mean to change runs that are under way.",
    ),
    "event": ConcernWords(
        "Event",
        "events lost from the run",
        "kinds of event lost from the run",
        _warning(
            "event-lost",
            "An event comes fewer times in the contract.",
            "A contract's pace depends on how many events fall in it.",
        ),
        "`tide calendar --pacing` shows the contract for each landing.",
    ),
    "unproved": ConcernWords(
        "Not proved",
        "something not proved",
        "things not proved",
        _warning(
            "not-proved",
            "Part of the edit could not be checked.",
            "What was not looked at may still do harm.",
        ),
        "Check that part before you merge.",
    ),
    "deleted": ConcernWords(
        "Deleted",
        "a world deleted",
        "worlds deleted",
        _warning(
            "world-deleted",
            "A world's config is gone.",
            "If the world is live, its players' saves depend on that file.",
        ),
        "If it was renamed, commit the rename apart from the edit, so that git can follow it.",
    ),
}
RULES = {rule.name: rule for rule in (BREAKING, *(words.rule for words in CONCERNS.values()))}
