"""A card's table to its template, with its keywords and effects.

An effect's record has the game's own fields, which say what keys its table takes.
"""

import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from functools import partial
from typing import Any, NamedTuple, cast, get_args

from tide.archive import effects as fx
from tide.archive import limits
from tide.archive.reading import examples
from tide.archive.reading.fields import read_amount, read_count, read_text
from tide.archive.reading.versions import NEWER, allow_keys, is_later_name
from tide.archive.world import HazardTemplate, Hook, PlayerTemplate, Rarity, Template, Trigger
from tide.common.wording import listed
from tide.source import Rule
from tide.source.findings import BAD_VALUE, OVER_LIMIT
from tide.source.section import Fields, Place
from tide.source.values import likely_slip, quoted, read_choice, read_flag, read_name

UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    "error",
    "A keyword that the game does not have.",
    "No progress bonus would ever match it (REQ-TIDAL-22).",
    examples.HAZARD + 'keywords = ["Sloww"]\n',
)
STALE_NAME = Rule(
    "stale-name",
    "error",
    "The old effect AddWorldCardToTop or, in the Tidal Archive, the old keyword Hidden.",
    "The game no longer knows these names (REQ-TIDAL-20 and 22).",
    examples.TIDAL + examples.HAZARD + 'keywords = ["Hidden"]\n',
)

_KEYWORDS = ("Obstructed", "Creature", "Slow", "Spore", "Concealed", "Hidden")
_NUMBERED = re.compile(r"(.+):-?[0-9]+(?:\.[0-9]+)?")


def check_card_keyword(keyword: str, place: Place) -> None:
    """Check a card's keyword, which may carry a number: "Concealed:2"."""
    numbered = _NUMBERED.fullmatch(keyword)
    check_keyword(numbered[1] if numbered else keyword, place)


def check_keyword(name: str, place: Place) -> None:
    if name not in _KEYWORDS:
        help = likely_slip(name, _KEYWORDS) or f"Use {listed(_KEYWORDS[:-1], 'or')}."
        place.report(UNKNOWN_KEYWORD, f"There is no keyword {quoted(name)}.", help)


def check_for_old_keyword(name: str, place: Place) -> None:
    if name == "Hidden":
        place.report(STALE_NAME, 'The keyword "Hidden" was renamed.', 'Write "Obstructed".')


def is_old_effect(kind: str, place: Place) -> bool:
    """Whether an effect goes by an old name. If it does, that is reported."""
    if kind != "AddWorldCardToTop":
        return False
    message = 'The effect "AddWorldCardToTop" was replaced.'
    place.report(STALE_NAME, message, 'Write "AddWorldCardToDeck", with bTop true.')
    return True


UNKNOWN_EFFECT = Rule(
    "unknown-effect",
    "error",
    "A kind of effect that is unsupported: a slip, or one that is newer than tide.",
    "tide cannot play a card without knowing what it does.",
    examples.CARD + 'effect = { kind = "Heel", amount = 2 }\n',
)

# A key means the same in every effect that has it.
_VALUES: dict[str, Callable[[Any], object]] = {
    "amount": read_amount,
    "base": read_amount,
    "player": read_amount,
    "world": read_amount,
    "min": read_amount,
    "max": read_amount,
    "count": read_amount,
    "offeredCount": read_count,
    "chooseCount": read_count,
    "bTop": read_flag,
    "bToDiscard": read_flag,
    "template": read_name,
    "setId": read_name,
    "setName": read_text,
    "tag": read_name,
    "keyword": read_name,
    "policy": partial(read_choice, choices=get_args(fx.RecallPolicy)),
    "dest": partial(read_choice, choices=get_args(fx.Destination)),
}
_SHAPE = 'An effect is a table with a kind: { kind = "None" }, or in JSON {"kind": "None"}.'


