"""How far a search narrows the seeds down. All but a finished count is an estimate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tide.config.world import World
from tide.planning.seeds.conditions import Card, Condition, Sightings

EVERY_SEED = 1 << 64

# Fewer finds than this say little about how rare they are.
_ENOUGH_TO_MEASURE = 5
# A seed is settled once another is this unlikely to fit by chance.
_DOUBT = 0.1


@dataclass(frozen=True, slots=True)
class Certainty:
    """`fit` of the `range` seeds meet the conditions: exactly, if they were all `counted`.

    Each further sighting, of a land at a socket in another round, keeps one seed in `lands`.
    """

    range: int
    fit: int
    counted: bool
    fit_anywhere: int
    more_sightings: int
    more_sightings_anywhere: int
    lands: int


def certainty(
    world: World, conditions: Sequence[Condition], *, found: int, scanned: int, total: int
) -> Certainty:
    """From the seeds `found` among those `scanned`, out of a range of `total`."""
    share = found / scanned
    if found < _ENOUGH_TO_MEASURE:
        # One of the few may be the game's own seed, which is there by no chance.
        share = min(_share_by_chance(world, conditions), _ENOUGH_TO_MEASURE / scanned)
    fit = found + round(share * (total - scanned))
    lands = len(world.periods[-1].tuning.pool)

    def sightings_to_settle(others: float) -> int:
        return math.ceil(math.log(max(others / _DOUBT, 1), max(lands, 2)))

    fit_anywhere = fit + round(share * (EVERY_SEED - total))
    return Certainty(
        range=total,
        fit=fit,
        counted=scanned == total,
        fit_anywhere=fit_anywhere,
        more_sightings=sightings_to_settle(max(fit - 1, 0) + (share * total if fit < 2 else 0)),
        more_sightings_anywhere=sightings_to_settle(max(fit_anywhere - 1, 0)),
        lands=lands,
    )


def _share_by_chance(world: World, conditions: Sequence[Condition]) -> float:
    """As if decks were fair and the sightings fell in different rounds."""
    sightings = {s for each in conditions if isinstance(each, Sightings) for s in each.all_of}
    share = 1.0
    placed: dict[tuple[int, int], int] = {}
    seen: set[tuple[str, tuple[Card, ...]]] = set()
    for land, cards, socket in sightings:
        epoch = world.epochs[cards[0].epoch]
        if (land, cards) not in seen:
            seen.add((land, cards))
            lands = len(epoch.period_of(cards[0].docking).tuning.pool)
            share *= min((len(cards) if socket is None else 1) / lands, 1)
        if socket is not None:
            # A socket keeps its turn, so only its strictest sighting tells on the sockets' order.
            place = (epoch.sockets, socket)
            placed[place] = min(len(cards), placed.get(place, epoch.sockets))
    return share * math.prod(turns / sockets for (sockets, _), turns in placed.items())
