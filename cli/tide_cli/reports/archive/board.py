"""What a player sees: the board, the choosers, the help and the text of any card."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tide.archive import effects as fx
from tide.archive.engine.legal import hand_as_seen, openings, targets
from tide.archive.engine.outlook import tide_outlook
from tide.archive.engine.state import Card, Hazard, Offer, PlayerCard, State, View, find
from tide.archive.ways import Selection, Way
from tide.archive.wording import between, describe, describe_hook
from tide.archive.world import HazardTemplate, PlayerTemplate, Template, World
from tide.common.wording import counted, listed, sentence
from tide.source.values import likeness, quoted, suggestion
from tide_cli.render.blocks import Block, Column, Facts, Heading, Table, Text, numbers
from tide_cli.reports.archive.common import OpenedCards, act_name
from tide_cli.reports.archive.narration import labels, progress_words, recall_words

KEYS = (
    "Type a card's number to play it, d NUMBER to discard a hazard, e to end the turn, h for help."
)

_NUMBER = Column("No.", right=True)
_ENERGY = Column("Energy", right=True, least_width=6)
_PROGRESS = Column("Progress", right=True, least_width=8)
_COMMANDS = (
    ("4", "Play card 4. You are asked for whatever it needs; c cancels."),
    ("4 14", "Play card 4 on card 14."),
    ("d 14", "Discard hazard 14."),
    ("e", "End the turn."),
    ("p", "Look through the discard pile."),
    ("k", "Look through your deck and all your other cards."),
    ("r door", "Read a card, by its name or its number. r alone reads them all."),
    ("u", "Undo the last action."),
    ("Enter", "Show the board again."),
    ("q", "Save and quit."),
)
_RULES = (
    "Progress clears a hazard, and is lost when the turn ends. Hazards stay in your hand, where "
    "each takes the place of a card. You lose at 0 hp, or if a turn brings you no card."
)


def welcome(opened: OpenedCards, seed: int, state: State, is_new: bool) -> Iterator[Block]:
    display = state.world.display
    yield Heading(display.name or state.world.id)
    yield Facts([("World", opened.described), ("Seed", str(seed))])
    if is_new:
        yield from (Text(text, "dim") for text in (display.tagline, display.story) if text)
    yield Text(KEYS)


def help_page(world: World) -> Iterator[Block]:
    yield Facts(_COMMANDS)
    yield Text(_RULES)
    if world.concealable:
        yield Text("Light falls by 1 each turn. A hazard is concealed while it needs more light.")
    if world.passive != fx.Nothing():
        yield Text(f"Passive, at the end of each turn: {describe_hook(world.passive, world)}.")
    if world.display.help:
        yield Facts([("-", line) for line in world.display.help])


def board(state: State) -> Iterator[Block]:
    view, world = state.view(), state.world
    yield Heading(f"Turn {state.turn}, {act_name(world, state.act)}")
    yield Text(_meters(state))
    if view.hazards:
        yield Table(
            [_NUMBER, Column("Hazard"), _PROGRESS, Column("Rules", wrap=True)],
            [_hazard_row(hazard, state) for hazard in view.hazards],
        )
    if view.cards:
        playable = {card.id for card, _, _ in openings(view)}
        yield Table(
            [_NUMBER, Column("Card"), _ENERGY, Column("Effect", wrap=True)],
            [_card_row(card, view, world, card.id in playable) for card in view.cards],
        )
    if view.offer:
        yield from _offer(view.offer, world)
    elif any(isinstance(effect, fx.RecallPlayerDiscard) for _, effect in world.effects()):
        yield _outlook(state)


def obstacle(view: View, card: PlayerCard) -> str:
    """Why a card cannot be played now, to follow "it"."""
    if not card.template.ways:
        return "has no effect that a player can use"
    if card.template.energy_cost > view.energy:
        return f"needs {card.template.energy_cost} energy"
    way = card.template.ways[0]
    if way.needs_target and not targets(view, way):
        return "needs a hazard that it can hit"
    if way.needs_discard and len(view.cards) < 2:
        return "needs another card to discard"
    if way.destroys and way.destroys.least >= len(view.cards):
        return f"needs {counted(way.destroys.least, 'other card')} to destroy"
    if isinstance(way.opening, fx.DealProgressAll) and not view.hazards:
        return "needs a hazard in hand"
    if isinstance(way.opening, fx.ExileTopWorldCards) and not view.can_exile:
        return "needs a hazard in the world deck that it can remove"
    if way.returns and way.returns.least > len(view.hazards):
        return f"needs {counted(way.returns.least, 'hazard')} in hand"
    return f"needs {counted(way.recalls.least if way.recalls else 1, 'card')} in the discard pile"


def discard_pile(state: State) -> Iterator[Block]:
    if state.player_discard:
        yield Heading("Your discards, the latest first")
        yield _discards(state)
    else:
        yield Text("The discard pile is empty.")


def discard_chooser(state: State, wanted: Selection) -> Iterator[Block]:
    most = min(wanted.most, len(state.player_discard))
    order = " The first that you type goes uppermost." if most > 1 else ""
    yield Heading(f"Put {between(wanted.least, most, 'discard')} on top of your deck.{order}")
    yield _discards(state)


def choices(question: str, cards: Sequence[Card]) -> Text:
    return Text(f"{question} {labels(cards, 'or')}")


def ways_table(ways: Sequence[Way], world: World) -> Facts:
    effects = (sentence(describe(fx.Sequence(way.steps), world)) for way in ways)
    return Facts([(str(number), effect) for number, effect in enumerate(effects, 1)])


def _meters(state: State) -> str:
    meters = [f"{state.hp} hp", f"{state.energy} energy"]
    meters += [f"{state.light} light"] if state.world.has_light else []
    meters += [f"{state.brace} brace"] if state.brace else []
    meters += [f"{counted(state.snatch, 'snatch', 'snatches')} to come"] if state.snatch else []
    return (
        f"{', '.join(meters)}. Deck {len(state.player_draw)}, "
        f"discards {len(state.player_discard)}, world deck {len(state.world_draw)}."
    )


def _hazard_row(hazard: Hazard, state: State) -> Sequence[str]:
    progress = progress_words(hazard, state.progress.get(hazard.id, 0))
    return hazard.id, hazard.template.name, progress, hazard_words(hazard.template, state.world)


def _card_row(card: PlayerCard, view: View, world: World, is_playable: bool) -> Sequence[str]:
    effect = effect_words(card.template, card.exhaust, world)
    if not is_playable:
        effect += f" ({sentence(obstacle(view, card))})"
    return card.id, card.template.name, str(card.template.energy_cost), effect


def _discards(state: State) -> Table:
    def row(card: PlayerCard) -> Sequence[str]:
        marks = {"modified": card.modified, "exhausts": card.exhaust}
        return (
            card.id,
            card.template.name,
            str(card.template.energy_cost),
            ", ".join(mark for mark, is_set in marks.items() if is_set) or "-",
            effect_words(card.template, False, state.world),
        )

    columns = [_NUMBER, Column("Card"), _ENERGY, Column("State"), Column("Effect", wrap=True)]
    return Table(columns, map(row, state.player_discard))


def _offer(offer: Offer, world: World) -> Iterator[Block]:
    more = f" ({offer.picks_left} picks left)" if offer.picks_left > 1 else ""
    yield Heading(f"{offer.set_name}: choose a boon by its number{more}")
    yield Table(
        [_NUMBER, Column("Boon"), _ENERGY, Column("Effect", wrap=True)],
        [
            (str(number), boon.name, str(boon.energy_cost), effect_words(boon, boon.exhaust, world))
            for number, boon in enumerate(offer.boons, 1)
        ],
    )


def _outlook(state: State) -> Text:
    outlook = tide_outlook(state)
    returns = [recall_words(recall) for recall in outlook.certain]
    if outlook.by_chance:
        returns.append(f"{counted(outlook.by_chance, 'card')} that chance will decide")
    words = ", then ".join(returns) or "nothing"
    return Text(f"If the turn ends now, the tide returns {words}.", "violet")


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
    """The text of cards, by a number or part of a name. With neither, every card of the world."""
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
    """The player's cards by name, since the order of the deck is hidden."""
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
