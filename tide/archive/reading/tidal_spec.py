"""What the Tidal Archive's spec asks of that world, and what it keeps from the game's others."""

from collections.abc import Iterator

from tide.archive import effects as fx
from tide.archive.reach import is_reward
from tide.archive.reading import examples
from tide.archive.reading.cards import Use, check_for_old_keyword
from tide.archive.reading.layout import THREATS
from tide.archive.reading.shipped import PRESET, shared_cards
from tide.archive.reading.written import Deck, Mention, WrittenWorld
from tide.archive.world import HazardTemplate, PlayerTemplate, Template
from tide.common.wording import counted
from tide.source import Rule
from tide.source.section import Place
from tide.source.values import quoted

_ACTS = 3
_CHEAP_DAMAGE = 1
_HOMES = {"Spore": "Overgrown", "Concealed": "Fog"}


def check_tidal_keywords(written: WrittenWorld) -> None:
    if written.id == PRESET:
        for keyword in _own_keywords(written):
            check_for_old_keyword(*keyword)
            _check_keyword_is_not_foreign(*keyword)


def check_tidal_design(written: WrittenWorld) -> None:
    if written.id != PRESET:
        _check_recall_is_left_to_tidal(written)
        return
    _check_passive(written)
    _check_threat(written)
    _check_rewards_give_more_than_light(written)
    if written.acts_place:
        _check_act_count(written.acts, written.acts_place)
        if all(act.whole for act in written.acts):
            _check_closer(written.acts)
            _check_cheap_discard(written.acts[0], written.templates())
    for use in written.uses:
        _check_hook_adds_no_junk(use)


def _own_keywords(written: WrittenWorld) -> Iterator[Mention]:
    cards = written.cards
    shared = {name for name, card in cards.items() if card.path in written.shared_paths}
    for name, card in cards.items():
        if card.template and name not in shared and "keywords" not in card.fields.unusable:
            for at, keyword in enumerate(card.template.keywords):
                yield Mention(keyword.partition(":")[0], card.fields.place("keywords", at))
    for effect, owner, _, fields in written.uses:
        if owner in shared:
            continue
        if isinstance(effect, fx.DealProgress | fx.DealProgressAll) and effect.bonus:
            yield Mention(effect.bonus.tag, fields.place("bonus", "tag"))
        elif isinstance(effect, fx.DealProgressScaled | fx.DamageScaled):
            yield Mention(effect.per.keyword, fields.place("per", "keyword"))


FOREIGN_KEYWORD = Rule(
    "foreign-keyword",
    "warning",
    "In the Tidal Archive: the keyword Spore or Concealed.",
    "Each is the signature of another world (REQ-TIDAL-22).",
    examples.TIDAL + examples.HAZARD + 'keywords = ["Spore"]\n',
)


def _check_keyword_is_not_foreign(name: str, place: Place) -> None:
    if name in _HOMES:
        message = f"The keyword {quoted(name)} belongs to the {_HOMES[name]} world."
        place.report(FOREIGN_KEYWORD, message, "Use Obstructed, Creature or Slow.")


ACT_COUNT = Rule(
    "act-count",
    "error",
    "In the Tidal Archive: the world deck does not have exactly three acts, each with cards.",
    "A world is told in three acts (REQ-TIDAL-38).",
    examples.TIDAL + examples.FOG_ACT,
)


def _check_act_count(acts: list[Deck], place: Place) -> None:
    if len(acts) != _ACTS:
        message = f"The world has {counted(len(acts), 'act')}, and needs exactly {_ACTS}."
        help = "Add an act." if len(acts) < _ACTS else "Merge two acts, or remove one."
        place.report(ACT_COUNT, message, help, on_key=True)
    for number, act in enumerate(acts, 1):
        if act.whole and not any(entry.copies for entry in act.entries):
            message = f"Act {number} has no cards."
            act.place.report(ACT_COUNT, message, "Give it a hazard.", on_key=True)


WALKER_CLOSER = Rule(
    "walker-closer",
    "error",
    "In the Tidal Archive: the last act does not close on the deck's one and only Walker.",
    "The way out of every world leads past one Walker (REQ-TIDAL-40).",
    examples.TIDAL + examples.FOG_ACT,
)


def _check_closer(acts: list[Deck]) -> None:
    closer = shared_cards().closer
    help = f"List {quoted(closer)} once, last in the last act, with a count of 1."
    found = [entry for act in acts for entry in act.entries if entry.card.name == closer]
    if not found:
        message = f"The last act does not have {quoted(closer)}."
        acts[-1].place.report(WALKER_CLOSER, message, help, on_key=True)
    for entry in found:
        if not acts[-1].entries or entry is not acts[-1].entries[-1]:
            message = f"{quoted(closer)} is listed before the end of the last act."
            entry.card.place.report(WALKER_CLOSER, message, help)
        elif entry.copies != 1:
            message = f"{quoted(closer)} has a count of {entry.copies}, and must have 1."
            entry.card.place.report(WALKER_CLOSER, message, help)


NO_CHEAP_DISCARD = Rule(
    "no-cheap-discard",
    "error",
    "In the Tidal Archive: no hazard of the first act can be discarded for 1 hp or "
    "less, with no snatch.",
    "Before any reward appears, a player needs a safe way to make room (REQ-TIDAL-37).",
    examples.TIDAL
    + examples.FOG_ACT
    + examples.HAZARD
    + 'onDiscarded = { kind = "Damage", amount = 3 }\n',
)