class Use(NamedTuple):
    """One effect where it stands. `owner` is a template's id, or None for the passive."""

    effect: fx.Effect
    owner: str | None
    trigger: Trigger
    fields: Fields

    @property
    def where(self) -> str:
        return f"{self.trigger} of {quoted(self.owner)}" if self.owner else "the passive"


def read_effect(
    parent: Fields, key: str, owner: str | None, trigger: Trigger, uses: list[Use]
) -> fx.Effect:
    """The effect at `key`, or Nothing if it is bad. It and its parts are added to `uses`."""
    table = parent.child(key, _SHAPE)
    if table is None or _is_over_limit(parent.data[key], parent.place(key)):
        return fx.Nothing()
    return _Reader(owner, trigger, uses).effect(table)


def _is_over_limit(effect: object, place: Place) -> bool:
    level, depth, steps = [effect], 0, 0
    while level:
        depth, steps = depth + 1, steps + len(level)
        lists = (e.get(key) for e in level if isinstance(e, dict) for key in ("steps", "branches"))
        level = [part for parts in lists if isinstance(parts, list) for part in parts]
    if depth > limits.EFFECT_DEPTH:
        message = f"This effect is nested {depth} deep, and the limit is {limits.EFFECT_DEPTH}."
        place.report(OVER_LIMIT, message, "Put the steps in one Sequence.", on_key=True)
    elif steps > limits.EFFECT_STEPS:
        message = f"This effect has {steps:,} parts, and the limit is {limits.EFFECT_STEPS}."
        place.report(OVER_LIMIT, message, "Use fewer steps and branches.", on_key=True)
    return depth > limits.EFFECT_DEPTH or steps > limits.EFFECT_STEPS


@dataclass
class _Reader:
    owner: str | None
    trigger: Trigger
    uses: list[Use]

    def effect(self, table: Fields) -> fx.Effect:
        record = _record_for(table)
        values = self._values(table, record, "kind") if record else None
        if record is None or values is None:
            return fx.Nothing()
        if values.get("min", 0) > values.get("max", 0):
            message = f"min is {values['min']}, which is more than max, {values['max']}."
            table.report(BAD_VALUE, "min", message, "Lower min, or raise max.")
            return fx.Nothing()
        effect = record(**values)
        self.uses.append(Use(effect, self.owner, self.trigger, table))
        return effect

    def _values(self, table: Fields, record: type, *other_keys: str) -> dict[str, Any] | None:
        wanted = {fx.game_name(field.name): field for field in fields(record)}
        allow_keys(table, [*other_keys, *wanted])
        table.need(*(key for key, field in wanted.items() if field.default is MISSING))
        values = {f.name: self._value(table, key) for key, f in wanted.items() if key in table}
        return None if table.unusable & wanted.keys() else values

    def _value(self, table: Fields, key: str) -> object:
        if key in ("steps", "branches"):
            if table.data[key] == []:
                table.report(BAD_VALUE, key, f"{key} is empty.", "List at least one effect.")
            return tuple(map(self.effect, table.children(key, _SHAPE, limits.EFFECT_STEPS)))
        if key == "bonus":
            bonus = table.child(key, "A bonus is a table with a tag and an amount.")
            values = None if bonus is None else self._values(bonus, fx.Bonus)
            if bonus is None or values is None:
                return None
            check_keyword(values["tag"], bonus.place("tag"))
            return fx.Bonus(**values)
        if key == "per":
            return self._counted(table)
        return table.get(key, _VALUES[key], None)

    def _counted(self, table: Fields) -> fx.KeywordInHand | None:
        if per := table.child("per", "It has the kind KeywordInHand, and a keyword."):
            per.need("kind")
            is_known = per.get("kind", partial(read_choice, choices=["KeywordInHand"]), None)
            if is_known and (values := self._values(per, fx.KeywordInHand, "kind")):
                check_keyword(values["keyword"], per.place("keyword"))
                return fx.KeywordInHand(**values)
        table.unusable.add("per")
        return None


