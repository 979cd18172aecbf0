"""States, actions, effects and events as the plain data that a trace holds."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

from tide.archive.effects import Bonus, Effect, KeywordInHand, game_name, kind_of
from tide.archive.engine.actions import Action
from tide.archive.engine.legal import count_legal
from tide.archive.engine.state import Card, State
from tide.archive.events import Event, Origin

Data = dict[str, Any]


_STATE_FIELDS: dict[str, Callable[[State], object]] = {
    "hp": lambda state: state.hp,
    "energy": lambda state: state.energy,
    "light": lambda state: state.light,
    "act": lambda state: state.act,
    "status": lambda state: state.status,
    "hand": lambda state: _pile(state.hand),
    "playerDraw": lambda state: _pile(state.player_draw),
    "playerDiscard": lambda state: _pile(state.player_discard),
    "worldDraw": lambda state: _pile(state.world_draw),
    "progress": lambda state: dict(state.progress),
    "brace": lambda state: state.brace,
    "snatch": lambda state: state.snatch,
    "offer": lambda state: [boon.id for boon in state.offers[0].boons] if state.offers else None,
    "nextId": lambda state: state.next_id,
    "rng": lambda state: list(state.rng),
    "legal": lambda state: count_legal(state.view()),
}
STATE_KEYS = _STATE_FIELDS.keys()


def state_data(state: State, *, always_light: bool = False) -> Data:
    data = {key: read(state) for key, read in _STATE_FIELDS.items()}
    if not (always_light or state.world.has_light):
        del data["light"]
    return data


def action_data(action: Action) -> Data:
    data: Data = {"type": type(action).__name__}
    for field in fields(action):
        value = getattr(action, field.name)
        if value is not None and value != ():
            data[game_name(field.name)] = list(value) if isinstance(value, tuple) else value
    return data


def effect_data(effect: Effect | Bonus | KeywordInHand) -> Data:
    data: Data = {} if isinstance(effect, Bonus) else {"kind": kind_of(effect)}
    for field in fields(effect):
        value: Any = getattr(effect, field.name)
        if isinstance(value, tuple):
            value = [effect_data(part) for part in value]
        elif isinstance(value, Bonus | KeywordInHand):
            value = effect_data(value)
        if value is not None:
            data[game_name(field.name)] = value
    return data


def event_data(event: Event) -> Data:
    data: Data = {"type": type(event).__name__}
    for field in fields(event):
        value = getattr(event, field.name)
        match field.name:
            case "card":
                data |= _card(value)
            case "cards":
                data["cardIds"] = [card.id for card in value]
                data["templateIds"] = [card.template.id for card in value]
            case "boons":
                data["templateIds"] = [boon.id for boon in value]
            case "by":
                data["by"] = _origin(value)
            case name:
                data[game_name(name)] = value
    return data


def _pile(cards: Iterable[Card]) -> list[str]:
    return [f"{card.id}:{card.template.id}" for card in cards]


def _card(card: Card) -> Data:
    return {"cardId": card.id, "templateId": card.template.id}


def _origin(origin: Origin) -> Data:
    return {"trigger": origin.trigger, **(_card(origin.card) if origin.card else {})}
