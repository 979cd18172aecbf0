"""Checks of any world's design. A world that fails them can still be played."""

from tide.archive import effects as fx
from tide.archive.reading import examples
from tide.archive.reading.effects import Use
from tide.archive.reading.written import WrittenWorld
from tide.archive.world import PlayerTemplate
from tide.source import Rule
from tide.source.values import quoted


def lint(written: WrittenWorld) -> None:
    _check_cards_can_be_played(written)
    for use in written.uses:
        _check_hook_needs_no_selection(use)
    _check_brace(written)


UNPLAYABLE_CARD = Rule(
    "unplayable-card",
    "warning",
    "A player card that can never be played.",
    "It would only take up room in the hand.",
    examples.CARD + 'effect = { kind = "RecallPlayerDiscard" }\n',
)


def _check_cards_can_be_played(written: WrittenWorld) -> None:
    for name, card in written.cards.items():
        if isinstance(card.template, PlayerTemplate) and not card.template.ways:
            card.fields.place("effect").report(
                UNPLAYABLE_CARD,
                f"{quoted(name)} opens with an effect that works only on a hook, or its steps "
                "ask for selections that cannot agree.",
                "Open a Sequence with another effect, and let each step allow the same selection.",
                on_key=True,
            )


INERT_ON_HOOK = Rule(
    "inert-on-hook",
    "warning",
    "ReturnWorldCards, or another effect that needs a selection, is on a hook or the passive.",
    "Only a played card asks the player to select, so this does nothing (REQ-TIDAL-19).",
    examples.HAZARD + 'onCleared = { kind = "ReturnWorldCards", min = 1, max = 1 }\n',
)


def _check_hook_needs_no_selection(use: Use) -> None:
    if use.trigger != "played" and isinstance(use.effect, fx.Selecting):
        kind = fx.kind_of(use.effect)
        help = {
            "ReturnWorldCards": "To bring a hazard back, use AddWorldCardToDeck with bTop true.",
            "ReturnPlayerDiscardToTop": "Use RecallPlayerDiscard, which picks by a policy.",
        }.get(kind, "Move it to a player card, or use another effect.")
        use.fields.report(INERT_ON_HOOK, "kind", f"{kind} does nothing in {use.where}.", help)


INERT_BRACE = Rule(
    "inert-brace",
    "warning",
    "A card gives Brace, and no card that comes into play has ForceDestroy.",
    "Brace stops snatches and nothing else, so it does nothing here (REQ-TIDAL-26).",
    examples.CARD + 'effect = { kind = "Brace", amount = 1 }\n',
)


def _check_brace(written: WrittenWorld) -> None:
    live = (use.effect for use in written.live_uses())
    if any(isinstance(effect, fx.ForceDestroy) and effect.amount for effect in live):
        return
    for effect, owner, _, fields in written.uses:
        if isinstance(effect, fx.Brace):
            who = quoted(owner) if owner else "The passive"
            message = f"{who} gives Brace, and nothing in play has ForceDestroy."
            help = "Give a hazard ForceDestroy, or give this card another effect."
            fields.report(INERT_BRACE, "kind", message, help)
