"""An effect's table to its record. The record's own fields say which keys it takes."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from functools import partial
from typing import Any, NamedTuple, get_args

from tide.archive import effects as fx
from tide.archive import limits
from tide.archive.engine.events import Trigger
from tide.archive.reading.fields import (
    Fields,
    Place,
    read_amount,
    read_count,
    read_flag,
    read_text,
)
from tide.archive.reading.keywords import check_keyword
from tide.archive.records import game_name
from tide.archive.rules import STALE_NAME, UNKNOWN_EFFECT
from tide.source.rules import BAD_VALUE, OVER_LIMIT
from tide.source.values import quoted, read_choice, read_name, suggestion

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
        wanted = {game_name(field.name): field for field in fields(record)}
        table.allow([*other_keys, *wanted])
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
        return table.get(key, _VALUES[key], None)


def _record_for(table: Fields) -> type[fx.Effect] | None:
    table.need("kind")
    kind = table.get("kind", read_name, None)
    if kind == "AddWorldCardToTop":
        message = 'The effect "AddWorldCardToTop" was replaced.'
        table.report(STALE_NAME, "kind", message, 'Write "AddWorldCardToDeck", with bTop true.')
    elif kind is not None and kind not in fx.KINDS:
        help = suggestion(kind, fx.KINDS, f"The effects are {', '.join(sorted(fx.KINDS))}.")
        table.report(UNKNOWN_EFFECT, "kind", f"There is no effect {quoted(kind)}.", help)
    return fx.KINDS.get(kind or "")
