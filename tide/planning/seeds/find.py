"""Which seeds meet every condition."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, SupportsIndex, Unpack

from tide.common.answer import Answer
from tide.common.stopping import LongWork, Progress
from tide.config.arguments import (
    Duration,
    as_count,
    as_jobs,
    as_switch,
    at_most_one,
    one_or_many,
    reading,
)
from tide.config.seeds import read_seed
from tide.config.world import World
from tide.planning.asking.question import Question, Seed, When, ask
from tide.planning.asking.ranges import parse_seed_range
from tide.planning.seeds.certainty import Certainty, certainty
from tide.planning.seeds.impossible import why_impossible
from tide.planning.seeds.reading import Wishes, read_conditions
from tide.schedule import QuestionError, Time

DEFAULT_RANGE = "0..10000000"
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

    def json_keys(self) -> dict[str, object]:
        return self.question.json_keys() | {
            "t": self.question.now,
            "tried": self.tried,
            "conditions": [rate._asdict() for rate in self.conditions],
            "certainty": self._certainty_keys(),
            "interrupted": self.interrupted,
            "seeds": map(str, self.seeds),
        }

    def _certainty_keys(self) -> dict[str, object] | None:
        if self.certainty is None:
            return None
        # These can pass 2^53, so they are text, as seeds are.
        large = {key: str(getattr(self.certainty, key)) for key in ("range", "fit", "fit_anywhere")}
        return asdict(self.certainty) | large


def find_seeds(
    world: World,
    *,
    at: Time | None = None,
    opens_with: str | Iterable[str] | None = None,
    docked: Wishes | None = None,
    throughout: Wishes | None = None,
    within: Wishes | None = None,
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
    from tide.planning.seeds.search import search

    at_most_one(limit=limit, all=as_switch("all", all) or None)
    question = replace(ask(world, None, at, when, samples=True), seed=None)
    world = question.world
    if world.game and world.game.landing_month is None and at is None:
        raise QuestionError(
            "Each seed lands in a month of its own here, so the landing is no one moment.",
            "Give an absolute tick with `at=@N`, or name a landing under [calendar].",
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
        help = "Give `opens_with=`, `docked=`, `throughout=`, `within=` or `max_wait=`."
        raise QuestionError("There is nothing to search for.", help)
    if reason := why_impossible(world, question.clock, wanted):
        raise QuestionError(reason, "No seed was tried. Change a condition, or the time.")
    pool = _seeds_to_try(DEFAULT_RANGE if range is None else range)
    most = None if all else as_count("limit", DEFAULT_LIMIT if limit is None else limit, least=1)
    jobs = as_jobs(jobs)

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
            is_recovery=bool(docked),
            hit_limit=len(seeds) == most,
            interrupted=work.was_stopped,
        )
    )


def _seeds_to_try(given: str | Iterable[Seed]) -> Sequence[Sequence[int]]:
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop}"
    if isinstance(given, str):
        return parse_seed_range(given)
    with reading("range"):
        return [sorted(set(map(read_seed, one_or_many(given))))]


def _size(seeds: Sequence[int]) -> int:
    return seeds.stop - seeds.start if isinstance(seeds, range) else len(seeds)
