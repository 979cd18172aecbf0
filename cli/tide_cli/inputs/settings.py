"""The KEY=VALUE words that follow --set."""

from collections.abc import Sequence

from tide.source.values import quoted
from tide_cli.errors import CommandError


def read_settings(
    settings: Sequence[str], *, flag: str = "--set", example: str = "dock_window=40h"
) -> dict[str, str | None]:
    """As `World.with_values` and `archive.load` take them. No value unsets a key."""
    values: dict[str, str | None] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            message = f"{flag}: {quoted(setting)} is not a key and a value."
            raise CommandError(message, f"Write it as in {flag} {example}.")
        values[key.strip()] = value if value.strip() else None
    return values
