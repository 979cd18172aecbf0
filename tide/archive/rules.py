"""Every lint rule of a card world. Each is defined beside its check."""

from tide.archive.reading import (
    assets,
    cards,
    dead_ends,
    effects,
    keywords,
    layout,
    lint,
    merging,
    references,
    tidal_spec,
)
from tide.source.findings import DUPLICATE_ID, FORM_RULES, JSON_SYNTAX

RULES = {
    rule.name: rule
    for rule in (
        JSON_SYNTAX,
        DUPLICATE_ID,
        merging.REDEFINED_SHARED_CARD,
        cards.MISSING_HOOK,
        keywords.UNKNOWN_KEYWORD,
        effects.UNKNOWN_EFFECT,
        references.UNKNOWN_TEMPLATE,
        references.UNKNOWN_SET,
        keywords.STALE_NAME,
        references.WRONG_CARD_KIND,
        references.MISSING_THREAT,
        tidal_spec.ACT_COUNT,
        tidal_spec.WALKER_CLOSER,
        tidal_spec.NO_CHEAP_DISCARD,
        assets.MISSING_ASSET,
        lint.INERT_ON_HOOK,
        lint.INERT_BRACE,
        tidal_spec.FOREIGN_KEYWORD,
        tidal_spec.DECK_POLLUTION,
        lint.UNPLAYABLE_CARD,
        layout.SKIPPED_FILE,
        dead_ends.UNWINNABLE_WORLD,
        dead_ends.UNREACHABLE_CARD,
        dead_ends.DEAD_HOOK,
    )
}

RULES_IN_FORCE = {rule.name: rule for rule in FORM_RULES} | RULES
