"""Which seeds meet every condition, and how far that narrows them down."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import NamedTuple, SupportsIndex, Unpack

from tide.common.answer import Answer, briefly
from tide.common.arguments import as_count, as_jobs, at_most_one, one_or_many
from tide.common.statistics import poisson_interval
from tide.common.stopping import LongWork, Progress
from tide.common.wording import Keyword, Words, any_of, counted, some
from tide.config.arguments import Duration, reading
from tide.config.world import World
from tide.planning.asking.names import LandsAnd
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.asking.ranges import parse_seed_range
from tide.planning.seeds.conditions import Condition, Sightings, read_conditions, why_impossible
from tide.schedule import QuestionError, Time
from tide.schedule.stays import Stay
from tide.source.values import read_seed

EVERY_SEED = 1 << 64

# Fewer finds than this say little about how rare they are.
_ENOUGH_TO_MEASURE = 5

# A seed is settled once another is this unlikely to fit by chance.
_DOUBT = 0.1


@dataclass(frozen=True, slots=True)
class Certainty:
    """How far a search narrows the seeds: `fit` of the `range` meet the conditions.

    That is exact if they were all `counted`. If not, it is an estimate, whose 95% interval runs
    from `fit_least` to `fit_most`. The sightings still needed allow for the most that may fit: each
    further one, of a land at a socket in another round, keeps one seed in `lands`.
    """

    range: int
    fit: int
    counted: bool
    fit_anywhere: int
    more_sightings: int
    more_sightings_anywhere: int
    lands: int
    fit_least: int = 0
    fit_most: int = 0


def certainty(
    world: World, conditions: Sequence[Condition], *, found: int, scanned: int, total: int
) -> Certainty:
    """The certainty that comes of `found` seeds among `scanned`, in a range of `total`.

    Within the range it goes by the count alone, since the game's hash deals some orders far more
    often than fair decks would.
    """
    share, untried = found / scanned, total - scanned
    least, most = (min(count / scanned, 1) for count in poisson_interval(found))
    fit = found + round(share * untried)
    if found < _ENOUGH_TO_MEASURE:
        # One of the few may be the game's own seed, which is there by no chance.
        by_chance = min(_share_by_chance(conditions), _ENOUGH_TO_MEASURE / scanned)
        share = max(by_chance, (found - 1) / scanned)
    fit_anywhere = fit + round(share * (EVERY_SEED - total))
    lands = len(world.periods[-1].tuning.pool)

    def sightings_to_settle(others: float) -> int:
        return math.ceil(math.log(max(others / _DOUBT, 1), max(lands, 2)))

    return Certainty(
        range=total,
        fit=fit,
        counted=not untried,
        fit_anywhere=fit_anywhere,
        more_sightings=sightings_to_settle(found - 1 + most * untried),
        more_sightings_anywhere=sightings_to_settle(fit_anywhere - 1),
        lands=lands,
        fit_least=found + round(least * untried),
        fit_most=found + round(most * untried),
    )


def _share_by_chance(conditions: Sequence[Condition]) -> float:
    """The share of seeds that would fit, with fair decks and sightings in different rounds."""
    sightings = {s for each in conditions if isinstance(each, Sightings) for s in each.all_of}
    share = 1.0
    placed: dict[tuple[int, int], int] = {}
    seen: set[tuple[str, tuple[Stay, ...]]] = set()
    for land, stays, socket in sightings:
        epoch = stays[0].grid
        if (land, stays) not in seen:
            seen.add((land, stays))
            lands = len(stays[0].tuning.pool)
            share *= min((len(stays) if socket is None else 1) / lands, 1)
        if socket is not None:
            # A socket keeps its turn, so only its strictest sighting tells on the sockets' order.
            place = (epoch.sockets, socket)
            placed[place] = min(len(stays), placed.get(place, epoch.sockets))
    return share * math.prod(turns / sockets for (sockets, _), turns in placed.items())


DEFAULT_RANGE = "0..10000000"
_MOST_WISHES = 3
DEFAULT_LIMIT = 10


class PassRate(NamedTuple):
    condition: str
    passed: int
    of: int


@dataclass(frozen=True, slots=True)
class FoundSeeds(Answer):
    """What `tide.find_seeds` gives. `tried` stops at the last seed if the limit was reached."""

    question: Question
    seeds: tuple[int, ...]
    tried: int
    conditions: tuple[PassRate, ...]
    certainty: Certainty | None
    is_recovery: bool
    hit_limit: bool
    interrupted: bool
    # Whether what was given as docked reads as things seen in a game, and not as wishes.
    has_sightings: bool = False

    def __repr__(self) -> str:
        found = f"Found {counted(len(self.seeds), 'seed')} in {self.tried:,} tried"
        seeds = f": {some([*map(str, self.seeds)], DEFAULT_LIMIT)}" if self.seeds else ""
        lines = [f"{found}{seeds}."]
        if self.hit_limit:
            lines.append("The search ended at its limit, and more may fit.")
        return briefly(lines, self.question.notes, interrupted=self.interrupted)

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "t": self.question.now,
            "tried": self.tried,
            "conditions": self.conditions,
            "certainty": self._certainty_keys(),
            "interrupted": self.interrupted,
            "seeds": map(str, self.seeds),
        }

    def _certainty_keys(self) -> dict[str, object] | None:
        if self.certainty is None:
            return None
        # These can pass 2^53, so they are text, as seeds are.
        counts = ("range", "fit", "fit_least", "fit_most", "fit_anywhere")
        large = {key: str(getattr(self.certainty, key)) for key in counts}
        return asdict(self.certainty) | large


def find_seeds(
    world: World,
    *,
    at: Time | None = None,
    opens_with: str | Iterable[str] | None = None,
    docked: LandsAnd | None = None,
    throughout: LandsAnd | None = None,
    within: LandsAnd | None = None,
    max_wait: Duration | None = None,
    span: Duration = "84d",
    range: str | Iterable[Seed] | None = None,
    limit: SupportsIndex | None = None,
    all: bool = False,
    jobs: SupportsIndex | None = 1,
    progress: Progress | None = None,
    **when: Unpack[When],
) -> FoundSeeds:
    """The first `limit` seeds (10), or `all`, that meet every condition, in ascending order.

    `docked`, `throughout` and `within` each take text, as their flags do, or a tuple such as
    ("tin-highlands", "3d"), or a list of either. `range` is text such as "0..10000000", which is
    the default, or a collection of seeds. Raises `QuestionError` for a condition that no seed
    could meet, or if it is asked wrongly.

    >>> import tide
    >>> mvp = tide.preset("mvp")
    >>> found = tide.find_seeds(mvp, at="2027-01-01", opens_with=["salt-flats"], limit=2)
    >>> [next(tide.forecast(mvp, seed=s, at="2027-01-01").dockings).land for s in found.seeds]
    ['salt-flats', 'salt-flats']
    """
    question = ask(world, None, at, when, samples=True, every_seed=True)
    world, all = question.world, question.switch("all", all)
    at_most_one(limit=limit, all=all or None)
    if world.game and world.game.landing_month is None and at is None:
        raise QuestionError(
            "Each seed lands in a month of its own here, so the landing is no one moment.",
            Words(
                "Give an absolute tick with ",
                Keyword("at", "@N"),
                ", or name a landing under [calendar].",
            ),
        )
    wanted = list(
        read_conditions(
            question,
            opens_with=opens_with,
            docked=docked,
            throughout=throughout,
            within=within,
            max_wait=max_wait,
            span=span,
        )
    )
    if not wanted:
        conditions = any_of("opens_with", "docked", "throughout", "within", "max_wait")
        help = Words("Give ", conditions, ".")
        raise QuestionError("There is nothing to search for.", help)
    if reason := why_impossible(world, question.clock, wanted):
        raise QuestionError(reason, "No seed was tried. Change a condition, or the time.")
    pool = _seeds_to_try(DEFAULT_RANGE if range is None else range)
    most = None if all else as_count("limit", DEFAULT_LIMIT if limit is None else limit, least=1)
    return _find(
        question,
        wanted,
        pool,
        most,
        is_recovery=bool(docked),
        jobs=as_jobs(jobs),
        progress=progress,
    )


def _find(
    question: Question,
    wanted: Sequence[Condition],
    pool: Sequence[Sequence[int]],
    most: int | None,
    *,
    is_recovery: bool,
    jobs: int | None,
    progress: Progress | None,
) -> FoundSeeds:
    from tide.planning.seeds.search import search

    world = question.world
    seeds, tried, found = list[int](), 0, 0
    passed, sampled = Counter[int](), Counter[int]()
    with (
        LongWork(sum(map(_size, pool)), progress) as work,
        closing(search(world, wanted, pool, jobs)) as results,
    ):
        for chunk, passing, counts in results:
            for place, count in enumerate(counts):
                passed[place] += count
                sampled[place] += len(chunk)
            found += len(passing)
            seeds.extend(passing[: None if most is None else most - len(seeds)])
            if len(seeds) == most:
                tried += chunk.index(seeds[-1]) + 1
                break
            tried += len(chunk)
            work.advance(len(chunk))
    rates = tuple(PassRate(each.text, passed[n], sampled[n]) for n, each in enumerate(wanted))
    narrowed = None
    if sampled[0]:
        narrowed = certainty(world, wanted, found=found, scanned=sampled[0], total=work.total)
    return work.finish(
        FoundSeeds(
            question,
            seeds=tuple(seeds),
            tried=tried,
            conditions=rates,
            certainty=narrowed,
            is_recovery=is_recovery,
            hit_limit=len(seeds) == most,
            has_sightings=is_recovery and _are_seen(wanted, question.now),
            interrupted=work.was_stopped,
        )
    )


def _are_seen(wanted: Sequence[Condition], now: int) -> bool:
    """Whether the lands are many, or one is placed at its socket or in the past."""
    seen = [s for each in wanted if isinstance(each, Sightings) for s in each.all_of[:1]]
    is_past = any(s.stays and all(stay.end <= now for stay in s.stays) for s in seen)
    return is_past or len(seen) > _MOST_WISHES or any(s.socket is not None for s in seen)


def _seeds_to_try(given: str | Iterable[Seed]) -> Sequence[Sequence[int]]:
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop}"
    if isinstance(given, str):
        return parse_seed_range(given)
    with reading("range"):
        return [sorted(set(map(read_seed, one_or_many(given))))]


def _size(seeds: Sequence[int]) -> int:
    return seeds.stop - seeds.start if isinstance(seeds, range) else len(seeds)
