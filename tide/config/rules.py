"""Every lint rule of a world. `tide rules` and the rules page in the docs are made from these."""

from tide.config.checks import calendar, changes, doubtful, impossible, names, numbers, pacing
from tide.config.lint import CHANGE_CUTS_DOCKING
from tide.config.read_players import PLAYER_RULES
from tide.source.rules import FORM_RULES

ROUND_TOO_LONG = doubtful.round_too_long.rule
WORST_CASE_TOO_LONG = doubtful.worst_case_too_long.rule
VIOLET_TOO_SHORT = doubtful.violet_too_short.rule

_ALL = (
    *FORM_RULES,
    *(check.rule for check in impossible.CHECKS),
    names.DUPLICATE_LAND,
    changes.CHANGE_ORDER,
    *(check.rule for check in doubtful.CHECKS),
    numbers.BARE_DURATION,
    numbers.BARE_TIME,
    CHANGE_CUTS_DOCKING,
    changes.EMPTY_CHANGE,
    calendar.OFFSET_PAST_PERIOD,
    calendar.AMBIGUOUS_LANDING,
    *pacing.RULES,
    *PLAYER_RULES,
)
RULES = {rule.name: rule for rule in sorted(_ALL, key=lambda rule: rule.severity)}
