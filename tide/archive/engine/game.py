"""Setting a game up, taking one action in it, and starting and ending a turn."""

from typing import NamedTuple, SupportsIndex

from tide.archive.effects import AddWorldCardToDeck, DealProgressAll, Effect, Sequence, parts
from tide.archive.engine.actions import Action, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import check, discardable, openings
from tide.archive.engine.resolve import resolve, run_hook
from tide.archive.engine.state import (
    Hazard,
    PlayerCard,
    State,
    hazards_in,
    player_cards_in,
    without,
)
from tide.archive.events import (
    BoonChosen,
    CardPlayed,
    CardsSnatched,
    Event,
    GameEnded,
    HazardDiscarded,
    Origin,
    SnatchesBraced,
    TurnEnded,
    TurnStarted,
)
from tide.archive.limits import checked_seed
from tide.archive.world import HAND_SIZE, Copies, World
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
    by = Origin("played", card)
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


def start_turn(game: GameInPlay) -> int:
    """Settle light and energy, refill the hand, and snatch. Says how many player cards came."""
    if game.light:
        game.light -= 1
    game.energy += 1
    game.events.append(TurnStarted(game.turns_ended + 1))
    held = len(hazards_in(game.hand))
    game.draw_hazards(2 if held < 2 else 1 if held < HAND_SIZE else 0)
    drawn = game.draw_player_cards(HAND_SIZE - len(game.hand))
    if game.snatch:
        _resolve_snatches(game)
    return drawn


def end_turn(game: GameInPlay) -> None:
    game.turns_ended += 1
    game.events.append(TurnEnded(game.turns_ended))
    for hazard in hazards_in(game.hand):
        run_hook(game, hazard.template.on_end_of_turn, "onEndOfTurn", hazard)
        if game.status != "playing":
            return
    game.discard(tuple(player_cards_in(game.hand)))
    game.progress = {}
    run_hook(game, game.world.passive, "onEndOfTurnPassive", None)
    if game.status != "playing":
        return
    if start_turn(game) == 0:
        game.lose("noPlayerCards")
    elif _is_exhausted(game):
        game.lose("exhausted")
    elif _is_livelocked(game):
        game.lose("worldLivelock")


def _resolve_snatches(game: GameInPlay) -> None:
    braced = min(game.brace, game.snatch)
    snatches, game.snatch = game.snatch - braced, 0
    if braced:
        game.brace -= braced
        game.events.append(SnatchesBraced(braced))
    if snatches and (taken := game.dice.shuffled(player_cards_in(game.hand))[:snatches]):
        game.hand = without(game.hand, taken)
        game.events.append(CardsSnatched(taken))


def _is_exhausted(game: GameInPlay) -> bool:
    if game.player_draw or game.player_discard or game.world_draw or game.later_acts:
        return False
    view = game.glance()
    return not openings(view, ignoring_energy=True) and not discardable(view)


def _is_livelocked(game: GameInPlay) -> bool:
    if game.world_draw or game.later_acts or hazards_in(game.hand):
        return False
    cards = (*player_cards_in(game.hand), *game.player_draw, *game.player_discard)
    return not any(_brings_a_hazard(card.template.effect) for card in cards)


def _brings_a_hazard(effect: Effect) -> bool:
    """Whether playing an effect can bring a hazard into a game that has none.

    With no hazard to hit, a card that opens by hitting them all can never be played.
    """
    if isinstance(effect, Sequence) and isinstance(effect.steps[0], DealProgressAll):
        return False
    return any(isinstance(part, AddWorldCardToDeck) for part in (effect, *parts(effect)))