def _record_for(table: Fields) -> type[fx.Effect] | None:
    table.need("kind")
    kind = table.get("kind", read_name, None)
    if kind is not None and kind not in fx.KINDS and not is_old_effect(kind, table.place("kind")):
        supported = f"The supported effects are {', '.join(sorted(fx.KINDS))}."
        newer = f" It belongs to {NEWER}." if is_later_name(kind) else ""
        message = f"The effect {quoted(kind)} is unsupported.{newer}"
        table.report(UNKNOWN_EFFECT, "kind", message, likely_slip(kind, fx.KINDS) or supported)
    return fx.KINDS.get(kind or "")


MISSING_HOOK = Rule(
    "missing-hook",
    "error",
    "A hazard leaves out one of its four hooks.",
    "The game runs every hook, so an unused one must say None (REQ-TIDAL-36).",
    examples.HAZARD + 'onCleared = { kind = "None" }\n',
)

_HOOKS: tuple[Hook, ...] = get_args(Hook)
_COMMON_KEYS = ("kind", "name", "keywords", "rarity", "insetKey")
_PLAYER_KEYS = (*_COMMON_KEYS, "effect", "energyCost", "exhaust")
_HAZARD_KEYS = (*_COMMON_KEYS, "cost", "discardable", *_HOOKS, "canExile", "fx")


def read_template(template_id: str, card: Fields, uses: list[Use]) -> Template | None:
    """A card's template; None if its kind is not known. Other faults are read as defaults."""
    card.need("kind")
    match card.get("kind", partial(read_choice, choices=("player", "world")), None):
        case "player":
            return _read_player_card(template_id, card, uses)
        case "world":
            return _read_hazard(template_id, card, uses)
    return None


def _read_player_card(template_id: str, card: Fields, uses: list[Use]) -> PlayerTemplate:
    allow_keys(card, _PLAYER_KEYS, spellings={"cost": "energyCost", "energy": "energyCost"})
    card.need("name", "effect")
    return PlayerTemplate(
        id=template_id,
        name=card.get("name", read_name, template_id),
        effect=read_effect(card, "effect", template_id, "played", uses),
        energy_cost=card.get("energyCost", read_amount, 0),
        exhaust=card.get("exhaust", read_flag, False),
        rarity=_read_rarity(card),
        keywords=_read_keywords(card),
    )


def _read_hazard(template_id: str, card: Fields, uses: list[Use]) -> HazardTemplate:
    allow_keys(card, _HAZARD_KEYS)
    card.need("name", "cost", "keywords", "discardable")
    _read_rarity(card)
    for hook in filter(card.lacks, _HOOKS):
        message = f"{quoted(template_id)} has no {hook}."
        help = f'Add {hook}. If it should do nothing, give it the kind "None".'
        card.place().report(MISSING_HOOK, message, help, on_key=True)
    hooks = {hook: read_effect(card, hook, template_id, hook, uses) for hook in _HOOKS}
    return HazardTemplate(
        id=template_id,
        name=card.get("name", read_name, template_id),
        cost=card.get("cost", read_amount, 0),
        keywords=_read_keywords(card),
        discardable=card.get("discardable", read_flag, True),
        on_discarded=hooks["onDiscarded"],
        on_cleared=hooks["onCleared"],
        on_partial_clear=hooks["onPartialClear"],
        on_end_of_turn=hooks["onEndOfTurn"],
        can_exile=card.data.get("canExile") is not False,
    )


def _read_rarity(card: Fields) -> Rarity:
    return cast(
        Rarity, card.get("rarity", partial(read_choice, choices=get_args(Rarity)), "common")
    )


def _read_keywords(card: Fields) -> tuple[str, ...]:
    keywords = card.items("keywords", read_name, limit=20)
    if "keywords" not in card.unusable:
        for place, keyword in enumerate(keywords):
            check_card_keyword(keyword, card.place("keywords", place))
    return tuple(keywords)
