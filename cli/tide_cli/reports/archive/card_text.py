"""Reading cards during a game: any card's text, and one's own deck."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tide.archive import effects as fx
from tide.archive.engine.cards import Card, find
from tide.archive.engine.guards import hand_as_seen
from tide.archive.engine.state import State
from tide.archive.wording import describe, describe_hook
from tide.archive.world import HazardTemplate, PlayerTemplate, Template, World
from tide.common.wording import listed, sentence
from tide.source.values import likeness, quoted, suggestion
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text
from tide_cli.reports.archive.common import numbers


def effect_words(template: PlayerTemplate, exhaust: bool, world: World) -> str:
    words = [", ".join(template.keywords) + "."] if template.keywords else []
    words.append(sentence(describe(template.effect, world)))
    return " ".join([*words, "Exhausts."] if exhaust else words)


def hazard_words(template: HazardTemplate, world: World) -> str:
    if template.is_face_down:
        stays = "" if template.discardable else " Cannot be discarded."
        return f"It takes {template.light_needed:g} light to read it or aim at it.{stays}"
    rules = [", ".join(template.keywords) + "."] if template.keywords else []
    hooks = {
        "Each turn": template.on_end_of_turn,
        "Hit": template.on_partial_clear,
        "Cleared": template.on_cleared,
        "Discarded": template.on_discarded if template.discardable else fx.Nothing(),
    }
    for when, effect in hooks.items():
        if effect != fx.Nothing():
            rules.append(f"{when}: {describe_hook(effect, world)}.")
    if not template.discardable:
        rules.append("Cannot be discarded.")
    elif template.on_discarded == fx.Nothing():
        rules.append("Free to discard.")
    return " ".join(rules)


def look_up(state: State, wanted: str) -> Iterator[Block]:
    """By a card's number or part of its name. With neither, every card of the world."""
    world = state.world
    in_sight: list[Card] = [*hand_as_seen(state), *state.player_discard, *state.player_draw]
    templates = list(world.templates.values())
    if card := find(in_sight, wanted):
        found: list[Template] = [card.template]
    else:
        found = [each for each in templates if likeness(wanted) == likeness(each.name)] or [
            each for each in templates if likeness(wanted) in likeness(each.name)
        ]
    if found:
        yield Facts([(template.name, _text(template, world)) for template in found])
    else:
        help = suggestion(wanted, (each.name for each in templates), "Type r alone to read all.")
        yield Text(f"There is no card {quoted(wanted)} to read. {help}", "warning")


def own_deck(state: State) -> Iterator[Block]:
    """By name, since the order of the deck is hidden."""
    view = state.view()
    piles = [
        _by_id([*view.memory.player_top, *view.memory.unseen_cards]),
        _by_id(card.template for card in view.cards),
        _by_id(card.template for card in view.player_discard),
    ]
    yield Heading("Your cards, by name")
    yield Table(
        [
            Column("Card"),
            *numbers("Deck", "Hand", "Discards", "Energy"),
            Column("Effect", wrap=True),
        ],
        [
            (
                template.name,
                *(str(pile[template.id] or "-") for pile in piles),
                str(template.energy_cost),
                effect_words(template, template.exhaust, state.world),
            )
            for template in map(state.world.player_template, sorted(set().union(*piles)))
        ],
    )
    if top := view.memory.player_top:
        yield Text(f"On top of the deck: {listed((each.name for each in top), 'and then')}.")


def _by_id(templates: Iterable[PlayerTemplate]) -> Counter[str]:
    return Counter(template.id for template in templates)


def _text(template: Template, world: World) -> str:
    if isinstance(template, PlayerTemplate):
        return f"{template.energy_cost} energy. {effect_words(template, template.exhaust, world)}"
    cost = "" if template.is_face_down else f"A hazard, cleared by {template.cost} progress. "
    return cost + hazard_words(template, world)
