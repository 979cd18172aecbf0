"""What a card does, in a player's words."""

from tide.archive import effects as fx
from tide.archive.world import World
from tide.common.errors import unknown_case
from tide.common.wording import counted

_PLACES: dict[fx.Destination, str] = {
    "playerDiscard": "put {} on your discard pile",
    "playerDrawTop": "put {} on top of your deck",
    "worldDrawTop": "put {} on top of the world deck",
    "worldDraw": "shuffle {} into the world deck",
}


def describe(effect: fx.Effect, world: World) -> str:
    """One phrase, with no capital and no full stop."""
    match effect:
        case fx.Nothing():
            return "nothing"
        case fx.DealProgress(0, fx.Bonus(tag, amount)):
            return f"{amount} progress on {'an' if tag[:1] in 'AEIOU' else 'a'} {tag} hazard"
        case fx.DealProgress():
            return f"{effect.base} progress{_bonus(effect.bonus)}"
        case fx.DealProgressAll():
            return f"{effect.base} progress on every hazard in hand{_bonus(effect.bonus)}"
        case fx.DealProgressScaled():
            return f"{effect.base} progress, plus {effect.amount} {_for_each(effect.per)}"
        case fx.DamageScaled():
            base = f"{effect.base} hp, plus " if effect.base else ""
            return f"lose {base}{effect.amount} hp {_for_each(effect.per)}"
        case fx.GainLight(amount):
            return f"gain {amount} light"
        case fx.DestroyCardInHand(least, most):
            return f"destroy {between(least, most, 'other card')} in your hand"
        case fx.ExileTopWorldCards(amount):
            return f"remove {counted(amount, 'hazard')} from the top of the world deck, for good"
        case fx.Draw(player, hazards):
            drawn = [counted(n, noun) for n, noun in ((player, "card"), (hazards, "hazard")) if n]
            return f"draw {' and '.join(drawn) or 'nothing'}"
        case fx.DiscardThenDraw(player):
            return f"discard another card, then draw {player}"
        case fx.ReturnWorldCards(least, most):
            return f"shuffle {between(least, most, 'hazard')} back into the world deck"
        case fx.ReturnPlayerDiscardToTop(least, most):
            return f"put {between(least, most, 'discard')} of your choice on top of your deck"
        case fx.RecallPlayerDiscard():
            return f"the tide returns {_recalled(effect)}"
        case fx.Damage(amount):
            return f"lose {amount} hp"
        case fx.Heal(amount):
            return f"gain {amount} hp"
        case fx.GainEnergy(amount):
            return f"gain {amount} energy"
        case fx.Brace(amount):
            return f"anchor against the next {'snatch' if amount == 1 else f'{amount} snatches'}"
        case fx.ForceDestroy(amount):
            return f"snatch {counted(amount, 'card')} from your next hand, for good"
        case fx.AddCard() | fx.GainCard() | fx.AddPlayerCardToTop() | fx.AddWorldCardToDeck():
            return _PLACES[effect.dest].format(world.name_of(effect.template))
        case fx.AddThreatToWorldDeck():
            if world.threat is None:
                return "nothing"
            return _PLACES["worldDrawTop"].format(world.name_of(world.threat))
        case fx.OfferBoon():
            size = len(world.boon_sets.get(effect.set_id, ()))
            offered = counted(min(effect.offered_count, size), "boon")
            where = ", for your discard pile" if effect.b_to_discard else ""
            return f"choose {effect.choose_count} of {offered}{where}"
        case fx.DestroySelf():
            return "it leaves the game"
        case fx.SurviveWorld():
            return "you win"
        case fx.Modal(branches):
            return "either " + ", or ".join(describe(branch, world) for branch in branches)
        case fx.Sequence(steps):
            return "; ".join(describe(step, world) for step in steps) or "nothing"
        case _:
            raise unknown_case(effect)


def describe_hook(effect: fx.Effect, world: World) -> str:
    """A hook takes no choice and no selections, so only what it really does is told."""
    return describe(fx.Sequence(fx.hook_steps(effect)), world)


def between(least: int, most: int, noun: str) -> str:
    if least == most:
        return counted(most, noun)
    return f"{'up' if least == 0 else least} to {counted(most, noun)}"


def _bonus(bonus: fx.Bonus | None) -> str:
    return f" (+{bonus.amount} if {bonus.tag})" if bonus else ""


def _for_each(per: fx.KeywordInHand) -> str:
    return f"for each {per.keyword} card in hand"


def _recalled(effect: fx.RecallPlayerDiscard) -> str:
    one = effect.count == 1
    discards = "{} discard" if one else f"{effect.count} {{}} discards"
    match effect.policy:
        case "latest":
            return "your " + discards.format("latest")
        case "lowestCost":
            return "your " + discards.format("cheapest")
        case "highestCost":
            return "your " + discards.format("costliest")
        case "random":
            return ("a " if one else "") + discards.format("random")
        case "panicFirst":
            if one:
                return f"{fx.PANIC}, or else your latest discard"
            return f"{effect.count} discards, {fx.PANIC} first and then the latest"
        case _:
            raise unknown_case(effect.policy)
