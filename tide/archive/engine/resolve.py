"""What each effect does to a game in play, the tide's recall among them."""

from tide.archive import effects as fx
from tide.archive import limits
from tide.archive.effects import PANIC, RecallPlayerDiscard
from tide.archive.engine.actions import IllegalActionError, PlayCard, Refusal
from tide.archive.engine.dice import Dice
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.state import (
    Hazard,
    Offer,
    PlayerCard,
    find,
    hazards_in,
    player_cards_in,
    without,
)
from tide.archive.events import (
    BoonOffered,
    CardAdded,
    CardsDestroyed,
    HazardCleared,
    HazardDestroyed,
    HazardsExiled,
    MeterChanged,
    Origin,
    PlayerDiscardRecalled,
    ProgressDealt,
    RecallSource,
    WorldCardsReturned,
)
from tide.archive.reach import is_reward
from tide.archive.world import PlayerTemplate, Rarity, Trigger
from tide.common.errors import unknown_case

_NO_SELECTIONS = PlayCard("")


def run_hook(game: GameInPlay, hook: fx.Effect, trigger: Trigger, hazard: Hazard | None) -> None:
    if type(hook) is not fx.Nothing:
        resolve(game, hook, Origin(trigger, hazard), _NO_SELECTIONS)


def resolve(game: GameInPlay, effect: fx.Effect, by: Origin, play: PlayCard) -> None:
    """Run an effect, with the selections in `play`. The commonest kinds come first."""
    match effect:
        case fx.DealProgress():
            if isinstance(target := find(game.hand, play.target_id), Hazard):
                _hit(game, target, effect.against(target.template.tags))
        case fx.RecallPlayerDiscard():
            recall(game, pick(effect, game.player_discard, game.dice), effect.policy, by)
        case fx.ReturnWorldCards():
            _return_hazards(game, play.return_ids)
        case fx.Draw():
            if effect.player:
                game.draw_player_cards(effect.player)
            if effect.world:
                game.draw_hazards(effect.world)
        case fx.Sequence():
            for step in effect.steps:
                resolve(game, step, by, play)
        case fx.Damage():
            _damage(game, effect.amount, by)
        case fx.Heal():
            game.hp += effect.amount
            game.events.append(MeterChanged("hp", effect.amount, game.hp, by))
        case fx.GainEnergy():
            game.energy += effect.amount
            game.events.append(MeterChanged("energy", effect.amount, game.energy, by))
        case fx.DiscardThenDraw():
            _discard_then_draw(game, effect, play.discard_id)
        case fx.AddThreatToWorldDeck():
            if game.world.threat is not None:
                _add_card(game, game.world.threat, "worldDrawTop", by)
        case fx.AddCard() | fx.GainCard() | fx.AddPlayerCardToTop() | fx.AddWorldCardToDeck():
            rule = game.world.reward_rule
            is_withheld = rule and rule.card == effect.template and rule.kind != "forced"
            if not (is_withheld and is_reward(effect, by.trigger)):
                _add_card(game, effect.template, effect.dest, by)
        case fx.ReturnPlayerDiscardToTop():
            # An earlier step's draw may have shuffled a selected card out of the pile.
            found = (find(game.player_discard, card_id) for card_id in play.recall_ids)
            recall(game, tuple(card for card in found if card), "playerSelected", by)
        case fx.Brace():
            game.brace += effect.amount
            game.events.append(MeterChanged("brace", effect.amount, game.brace, by))
        case fx.ForceDestroy():
            game.snatch += effect.amount
            game.events.append(MeterChanged("snatch", effect.amount, game.snatch, by))
        case fx.OfferBoon():
            _offer_boon(game, effect, by)
        case fx.DestroySelf():
            if isinstance(by.card, Hazard) and by.card in game.hand:
                game.hand = without(game.hand, [by.card])
                game.events.append(HazardDestroyed(by.card))
        case fx.SurviveWorld():
            game.win()
        case fx.GainLight():
            game.light += effect.amount
            game.events.append(MeterChanged("light", effect.amount, game.light, by))
        case fx.DamageScaled():
            _damage(game, effect.given(card.template.tags for card in game.hand), by)
        case fx.DealProgressScaled():
            if isinstance(target := find(game.hand, play.target_id), Hazard):
                _hit(game, target, effect.given(card.template.tags for card in game.hand))
        case fx.DealProgressAll():
            _hit_all(game, effect)
        case fx.DestroyCardInHand():
            _destroy_cards(game, play.destroy_ids)
        case fx.ExileTopWorldCards():
            _exile(game, effect.amount)
        case fx.Modal():
            resolve(game, effect.branches[play.choice or 0], by, play)
        case fx.Nothing():
            pass
        case _:
            raise unknown_case(effect)


def _hit(game: GameInPlay, hazard: Hazard, amount: int) -> None:
    template = hazard.template
    total = game.progress.get(hazard.id, 0) + amount
    game.progress = {**game.progress, hazard.id: total}
    game.events.append(ProgressDealt(hazard, amount, total))
    if total >= template.cost:
        game.hand = without(game.hand, [hazard])
        game.events.append(HazardCleared(hazard))
        run_hook(game, template.on_cleared, "onCleared", hazard)
    else:
        run_hook(game, template.on_partial_clear, "onPartialClear", hazard)


