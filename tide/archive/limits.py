"""How large a world, a game and a simulation may be. docs/reference/archive-files.md has each."""

from tide.common.arguments import as_integer
from tide.common.errors import QuestionError

SEEDS = 1 << 32

EFFECT_DEPTH = 8
EFFECT_STEPS = 64
DECK_CARDS = 200
ACTS = 20
TEMPLATES = 500
LARGEST_NUMBER = 1_000
WORLD_FILES = 100

PILE_CARDS = 1_000
NESTED_SWEEPS = 30
LOG_BYTES = 32 << 20
LOG_ACTIONS = 10_000

GAMES = 1_000_000
DEFAULT_GAMES = 2_000
DEFAULT_SEARCH_GAMES = 200
DEFAULT_ACTION_CAP = 500


def checked_seed(value: object) -> int:
    if not 0 <= (seed := as_integer("seed", value)) < SEEDS:
        message = f"A card world's seed runs from 0 to {SEEDS - 1} (32 bits), not {seed}."
        raise QuestionError(message)
    return seed
