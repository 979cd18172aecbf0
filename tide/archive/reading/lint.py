"""Checks of a world's design. A world that fails them can still be played."""

from tide.archive import effects as fx
from tide.archive import rules
from tide.archive.reading.draft import Deck, Draft
from tide.archive.reading.effects import Use
from tide.archive.reading.fields import Place
from tide.archive.reading.shipped import shared_cards
from tide.archive.world import HazardTemplate, PlayerTemplate, Template
from tide.common.wording import counted
from tide.source.values import quoted

_ACTS = 3
_CHEAP_DAMAGE = 1


def lint(draft: Draft) -> None:
    _check_cards(draft)
    if draft.acts_place:
        _check_act_count(draft.acts, draft.acts_place)
        if all(act.whole for act in draft.acts):
            _check_closer(draft.acts)
            _check_cheap_discard(draft.acts[0], draft.templates())
    for use in draft.uses:
        if use.trigger != "played":
            _check_hook(use)
    _check_brace(draft)


def _check_cards(draft: Draft) -> None:
    for name, card in draft.cards.items():
        if card.in_world and name in shared_cards().ids:
            card.fields.place().report(
                rules.REDEFINED_SHARED_CARD,
                f"{quoted(name)} is a shared card, and is defined among this world's own.",
                "Move it to the shared cards, or give it an id of its own.",
                on_key=True,
            )
        if isinstance(card.template, PlayerTemplate) and not card.template.ways:
            card.fields.place("effect").report(
                rules.UNPLAYABLE_CARD,
                f"{quoted(name)} opens with an effect that works only on a hook, or its steps "
                "ask for selections that cannot agree.",
                "Open a Sequence with another effect, and let each step allow the same selection.",
                on_key=True,
            )


def _check_act_count(acts: list[Deck], place: Place) -> None:
    if len(acts) != _ACTS:
        message = f"The world has {counted(len(acts), 'act')}, and needs exactly {_ACTS}."
        help = "Add an act." if len(acts) < _ACTS else "Merge two acts, or remove one."
        place.report(rules.ACT_COUNT, message, help, on_key=True)
    for number, act in enumerate(acts, 1):
        if act.whole and not any(entry.copies for entry in act.entries):
            message = f"Act {number} has no cards."
            act.place.report(rules.ACT_COUNT, message, "Give it a hazard.", on_key=True)


def _check_closer(acts: list[Deck]) -> None:
    closer = shared_cards().closer
    help = f"List {quoted(closer)} once, last in the last act, with a count of 1."
    found = [entry for act in acts for entry in act.entries if entry.card.name == closer]
    if not found:
        message = f"The last act does not have {quoted(closer)}."
        acts[-1].place.report(rules.WALKER_CLOSER, message, help, on_key=True)
    for entry in found:
        if not acts[-1].entries or entry is not acts[-1].entries[-1]:
            message = f"{quoted(closer)} is listed before the end of the last act."
            entry.card.place.report(rules.WALKER_CLOSER, message, help)
        elif entry.copies != 1:
            message = f"{quoted(closer)} has a count of {entry.copies}, and must have 1."
            entry.card.place.report(rules.WALKER_CLOSER, message, help)


def _check_cheap_discard(act: Deck, catalog: dict[str, Template | None]) -> None:
    cards = [catalog.get(entry.card.name) for entry in act.entries if entry.copies]
    hazards = [card for card in cards if isinstance(card, HazardTemplate)]
    if hazards and len(hazards) == len(cards) and not any(map(_is_cheap_to_discard, hazards)):
        act.place.report(
            rules.NO_CHEAP_DISCARD,
            f"No hazard of act 1 can be discarded for {_CHEAP_DAMAGE} hp or less, with no snatch.",
            "Make one of them discardable, with a mild onDiscarded.",
            on_key=True,
        )


def _is_cheap_to_discard(hazard: HazardTemplate) -> bool:
    steps = list(fx.steps_of(hazard.on_discarded))
    snatches = any(isinstance(step, fx.ForceDestroy) and step.amount for step in steps)
    return hazard.discardable and not snatches and fx.damage(steps) <= _CHEAP_DAMAGE


def _check_hook(use: Use) -> None:
    effect, kind = use.effect, fx.kind_of(use.effect)
    where = f"{use.trigger} of {quoted(use.owner)}" if use.owner else "the passive"
    if isinstance(effect, fx.Selecting):
        help = {
            "ReturnWorldCards": "To bring a hazard back, use AddWorldCardToDeck with bTop true.",
            "ReturnPlayerDiscardToTop": "Use RecallPlayerDiscard, which picks by a policy.",
        }.get(kind, "Move it to a player card, or use another effect.")
        use.fields.report(rules.INERT_ON_HOOK, "kind", f"{kind} does nothing in {where}.", help)
    adds_to_deck = isinstance(effect, fx.OfferBoon) or (
        isinstance(effect, fx.AddsCard) and not fx.is_world_pile(effect.dest)
    )
    if adds_to_deck and use.trigger != "onCleared":
        message = f"{kind} in {where} adds to the player's deck."
        help = "Give cards in onCleared, or press with RecallPlayerDiscard."
        use.fields.report(rules.DECK_POLLUTION, "kind", message, help)


def _check_brace(draft: Draft) -> None:
    live = (use.effect for use in draft.live_uses())
    if any(isinstance(effect, fx.ForceDestroy) and effect.amount for effect in live):
        return
    for effect, owner, _, fields in draft.uses:
        if isinstance(effect, fx.Brace):
            who = quoted(owner) if owner else "The passive"
            message = f"{who} gives Brace, and nothing in play has ForceDestroy."
            help = "Give a hazard ForceDestroy, or give this card another effect."
            fields.report(rules.INERT_BRACE, "kind", message, help)