def _check_cheap_discard(act: Deck, catalog: dict[str, Template | None]) -> None:
    cards = [catalog.get(entry.card.name) for entry in act.entries if entry.copies]
    hazards = [card for card in cards if isinstance(card, HazardTemplate)]
    if hazards and len(hazards) == len(cards) and not any(map(_is_cheap_to_discard, hazards)):
        act.place.report(
            NO_CHEAP_DISCARD,
            f"No hazard of act 1 can be discarded for {_CHEAP_DAMAGE} hp or less, with no snatch.",
            "Make one of them discardable, with a mild onDiscarded.",
            on_key=True,
        )


def _is_cheap_to_discard(hazard: HazardTemplate) -> bool:
    steps = list(fx.steps_of(hazard.on_discarded))
    snatches = any(isinstance(step, fx.ForceDestroy) and step.amount for step in steps)
    return hazard.discardable and not snatches and fx.damage(steps) <= _CHEAP_DAMAGE


DECK_POLLUTION = Rule(
    "deck-pollution",
    "warning",
    "In the Tidal Archive: a hazard adds to the player's deck other than when it is cleared.",
    "This world presses on the order of cards, and adds no junk (REQ-TIDAL-41).",
    examples.TIDAL + examples.HAZARD + 'onEndOfTurn = { kind = "GainCard", template = "Panic" }\n',
)


def _check_hook_adds_no_junk(use: Use) -> None:
    effect = use.effect
    adds_to_deck = isinstance(effect, fx.OfferBoon) or (
        isinstance(effect, fx.AddsCard) and not fx.is_world_pile(effect.dest)
    )
    if adds_to_deck and use.trigger not in ("onCleared", "played"):
        message = f"{fx.kind_of(effect)} in {use.where} adds to the player's deck."
        help = "Give cards in onCleared, or press with RecallPlayerDiscard."
        use.fields.report(DECK_POLLUTION, "kind", message, help)


MISSING_PASSIVE = Rule(
    "missing-passive",
    "warning",
    "In the Tidal Archive: no passive recalls a discard at the end of the turn.",
    "Tidal Memory is the rule that sets this world apart (REQ-TIDAL-15).",
    examples.TIDAL + 'onEndOfTurnPassive = { kind = "None" }\n',
)


def _check_passive(written: WrittenWorld) -> None:
    key = "onEndOfTurnPassive"
    is_unreadable = any(problem.key[:1] == (key,) for problem in written.top.problems)
    steps = fx.hook_steps(written.passive)
    if not is_unreadable and not any(
        isinstance(s, fx.RecallPlayerDiscard) and s.count for s in steps
    ):
        help = f'Give {key} the kind "RecallPlayerDiscard", with the policy "latest".'
        written.top.report(MISSING_PASSIVE, "This world has no passive that recalls a card.", help)


WRONG_THREAT = Rule(
    "wrong-threat",
    "warning",
    "In the Tidal Archive: the threat is not The Same Footprint.",
    "The game's code names that threat, whatever is played here (REQ-TIDAL-21).",
    examples.TIDAL + 'threat = "Fog"\n' + examples.HAZARD,
)


def _check_threat(written: WrittenWorld) -> None:
    threat, wanted = written.threat, THREATS[PRESET]
    is_hazard = threat and isinstance(written.templates().get(threat.name), HazardTemplate)
    if threat and is_hazard and threat.name != wanted:
        message = f"The threat is {quoted(threat.name)}."
        threat.place.report(WRONG_THREAT, message, f"Name {quoted(wanted)}.")


LIGHT_REWARD = Rule(
    "light-reward",
    "warning",
    "In the Tidal Archive: a reward that only gives light.",
    "Light is the Fog world's. Rewards here work on the order of cards (REQ-TIDAL-28).",
    examples.TIDAL
    + 'boonSets = { gifts = ["Lamp"] }\n'
    + examples.CARD
    + 'effect = { kind = "GainLight", amount = 2 }\n',
)


def _check_rewards_give_more_than_light(written: WrittenWorld) -> None:
    rewards = {boon.name for boons in written.sets().values() for boon in boons}
    for effect, _, trigger, _ in written.uses:
        if isinstance(effect, fx.AddsCard) and is_reward(effect, trigger):
            rewards.add(effect.template)
    for name, card in written.cards.items():
        if name in rewards and isinstance(card.template, PlayerTemplate):
            kinds = {type(step) for way in card.template.ways for step in way.steps}
            if kinds == {fx.GainLight}:
                message = f"The reward {quoted(name)} only gives light."
                help = "Let it move cards between the discards, the deck and the hand."
                card.fields.place("effect").report(LIGHT_REWARD, message, help, on_key=True)


FOREIGN_RECALL = Rule(
    "foreign-recall",
    "warning",
    "In another of the game's worlds: an effect that recalls a discard.",
    "Recall is the Tidal Archive's signature, and no other world may use it (REQ-TIDAL-7).",
    'worldId = "zombie-big-box"\nonEndOfTurnPassive = { kind = "RecallPlayerDiscard" }\n',
)


def _check_recall_is_left_to_tidal(written: WrittenWorld) -> None:
    for use in written.live_uses() if written.id in THREATS else ():
        if isinstance(use.effect, fx.RecallPlayerDiscard | fx.ReturnPlayerDiscardToTop):
            message = f"{fx.kind_of(use.effect)} in {use.where} belongs to the Tidal Archive."
            help = "Use another effect, unless the game's designers have agreed to share it."
            use.fields.place("kind").report(FOREIGN_RECALL, message, help)
