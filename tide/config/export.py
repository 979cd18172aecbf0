"""A world with nothing left to work out, for a game's build."""

from dataclasses import dataclass, replace
from typing import SupportsIndex

from tide.common.answer import JSON_FORMAT, Answer
from tide.config.arguments import reading, wrong_type
from tide.config.export_numbers import (
    Json,
    Small,
    calendar_of,
    differing_keys,
    fingerprint,
    knobs_of,
    landing_tick,
    spelt,
)
from tide.config.seeds import read_seed
from tide.config.world import World
from tide.schedule import Tuning
from tide.schedule.epochs import Period
from tide.schedule.errors import LATEST_TIME
from tide.source import BadValue
from tide.source.findings import first_error
from tide.source.json_document import JsonDocument

# The most changes, each with the most lands, written twice.
SIZE_LIMIT = 256 << 20


@dataclass(frozen=True, slots=True)
class Export(Answer):
    """`world` has the seed that was asked for."""

    world: World

    @property
    def fingerprint(self) -> str:
        """Sixteen hex digits, which change with any number that bears on a docking or a date."""
        return fingerprint(self.world)

    def values(self) -> dict[str, Json]:
        """The keys of `to_dict()` after "format", with integers as integers."""
        world, game = self.world, self.world.game
        periods = world.periods if world.tuning else ()
        lands = (land for change in world.changes for land in change.tuning.pool)
        return {
            "fingerprint": self.fingerprint,
            "name": world.name,
            "clock": world.clock,
            "seed": world.seed,
            "origin": world.origin,
            "tide": world.tuning and _named_knobs(world.tuning),
            "labels": {
                land: world.label(land)
                for land in ((*world.tuning.pool, *lands) if world.tuning else ())
            },
            "changes": [{"at": c.at} | _named_knobs(c.tuning) for c in world.changes],
            "periods": [_period_keys(period) for period in periods if period.start <= LATEST_TIME],
            "calendar": game and calendar_of(game),
            "run_epoch_tick": landing_tick(world, world.seed),
            "ticks_per_second": game and float(game.ticks_per_second),
        }

    def json_keys(self) -> dict[str, object]:
        return {key: spelt(value) for key, value in self.values().items()}

    def stale_keys(self, saved: bytes) -> list[str]:
        """Internal: where a saved JSON export differs, however it has been laid out since."""
        document = JsonDocument(saved, "", SIZE_LIMIT)
        data = document.data
        if data is None or any(p.rule.severity == "error" for p in document.problems):
            fault = first_error(document.findings())
            raise BadValue(f"line {fault.line}: {fault.message}", "Export it again.")
        if type(version := data.get("format")) is int and version > JSON_FORMAT:
            message = f"This file is format {version}, and this tide writes format {JSON_FORMAT}."
            raise BadValue(message, "Upgrade tide to check a newer format.")
        if "fingerprint" not in data or "cases" in data:
            raise BadValue("This is not an export.", "Name a file that `tide export` wrote.")
        keys = list(differing_keys(self.to_dict(), data))
        # These follow from the others, so they are worth naming only by themselves.
        causes = [k for k in keys if not k.startswith(("fingerprint", "periods", "run_epoch_tick"))]
        return causes or keys


def export(world: World, *, seed: SupportsIndex | str | None = None) -> Export:
    """The world with every default filled in, and every duration and time as an integer.

    `seed`, from -2^63 to 2^64 - 1, wins over the config's; any other raises `QuestionError`.

    >>> import tide
    >>> tide.export(tide.preset("mvp")).to_dict()["tide"]["dock_window"]
    '158400'
    """
    if not isinstance(world, World):
        raise wrong_type("world", world, "a world from tide.load or tide.preset")
    with reading("seed"):
        return Export(world if seed is None else replace(world, seed=read_seed(seed)))


def _named_knobs(tuning: Tuning) -> dict[str, Json]:
    return knobs_of(tuning) | {"socket_names": tuning.socket_names}


def _period_keys(period: Period) -> dict[str, Json]:
    tuning = period.tuning
    return {
        "start": period.start,
        "end": period.end if period.end <= LATEST_TIME else None,
        "epoch": Small(period.epoch),
        "origin": period.origin,
        "first_round": period.first_round,
        "first_index": period.first_index,
        "changes": [place + 1 for place in period.changes],
        "cycle": tuning.cycle,
        "slot": tuning.slot,
        "overlap": tuning.overlap,
        **_named_knobs(tuning),
    }
