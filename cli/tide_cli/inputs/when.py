"""The moment that a command is asked about."""

import time
from dataclasses import dataclass
from datetime import tzinfo

from tide.planning.asking.question import When
from tide_cli.errors import CommandError
from tide_cli.inputs import options


@dataclass(frozen=True, slots=True)
class WhenOptions:
    at: options.At = None
    tick: options.Tick = None
    day: options.Day = None
    tz: options.Zone = None
    landing: options.Landing = None

    @property
    def keywords(self) -> When:
        """What a library question takes beside `at`."""
        zone = _local_zone() if (self.tz or "").lower() == "local" else self.tz
        return When(tick=self.tick, day=self.day, tz=zone, landing=self.landing, now=real_now())


def real_now() -> int:
    """The one place that reads the real clock."""
    return int(time.time())


def _local_zone() -> tzinfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        raise CommandError(
            "--tz: This machine's time zone is not one that has a name.",
            'Name the zone, as in "Europe/Amsterdam".',
        ) from None
