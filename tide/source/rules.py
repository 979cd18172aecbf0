"""The rules about a file's form, which every kind of file shares."""

from dataclasses import replace

from tide.source.findings import Rule

TOML_SYNTAX = Rule(
    "toml-syntax",
    "error",
    "The file is not TOML, or not Unicode text.",
    "Nothing in the file can be trusted until it reads as TOML.",
    '[tide]\npool = ["tin", "salt", "kelp"]\ndock_window = 44h\n',
)
UNKNOWN_KEY = Rule(
    "unknown-key",
    "error",
    "A key or table that means nothing here.",
    "A misspelt key would be passed over, and its default used in silence.",
    '[tide]\npool = ["tin", "salt", "kelp"]\narrivalWindowFrac = 0.2\n',
)
MISSING_KEY = Rule(
    "missing-key",
    "error",
    "A key that has no default is left out.",
    "There is no sensible value to assume in its place.",
    "[tide]\nsockets = 1\n",
)
BAD_VALUE = Rule(
    "bad-value",
    "error",
    "A value of the wrong type, or outside its range.",
    "A guess at what was meant could differ from the game's guess.",
    '[tide]\npool = ["tin", "salt", "kelp"]\narrival_window_frac = "15%"\n',
)
OVER_LIMIT = Rule(
    "over-limit",
    "error",
    "The file, or something in it, is past a stated limit.",
    "Within the limits, answers are quick and every number fits the game's 64-bit integers.",
    '[tide]\npool = ["tin", "salt", "kelp"]\nsockets = 100\n',
)
NOT_PORTABLE = Rule(
    "not-portable",
    "warning",
    "A byte-order mark, UTF-16, a lone carriage return, TOML 1.1, or a bare integer of 2^63 or "
    "more.",
    "tide reads this, but the game's TOML parser may not.",
    'seed = 18446744073709551615\n[tide]\npool = ["tin", "salt", "kelp"]\n',
)

JSON_SYNTAX = Rule(
    "json-syntax",
    "error",
    "The file is not JSON, or not Unicode text.",
    "Nothing in the file can be trusted until it reads as JSON.",
    '{"worldId": "fog",}\n',
)
DUPLICATE_ID = Rule(
    "duplicate-id",
    "error",
    "A card, a boon set, a deck or a key is defined twice.",
    "All files merge into one catalog, so one of the two would be lost.",
    '[boonSets]\ngifts = ["Lamp", "Lamp"]\n',
)
JSON_NOT_PORTABLE = replace(NOT_PORTABLE, why="tide reads this, but the game's parser may not.")

FORM_RULES = (TOML_SYNTAX, UNKNOWN_KEY, MISSING_KEY, BAD_VALUE, OVER_LIMIT, NOT_PORTABLE)
