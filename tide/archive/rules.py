"""Every lint rule of a card world. Each is defined beside its check."""

from tide.archive.reading import cards, layout, lint, merging, tidal_spec, versions, written
from tide.source.findings import DUPLICATE_ID, FORM_RULES, JSON_SYNTAX

RULES = {
    rule.name: rule
    for rule in (
        JSON_SYNTAX,
        DUPLICATE_ID,
        merging.REDEFINED_SHARED_CARD,
        cards.MISSING_HOOK,
        cards.UNKNOWN_KEYWORD,
        cards.UNKNOWN_EFFECT,
        versions.NEWER_GAME,
        written.UNKNOWN_TEMPLATE,
        written.UNKNOWN_SET,
        cards.STALE_NAME,
        written.WRONG_CARD_KIND,
        written.MISSING_THREAT,
        tidal_spec.ACT_COUNT,
        tidal_spec.WALKER_CLOSER,
        tidal_spec.NO_CHEAP_DISCARD,
        lint.MISSING_ASSET,
        lint.INERT_ON_HOOK,
        lint.INERT_BRACE,
        tidal_spec.FOREIGN_KEYWORD,
        tidal_spec.DECK_POLLUTION,
        tidal_spec.MISSING_PASSIVE,
        tidal_spec.WRONG_THREAT,
        tidal_spec.LIGHT_REWARD,
        tidal_spec.FOREIGN_RECALL,
        lint.UNPLAYABLE_CARD,
        layout.SKIPPED_FILE,
        lint.UNWINNABLE_WORLD,
        lint.UNREACHABLE_CARD,
        lint.DEAD_HOOK,
    )
}

RULES_IN_FORCE = {rule.name: rule for rule in FORM_RULES} | RULES
