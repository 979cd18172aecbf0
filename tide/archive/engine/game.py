"""Setting a game up, and taking one action in it."""

from typing import NamedTuple, SupportsIndex

from tide.archive.engine.actions import Action, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.cards import Hazard, PlayerCard
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.guards import check
from tide.archive.engine.in_play import GameInPlay, quickly
from tide.archive.engine.resolve import resolve, run_hook
from tide.archive.engine.state import State
from tide.archive.engine.turn import end_turn, start_turn
from tide.archive.events import (
    BoonChosen,
    CardPlayed,
    Event,
    GameEnded,
    HazardDiscarded,
    Origin,
)
from tide.archive.limits import checked_seed
from tide.archive.world import Copies, World
from tide.common.arguments import as_instance


class Step(NamedTuple):
    """A state, and the events that led to it, in order."""

    state: State
    events: tuple[Event, ...]


def start(world: World, seed: SupportsIndex) -> Step:
    """The opening of the game that `seed` deals.

    A seed is any integer from 0 to 2^32 - 1. Another number raises ValueError, and another type
    TypeError.

    >>> from tide import archive
    >>> state, events = archive.start(archive.preset(), seed=1)
    >>> [card.id for card in state.hand]
    ['14', '15', '4', '5', '7', '6']
    """
    game = set_up(checked_world(world), checked_seed(seed))
    return Step(game.state(), tuple(game.events))


def step(state: State, action: Action) -> Step:
    """The state after `action`. `state` is left as it was.

    An illegal action raises IllegalActionError, and anything but an action TypeError.

    >>> from tide import archive
    >>> state = archive.start(archive.preset(), seed=1).state
    >>> archive.step(state, archive.EndTurn()).events[0]
    TurnEnded(turn=1)
    """
    check(as_instance(State, "state", state, "the `state` that start or step gave"), action)
    game = GameInPlay(state)
    carry_out(game, action)
    return Step(game.state(), tuple(game.events))


def checked_world(world: object) -> World:
    return as_instance(World, "world", world, "a world from archive.preset() or archive.load()")


def set_up(world: World, seed: int) -> GameInPlay:
    return deal(unshuffled(world), seed)


def unshuffled(world: World) -> State:
    """The cards of every game in this world, made but not yet dealt."""
    game = GameInPlay(State(world, seeded(0), light=world.start_light))
    game.player_draw = tuple(map(game.mint_player_card, _each(world.starter_deck)))
    first, *later = [tuple(map(game.mint_hazard, _each(act.cards))) for act in world.acts]
    game.world_draw, game.later_acts = first, tuple(later)
    return game.state()


def deal(cards: State, seed: int) -> GameInPlay:
    game = GameInPlay(cards)
    game.dice = Dice(seeded(seed))
    game.player_draw = game.dice.shuffled(game.player_draw)
    game.world_draw = game.dice.shuffled(game.world_draw)
    start_turn(game)
    return game


def carry_out(game: GameInPlay, action: Action) -> None:
    """Change the game by an action that is known to be legal."""
    if isinstance(action, PlayCard):
        _play(game, action)
    elif isinstance(action, EndTurn):
        end_turn(game)
    elif isinstance(action, DiscardHazard):
        _discard(game, action.card_id)
    else:
        _take_boon(game, action.template_id)
    if game.status != "playing":
        game.events.append(GameEnded(game.status, game.cause))


def _each(deck: tuple[Copies, ...]) -> list[str]:
    return [template_id for template_id, copies in deck for _ in range(copies)]


def _play(game: GameInPlay, play: PlayCard) -> None:
    card = game.take_from_hand(play.card_id, PlayerCard)
    if not card.exhaust:
        game.player_discard = (card, *game.player_discard)
    game.energy -= card.template.energy_cost
    game.events.append(CardPlayed(card, card.exhaust))
    by = quickly(Origin, ("played", card))
    for effect in card.template.steps[play.choice]:
        resolve(game, effect, by, play)


def _discard(game: GameInPlay, card_id: str) -> None:
    hazard = game.take_from_hand(card_id, Hazard)
    game.events.append(HazardDiscarded(hazard))
    run_hook(game, hazard.template.on_discarded, "onDiscarded", hazard)


def _take_boon(game: GameInPlay, template_id: str) -> None:
    offer, later = game.offers[0], game.offers[1:]
    still_open = (offer._replace(picks_left=offer.picks_left - 1),) if offer.picks_left > 1 else ()
    game.offers = still_open + later
    card = game.mint_player_card(template_id)
    if offer.to_discard:
        game.player_discard = (card, *game.player_discard)
    else:
        game.hand += (card,)
    game.events.append(BoonChosen(card, "playerDiscard" if offer.to_discard else "hand"))
