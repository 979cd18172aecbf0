"""What each effect does to the table."""

from typing import assert_never

from tide.archive import effects as fx
from tide.archive.engine.actions import PlayCard
from tide.archive.engine.boons import roll_boons
from tide.archive.engine.events import (
    BoonOffered,
    CardAdded,
    HazardCleared,
    HazardDestroyed,
    MeterChanged,
    Origin,
    ProgressDealt,
    Trigger,
    WorldCardsReturned,
)
from tide.archive.engine.recall import pick, recall
from tide.archive.engine.state import Hazard, Offer, PlayerCard
from tide.archive.engine.table import Table, find, without

_NO_SELECTIONS = PlayCard("")


def run_hook(table: Table, hook: fx.Effect, trigger: Trigger, hazard: Hazard | None) -> None:
    if not isinstance(hook, fx.Nothing):
        resolve(table, hook, Origin(trigger, hazard), _NO_SELECTIONS)


def resolve(table: Table, effect: fx.Effect, by: Origin, play: PlayCard) -> None:
    """Run an effect, with the selections in `play`. The commonest kinds come first."""
    match effect:
        case fx.DealProgress():
            _deal_progress(table, effect, play.target_id)
        case fx.RecallPlayerDiscard():
            recall(table, pick(effect, table.player_discard, table.dice), effect.policy, by)
        case fx.ReturnWorldCards():
            _return_hazards(table, play.return_ids)
        case fx.Draw():
            table.draw_player_cards(effect.player)
            table.draw_hazards(effect.world)
        case fx.Sequence():
            for step in effect.steps:
                resolve(table, step, by, play)
        case fx.Modal():
            resolve(table, effect.branches[play.choice or 0], by, play)
        case fx.Damage():
            table.hp -= effect.amount
            table.events.append(MeterChanged("hp", -effect.amount, table.hp, by))
            if table.hp <= 0:
                table.lose("hp")
        case fx.Heal():
            table.hp += effect.amount
            table.events.append(MeterChanged("hp", effect.amount, table.hp, by))
        case fx.GainEnergy():
            table.energy += effect.amount
            table.events.append(MeterChanged("energy", effect.amount, table.energy, by))
        case fx.DiscardThenDraw():
            _discard_then_draw(table, effect, play.discard_id)
        case fx.AddThreatToWorldDeck():
            if table.world.threat is not None:
                _add_card(table, table.world.threat, "worldDrawTop", by)
        case fx.AddCard() | fx.GainCard() | fx.AddPlayerCardToTop() | fx.AddWorldCardToDeck():
            _add_card(table, effect.template, effect.dest, by)
        case fx.ReturnPlayerDiscardToTop():
            # An earlier step's draw may have shuffled a selected card out of the pile.
            found = (find(table.player_discard, card_id) for card_id in play.recall_ids)
            recall(table, tuple(card for card in found if card), "playerSelected", by)
        case fx.Brace():
            table.brace += effect.amount
            table.events.append(MeterChanged("brace", effect.amount, table.brace, by))
        case fx.ForceDestroy():
            table.snatch += effect.amount
            table.events.append(MeterChanged("snatch", effect.amount, table.snatch, by))
        case fx.OfferBoon():
            _offer_boon(table, effect, by)
        case fx.DestroySelf():
            if isinstance(by.card, Hazard) and by.card in table.hand:
                table.hand = without(table.hand, [by.card])
                table.events.append(HazardDestroyed(by.card))
        case fx.SurviveWorld():
            table.win()
        case fx.Nothing():
            pass
        case _:
            assert_never(effect)


def _deal_progress(table: Table, effect: fx.DealProgress, target_id: str | None) -> None:
    hazard = find(table.hand, target_id)
    if not isinstance(hazard, Hazard):
        return
    template = hazard.template
    amount = effect.against(template.tags)
    total = table.progress.get(hazard.id, 0) + amount
    table.progress = {**table.progress, hazard.id: total}
    table.events.append(ProgressDealt(hazard, amount, total))
    if total >= template.cost:
        table.hand = without(table.hand, [hazard])
        table.events.append(HazardCleared(hazard))
        run_hook(table, template.on_cleared, "onCleared", hazard)
    else:
        run_hook(table, template.on_partial_clear, "onPartialClear", hazard)


def _return_hazards(table: Table, card_ids: tuple[str, ...]) -> None:
    found = [find(table.hand, card_id) for card_id in card_ids]
    hazards = tuple([card for card in found if isinstance(card, Hazard)])
    if hazards:
        table.hand = without(table.hand, hazards)
        table.world_draw = table.dice.shuffled(table.world_draw + hazards)
        table.events.append(WorldCardsReturned(hazards))


def _discard_then_draw(table: Table, effect: fx.DiscardThenDraw, card_id: str | None) -> None:
    card = find(table.hand, card_id)
    if isinstance(card, PlayerCard):
        table.discard((card,))
        table.draw_player_cards(effect.player)


def _add_card(table: Table, template_id: str, dest: fx.Destination, by: Origin) -> None:
    table.events.append(CardAdded(table.add_card(template_id, dest), dest, by))


def _offer_boon(table: Table, effect: fx.OfferBoon, by: Origin) -> None:
    members = table.world.boon_sets.get(effect.set_id)
    if members is None:
        return
    templates = [table.world.player_template(member) for member in members]
    boons = roll_boons(templates, effect.offered_count, table.dice)
    if boons:
        name = effect.set_name or effect.set_id
        table.offers += (Offer(name, boons, effect.choose_count, effect.b_to_discard),)
        table.events.append(BoonOffered(effect.set_id, boons, by))
