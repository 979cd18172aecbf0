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
from tide.archive.engine.cards import Card, PlayerCard, find
from tide.archive.engine.guards import hand_as_seen
from tide.archive.engine.legal import openings, other_cards, targets
from tide.archive.engine.state import State
from tide.archive.ways import Selection, Way
from tide.archive.wording import between
from tide_cli.commands.archive.prompts import Cancel, Quit, ask, say, select
from tide_cli.commands.archive.saved_game import SavedGame, show
from tide_cli.output.console import write_out
from tide_cli.render.blocks import Block, Text
from tide_cli.reports.archive import board, card_text
from tide_cli.reports.archive.narration import ending, narrate


def converse(saved: SavedGame) -> None:
    """Until the game ends, or the player leaves."""
    show(board.welcome(saved.opened, saved.log.seed, saved.state, not saved.moves))
    try:
        while saved.state.status == "playing":
            _show_apart(*board.board(saved.state))
            while not _obey(saved, ask("")):
                pass
    except Quit:
        return
    _show_apart(ending(saved.game))


def _show_apart(*blocks: Block) -> None:
    write_out(["\n"])
    show(blocks)


def _obey(saved: SavedGame, words: list[str]) -> bool:
    """True if the board should be shown again."""
    state = saved.state
    match words:
        case []:
            return True
        case ["h" | "help" | "?"]:
            show(board.help_page(state.world))
        case ["p" | "pile"]:
            show(board.discard_pile(state))
        case ["k" | "deck"]:
            show(card_text.own_deck(state))
        case ["r" | "read" | "card" | "cards" | "?", *name]:
            show(card_text.look_up(state, " ".join(name)))
        case ["u" | "undo"] if saved.moves:
            saved.undo()
            show([Text("Took back the last action.")])
            return True
        case ["u" | "undo"]:
            say("There is nothing to undo.")
        case _:
            return _act(saved, words)
    return False


def _act(saved: SavedGame, words: list[str]) -> bool:
    before = saved.state
    try:
        action = _action(before, words)
        taken = saved.take(action)
    except Cancel as cancel:
        say(str(cancel) or "Cancelled.")
        return False
    except IllegalActionError as refusal:
        say(refusal.message)
        return False
    _show_apart(Text(narrate(before, action, taken, as_seen=True)))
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
    card, view = find(hand_as_seen(state), number), state.view()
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
            if (find(targets(view, way), aim) if way.needs_target else None)
            or (not way.needs_target and way.needs_discard and find(others, aim))
        ]
        if not ways:
            why = (
                ": it is concealed"
                if find(view.hazards, aim) != find(view.unconcealed, aim)
                else ""
            )
            raise Cancel(f"{card.template.name} cannot be played on {aim}{why}.")
    way = _choose_way(state, ways, must_ask=aim is None and len(card.template.ways) > 1)
    target = discard = None
    if way.needs_target:
        target, aim = aim or _one_of("On which hazard?", targets(view, way)), None
    if way.needs_discard:
        discard = aim or _one_of("Discard which card?", others)
    return PlayCard(
        number,
        way.choice,
        target_id=target,
        discard_id=discard,
        destroy_ids=_destroys(others, way),
        return_ids=_returns(state, way),
        recall_ids=_recalls(state, way),
    )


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


def _destroys(others: Sequence[PlayerCard], way: Way) -> tuple[str, ...]:
    if not (way.destroys and others):
        return ()
    how_many = between(way.destroys.least, min(way.destroys.most, len(others)), "card")
    show([board.choices(f"Destroy {how_many}, for good:", others)])
    return _several(others, way.destroys)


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
