"""An export as constants that Godot 3 and 4 both read, for the port in tide/ports/gdscript."""

from collections.abc import Iterator, Mapping
from typing import Any

from tide.common.answer import JSON_FORMAT

_SIGN_BIT = 1 << 63


def render_gdscript(values: Mapping[str, Any], notice: str) -> Iterator[str]:
    yield f"# {notice}\n\nconst FORMAT = {JSON_FORMAT}\n"
    for key, value in values.items():
        yield f"const {key.upper()} = {_spread_out(value)}\n"


def _spread_out(value: object) -> str:
    """A value with a line for each item."""
    if not value or not isinstance(value, dict | list):
        return _literal(value)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return "".join([f"{opening}\n", *(f"\t{item},\n" for item in _items(value)), closing])


def _items(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        return (f"{_literal(key)}: {_literal(inner)}" for key, inner in value.items())
    return map(_literal, value)


def _literal(value: object) -> str:
    match value:
        case dict():
            return f"{{{', '.join(_items(value))}}}"
        case list() | tuple():
            return f"[{', '.join(_items(value))}]"
        case str():
            return f'"{"".join(map(_escaped, value))}"'
        case bool():
            return "true" if value else "false"
        case int():
            return _integer(value)
        case float():
            return _double(value)
    return "null"


def _integer(number: int) -> str:
    """A seed of 2^63 or more is the same bits, signed: as a literal it would be clamped."""
    if number == _SIGN_BIT:
        return f"-{_SIGN_BIT - 1} - 1"
    return str(number - 2 * _SIGN_BIT if number > _SIGN_BIT else number)


def _double(number: float) -> str:
    """A double as code: a quotient, if it is a long decimal.

    Godot can misread a long decimal by its last bit, but divides two integers exactly.
    """
    top, bottom = number.as_integer_ratio()
    if float(f"{number:.15g}") == number or max(top, bottom) >= _SIGN_BIT:
        return repr(number)
    return f"1.0 * {top} / {bottom}"


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    # The two versions share no escape for a character past 16 bits.
    if character.isprintable() or ord(character) > 0xFFFF:
        return character
    return f"\\u{ord(character):04x}"
