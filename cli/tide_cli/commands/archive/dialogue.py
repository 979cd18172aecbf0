"""A person's side of a game: what they type, made into actions."""

from collections.abc import Sequence

from tide.archive.engine.actions import (
    Action,
    ChooseBoon,
    DiscardHazard,
    EndTurn,
    IllegalActionError,
    PlayCard,
)
from tide.archive.engine.legal import openings, other_cards, targets
from tide.archive.engine.state import Card, PlayerCard, State
from tide.archive.engine.table import find
from tide.archive.ways import Selection, Way
from tide.archive.wording import between
from tide_cli.commands.archive.prompts import Cancel, Quit, ask, say, select
from tide_cli.commands.archive.sitting import Sitting, show
from tide_cli.output.console import write_out
from tide_cli.render.blocks import Block, Text
from tide_cli.reports.archive import board
from tide_cli.reports.archive.narration import ending, narrate


def converse(sitting: Sitting) -> None:
    """Until the game ends, or the player leaves."""
    show(board.welcome(sitting.opened, sitting.log.seed, sitting.state, not sitting.moves))
    try:
        while sitting.state.status == "playing":
            _show_apart(*board.board(sitting.state))
            while not _obey(sitting, ask("")):
                pass
    except Quit:
        return
    _show_apart(ending(sitting.game))


def _show_apart(*blocks: Block) -> None:
    write_out(["\n"])
    show(blocks)


def _obey(sitting: Sitting, words: list[str]) -> bool:
    """True if the board should be shown again."""
    state = sitting.state
    match words:
        case []:
            return True
        case ["h" | "help" | "?"]:
            show(board.help_page(state.world))
        case ["p" | "pile"]:
            show(board.discard_pile(state))
        case ["u" | "undo"] if sitting.moves:
            sitting.undo()
            show([Text("Took back the last action.")])
            return True
        case ["u" | "undo"]:
            say("There is nothing to undo.")
        case _:
            return _act(sitting, words)
    return False


def _act(sitting: Sitting, words: list[str]) -> bool:
    before = sitting.state
    try:
        action = _action(before, words)
        taken = sitting.take(action)
    except Cancel as cancel:
        say(str(cancel) or "Cancelled.")
        return False
    except IllegalActionError as refusal:
        say(refusal.message)
        return False
    _show_apart(Text(narrate(before, action, taken)))
    return True


def _action(state: State, words: list[str]) -> Action:
    if state.offers:
        boons = {str(n): boon for n, boon in enumerate(state.offers[0].boons, 1)}
        if len(words) != 1 or words[0] not in boons:
            raise Cancel(f"Choose a boon first: type a number from 1 to {len(boons)}.")
        return ChooseBoon(boons[words[0]].id)
    match words:
        case ["e" | "end"] | ["end", "turn"]:
            return EndTurn()
        case ["d" | "discard", number]:
            return DiscardHazard(number)
        case [number] | ["play", number] if number.isdigit():
            return _play(state, number, None)
        case [number, aim] | [number, "on", aim] | ["play", number, aim] if number.isdigit():
            return _play(state, number, aim)
    raise Cancel(board.KEYS)


def _play(state: State, number: str, aim: str | None) -> PlayCard:
    """`aim` is the card to hit, or else to discard, if the player has already named it."""
    card, view = find(state.hand, number), state.view()
    if card is None:
        return PlayCard(number)  # The engine's refusal lists the hand.
    if not isinstance(card, PlayerCard):
        fix = f" To discard it, type d {number}." if card.template.discardable else ""
        raise Cancel(f"{card.template.name} is a hazard.{fix}")
    ways = [way for playable, way, _ in openings(view) if playable is card]
    if not ways:
        raise Cancel(f"{card.template.name} cannot be played: it {board.obstacle(view, card)}.")
    others = other_cards(view.cards, card)
    if aim is not None:
        ways = [
            way
            for way in ways
            if (find(targets(view.hazards, way), aim) if way.needs_target else None)
            or (not way.needs_target and way.needs_discard and find(others, aim))
        ]
        if not ways:
            raise Cancel(f"{card.template.name} cannot be played on {aim}.")
    way = _choose_way(state, ways, must_ask=aim is None and len(card.template.ways) > 1)
    target = discard = None
    if way.needs_target:
        target, aim = aim or _one_of("On which hazard?", targets(view.hazards, way)), None
    if way.needs_discard:
        discard = aim or _one_of("Discard which card?", others)
    return PlayCard(number, way.choice, target, discard, _returns(state, way), _recalls(state, way))


def _choose_way(state: State, ways: list[Way], must_ask: bool) -> Way:
    if len(ways) == 1 and not must_ask:
        return ways[0]
    show([board.ways_table(ways, state.world)])
    [number] = select("Which? ", [str(n + 1) for n in range(len(ways))])
    return ways[int(number) - 1]


def _one_of(question: str, cards: Sequence[Card]) -> str:
    if len(cards) == 1:
        return cards[0].id
    show([board.choices(question, cards)])
    return select("Which? ", [card.id for card in cards])[0]


def _returns(state: State, way: Way) -> tuple[str, ...]:
    hazards = state.view().hazards
    if not (way.returns and hazards):
        return ()
    how_many = between(way.returns.least, min(way.returns.most, len(hazards)), "hazard")
    show([board.choices(f"Shuffle {how_many} back into the world deck:", hazards)])
    return _several(hazards, way.returns)


def _recalls(state: State, way: Way) -> tuple[str, ...]:
    if not (way.recalls and state.player_discard):
        return ()
    show(board.discard_chooser(state, way.recalls))
    return _several(state.player_discard, way.recalls)


def _several(cards: Sequence[Card], wanted: Selection) -> tuple[str, ...]:
    prompt = "Which? " if wanted.least else "Which (Enter for none)? "
    return select(prompt, [card.id for card in cards], wanted.sizes)
