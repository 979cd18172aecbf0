"""Checks of any world's design: inert cards, parts that no game can reach, and missing images.

A world that fails them can still be played.
"""

import os
from os import PathLike

from tide.archive import effects as fx
from tide.archive.reach import Reach
from tide.archive.reading import examples
from tide.archive.reading.cards import Use
from tide.archive.reading.shipped import shared_cards
from tide.archive.reading.written import Mention, WrittenWorld
from tide.archive.world import HazardTemplate, Hook, PlayerTemplate, World
from tide.source import Rule
from tide.source.values import quoted, read_name, suggestion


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


_NO_PARTIAL_CLEAR = 'onPartialClear = { kind = "None" }\n'
_WINS = 'onCleared = { kind = "SurviveWorld" }\n'


def check_for_dead_ends(written: WrittenWorld, world: World) -> None:
    reach = Reach(world)
    _check_world_can_be_won(written, world, reach)
    _check_cards_can_be_reached(written, reach)
    _check_hooks_can_fire(written, world, reach)


UNWINNABLE_WORLD = Rule(
    "unwinnable-world",
    "warning",
    "No SurviveWorld can ever run, so the world cannot be won.",
    "Every game would be lost, or would never end.",
    examples.WHOLE_WORLD + _NO_PARTIAL_CLEAR + 'onCleared = { kind = "None" }\n',
)


def _check_world_can_be_won(written: WrittenWorld, world: World, reach: Reach) -> None:
    if reach.can_win:
        return
    why = "no card has SurviveWorld"
    for effect, owner, trigger, _ in written.uses:
        if isinstance(effect, fx.SurviveWorld) and owner:
            why = f"the SurviveWorld of {quoted(owner)} can never run"
            template = world.templates[owner]
            if owner not in reach.cards:
                why = f"{quoted(owner)} would win it, but never comes into play"
            elif isinstance(template, HazardTemplate):
                hooks = (hook for hook in template.hooks if hook == trigger)
                if reason := reach.why_hook_cannot_fire(template, next(hooks)):
                    why += f", since {reason}"
    help = "Let a card that comes into play lead to a SurviveWorld that can run."
    written.top.report(UNWINNABLE_WORLD, f"This world cannot be won: {why}.", help)


UNREACHABLE_CARD = Rule(
    "unreachable-card",
    "warning",
    "One of the world's own cards is in no deck, and nothing that can happen brings it.",
    "No player will ever see it.",
    examples.WHOLE_WORLD
    + _NO_PARTIAL_CLEAR
    + _WINS
    + '[cardTemplates.Rope]\nkind = "player"\nname = "Rope"\neffect = { kind = "None" }\n',
)


def _check_cards_can_be_reached(written: WrittenWorld, reach: Reach) -> None:
    for name, card in written.cards.items():
        if name not in reach.cards and not _is_shared(name, written):
            card.fields.place().report(
                UNREACHABLE_CARD,
                f"{quoted(name)} can never come into play.",
                "Put it in a deck or an offered boon set, let an effect add it, or remove it.",
                on_key=True,
            )


DEAD_HOOK = Rule(
    "dead-hook",
    "warning",
    "A hazard has an effect on a hook that can never fire.",
    "The card promises something that never happens.",
    examples.WHOLE_WORLD + _WINS + 'onPartialClear = { kind = "Damage", amount = 1 }\n',
)
_FIXES: dict[Hook, str] = {
    "onDiscarded": "Make it discardable",
    "onPartialClear": "Let a card hit it for less than its cost",
    "onCleared": "Let the player's cards reach its cost in one turn",
}


def _check_hooks_can_fire(written: WrittenWorld, world: World, reach: Reach) -> None:
    for name, card in written.cards.items():
        hazard = world.templates[name]
        if name not in reach.cards or not isinstance(hazard, HazardTemplate):
            continue
        for hook, effect in hazard.hooks.items():
            # A world need not give its player the means to clear a shared hazard.
            if effect == fx.Nothing() or (hook == "onCleared" and _is_shared(name, written)):
                continue
            if reason := reach.why_hook_cannot_fire(hazard, hook):
                message = f"{hook} of {quoted(name)} can never fire, since {reason}."
                help = f'{_FIXES[hook]}, or give this hook the kind "None".'
                card.fields.place(hook).report(DEAD_HOOK, message, help, on_key=True)


def _is_shared(name: str, written: WrittenWorld) -> bool:
    return name in shared_cards().ids or written.cards[name].path in written.shared_paths


MISSING_ASSET = Rule(
    "missing-asset",
    "error",
    "An asset key has no image in the folder given by --assets.",
    "The game would fall back to the starter's art (REQ-TIDAL-56).",
    '[assets]\nbackdropKey = "no-such-image"\n',
)

_IMAGE_ENDINGS = (".webp", ".png", ".jpg", ".jpeg", ".avif", ".gif", ".svg")


def check_assets(written: WrittenWorld, folder: str | PathLike[str]) -> None:
    images = _image_names(folder)
    for key, place in [*(written.assets.values() or _usual_keys(written)), *_inset_keys(written)]:
        if key not in images:
            message = f"The asset key {quoted(key)} has no image in {os.fspath(folder)}."
            help = suggestion(key, images, f"Add {key}.webp there, or fix the key.")
            place.report(MISSING_ASSET, message, help)


def _image_names(folder: str | PathLike[str]) -> set[str]:
    os.scandir(folder).close()  # os.walk would pass over a missing folder in silence.
    split = (os.path.splitext(name) for _, _, names in os.walk(folder) for name in names)
    return {stem for stem, ending in split if ending.lower() in _IMAGE_ENDINGS}


def _usual_keys(written: WrittenWorld) -> list[Mention]:
    """The asset keys that every world has.

    The game keeps these in its code, so its files do not name them.
    """
    keys = f"{written.id}-reality", "intrusion-overlay", f"{written.id}-cardfront"
    return [Mention(key, written.top) for key in keys]


def _inset_keys(written: WrittenWorld) -> list[Mention]:
    """The asset keys of a world's own cards. The art of shared ones lies with the starter's."""
    return [
        Mention(key, card.fields.place("insetKey"))
        for name, card in written.cards.items()
        if name not in shared_cards().ids and (key := card.fields.get("insetKey", read_name, None))
    ]