def _hit_all(game: GameInPlay, effect: fx.DealProgressAll) -> None:
    # A hook can hit its own hazard with this, and so set itself off again.
    if game.sweeps_under_way >= limits.NESTED_SWEEPS:
        message = f"DealProgressAll sets itself off more than {limits.NESTED_SWEEPS} deep."
        raise IllegalActionError(Refusal.ENDLESS_EFFECT, f"{message} Take it off the hooks.")
    game.sweeps_under_way += 1
    for hazard in hazards_in(game.hand):
        if hazard in game.hand:
            _hit(game, hazard, effect.against(hazard.template.tags))
            if game.status != "playing":
                break
    game.sweeps_under_way -= 1


def _damage(game: GameInPlay, amount: int, by: Origin) -> None:
    game.hp -= amount
    game.events.append(MeterChanged("hp", -amount, game.hp, by))
    if game.hp <= 0:
        game.lose("hp")


def _destroy_cards(game: GameInPlay, card_ids: tuple[str, ...]) -> None:
    if cards := tuple(card for card in player_cards_in(game.hand) if card.id in card_ids):
        game.hand = without(game.hand, cards)
        game.events.append(CardsDestroyed(cards))


def _exile(game: GameInPlay, count: int) -> None:
    if exiled := tuple(card for card in game.world_draw if card.template.can_exile)[:count]:
        game.known_hazards -= sum(card in exiled for card in game.world_draw[: game.known_hazards])
        game.world_draw = without(game.world_draw, exiled)
        game.events.append(HazardsExiled(exiled))


def _return_hazards(game: GameInPlay, card_ids: tuple[str, ...]) -> None:
    if not card_ids:
        return
    found = [find(game.hand, card_id) for card_id in card_ids]
    hazards = tuple([card for card in found if isinstance(card, Hazard)])
    if hazards:
        game.hand = without(game.hand, hazards)
        game.shuffle_into_world_deck(hazards)
        game.events.append(WorldCardsReturned(hazards))


def _discard_then_draw(game: GameInPlay, effect: fx.DiscardThenDraw, card_id: str | None) -> None:
    card = find(game.hand, card_id)
    if isinstance(card, PlayerCard):
        game.discard((card,))
        game.draw_player_cards(effect.player)


def _add_card(game: GameInPlay, template_id: str, dest: fx.Destination, by: Origin) -> None:
    game.events.append(CardAdded(game.add_card(template_id, dest), dest, by))


def _offer_boon(game: GameInPlay, effect: fx.OfferBoon, by: Origin) -> None:
    members = game.world.boon_sets.get(effect.set_id)
    if members is None:
        return
    templates = [game.world.player_template(member) for member in members]
    boons = roll_boons(templates, effect.offered_count, game.dice)
    if (rule := game.world.reward_rule) and any(boon.id == rule.card for boon in boons):
        if rule.kind == "forgone":
            return
        boons = tuple(boon for boon in boons if (boon.id == rule.card) == (rule.kind == "forced"))
    if boons:
        name = effect.set_name or effect.set_id
        game.offers += (Offer(name, boons, effect.choose_count, effect.b_to_discard),)
        game.events.append(BoonOffered(effect.set_id, boons, by))


def recall(
    game: GameInPlay, cards: tuple[PlayerCard, ...], source: RecallSource, by: Origin
) -> None:
    if cards:
        game.player_discard = without(game.player_discard, cards)
        game.player_draw = cards + game.player_draw
        game.known_cards += len(cards)
        game.events.append(PlayerDiscardRecalled(cards, source, by))


def pick(
    effect: RecallPlayerDiscard, discard: tuple[PlayerCard, ...], dice: Dice
) -> tuple[PlayerCard, ...]:
    # Sorting is stable, so a tie goes to the card nearer the top.
    match effect.policy:
        case "latest":
            order = discard
        case "lowestCost":
            order = tuple(sorted(discard, key=lambda card: card.template.energy_cost))
        case "highestCost":
            order = tuple(sorted(discard, key=lambda card: -card.template.energy_cost))
        case "panicFirst":
            first = tuple(card for card in discard if card.template.id == PANIC)[:1]
            order = first + without(discard, first)
        case "random":
            order = dice.picks(discard, effect.count)
        case _:
            raise unknown_case(effect.policy)
    return order[: effect.count]


RARITY_WEIGHTS: dict[Rarity, int] = {"common": 60, "uncommon": 25, "rare": 12, "legendary": 3}


def roll_boons(boons: list[PlayerTemplate], count: int, dice: Dice) -> tuple[PlayerTemplate, ...]:
    if not boons:
        dice.roll()  # The game spends a roll even on an empty set.
    left = list(boons)
    offered = []
    for _ in range(min(count, len(boons))):
        rarity = _roll_rarity({boon.rarity for boon in left}, dice)
        places = [place for place, boon in enumerate(left) if boon.rarity == rarity]
        offered.append(left.pop(places[dice.below(len(places))]))
    return tuple(offered)


def _roll_rarity(present: set[Rarity], dice: Dice) -> Rarity:
    weights = {rarity: weight for rarity, weight in RARITY_WEIGHTS.items() if rarity in present}
    total = sum(weights.values())
    roll = dice.roll()
    running = 0.0  # Summed in doubles, as the game does, so that a roll on the edge agrees.
    for rarity, weight in weights.items():
        running += weight / total
        if running > roll:
            return rarity
    return list(weights)[-1]
