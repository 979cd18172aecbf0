"""The lint rules of a world. `tide rules` and the rules page in the docs are made from these."""

from tide.source import Rule
from tide.source.rules import FORM_RULES


def _example(lands: int, *lines: str) -> str:
    pool = ", ".join(f'"{letter}"' for letter in "abcdefghijklm"[:lands])
    return "\n".join(("[tide]", f"pool = [{pool}]", *lines, ""))


WINDOW_EMPTY = Rule(
    "window-empty",
    "error",
    "The dock window is zero or less.",
    "A socket with no window never has a land.",
    _example(3, 'dock_window = "0h"'),
)
WINDOW_FILLS_CYCLE = Rule(
    "window-fills-cycle",
    "error",
    "The gap is zero or less, so the window fills the cycle.",
    "A socket would never stand empty, and absence is the point of the tide.",
    _example(3, 'gap = "0h"'),
)
SOCKETS_DIVIDE_CYCLE = Rule(
    "sockets-divide-cycle",
    "error",
    "The number of sockets does not divide the cycle (window + gap).",
    "Sockets take turns at even intervals, which must be whole seconds or ticks.",
    _example(9, "sockets = 7"),
)
DECK_TOO_SMALL = Rule(
    "deck-too-small",
    "error",
    "The pool has no more than twice the lands that overlap a round's seam.",
    "With so few lands, no deal can stop one land from being docked twice at once.",
    _example(4, "sockets = 4"),
)
TINT_OVERLAP = Rule(
    "tint-overlap",
    "error",
    "The arrival and drift-out fractions add up to more than 1.",
    "A land would be arriving and departing at once, and no blend of the two is defined.",
    _example(3, "arrival_window_frac = 0.8"),
)
DUPLICATE_LAND = Rule(
    "duplicate-land",
    "error",
    "A land is listed twice, or two differ only in case, spacing or Unicode form.",
    "Each land must dock once a round, and saves tell lands apart by their exact ids.",
    '[tide]\npool = ["tin", "salt", "kelp", "Tin"]\n',
)
CHANGE_ORDER = Rule(
    "change-order",
    "error",
    "A change is not later than the origin, or than the change before it.",
    "Each change builds on the one before, so their order must be the order of time.",
    _example(
        3,
        *("[[change]]", "at = 2027-06-01T00:00:00Z", "eviction_grace = 30"),
        *("[[change]]", "at = 2027-03-01T00:00:00Z", "eviction_grace = 15"),
    ),
)
SHORE_CAN_EMPTY = Rule(
    "shore-can-empty",
    "warning",
    "With several sockets, the window is shorter than the time between dockings.",
    "Several sockets are meant to keep some land in reach at all times.",
    _example(3, "sockets = 2", 'dock_window = "40h"', 'gap = "50h"'),
)
ROUND_TOO_LONG = Rule(
    "round-too-long",
    "warning",
    "A round takes longer than the round_length target.",
    "A round is the average wait for a missed land.",
    _example(7, "sockets = 2", "[targets]", 'worst_case = "20d"'),
)
WORST_CASE_TOO_LONG = Rule(
    "worst-case-too-long",
    "warning",
    "The longest possible wait passes the worst_case target.",
    "This is the figure in the promise to players: never longer than this.",
    _example(6, "sockets = 2"),
)
VIOLET_TOO_SHORT = Rule(
    "violet-too-short",
    "warning",
    "Violet shows for less than the visible_violet target.",
    "Violet is the only notice that a land is leaving, and should span an evening's play.",
    _example(3, "drift_out_window_frac = 0.2"),
)
FIXED_ROTATION = Rule(
    "fixed-rotation",
    "warning",
    "The pool has only one or two lands.",
    "Every round then repeats the one before, and there is nothing to discover.",
    _example(2),
)
REPETITIVE_DECK = Rule(
    "repetitive-deck",
    "warning",
    "The pool has no more lands than there are sockets.",
    "Every land is then back about once a cycle, so none is ever missed.",
    _example(4, "sockets = 4", 'dock_window = "40h"', 'gap = "48h"'),
)
DENSE_DECK = Rule(
    "dense-deck",
    "warning",
    "More than 4 lands overlap a seam, and the pool is smaller than that number squared.",
    "A round may then depend on all those before it, so queries slow down as the world ages.",
    _example(11, "sockets = 9"),
)
BARE_DURATION = Rule(
    "bare-duration",
    "warning",
    "A wall-clock window or gap is a bare number under 3,600.",
    "A bare number is seconds, and hours were probably meant.",
    _example(3, "gap = 28"),
)
BARE_TIME = Rule(
    "bare-time",
    "warning",
    "A wall-clock time is a bare number that looks like a year, a date or milliseconds.",
    "A bare number is Unix seconds, which puts these in 1970, or thousands of years off.",
    _example(3, "[clock]", "origin = 20270101"),
)
CHANGE_CUTS_DOCKING = Rule(
    "change-cuts-docking",
    "warning",
    "A new epoch sends a land away early, though the shore is empty at other times.",
    "Players lose part of a stay with no violet to warn them, and another time would avoid it.",
    _example(5, "[targets]", 'round_length = "15d"', 'worst_case = "27d"')
    + "[[change]]\nat = 2027-03-01T00:00:00Z\nsockets = 4\n",
)

_ALL = (
    *FORM_RULES,
    WINDOW_EMPTY,
    WINDOW_FILLS_CYCLE,
    SOCKETS_DIVIDE_CYCLE,
    DECK_TOO_SMALL,
    TINT_OVERLAP,
    DUPLICATE_LAND,
    CHANGE_ORDER,
    SHORE_CAN_EMPTY,
    ROUND_TOO_LONG,
    WORST_CASE_TOO_LONG,
    VIOLET_TOO_SHORT,
    FIXED_ROTATION,
    REPETITIVE_DECK,
    DENSE_DECK,
    BARE_DURATION,
    BARE_TIME,
    CHANGE_CUTS_DOCKING,
)
RULES = {rule.name: rule for rule in sorted(_ALL, key=lambda rule: rule.severity)}
