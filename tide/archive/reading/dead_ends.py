"""Checks for the parts of a playable world that no game can reach."""

from tide.archive import effects as fx
from tide.archive.reach import Reach
from tide.archive.reading import examples
from tide.archive.reading.shipped import shared_cards
from tide.archive.reading.written import WrittenWorld
from tide.archive.world import HazardTemplate, Hook, World
from tide.source import Rule
from tide.source.values import quoted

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
