"""A diff's verdict, as a sentence and as findings on the edited lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tide.common.wording import counted, listed, some
from tide.planning.changes.concerns import RHYTHM, Kind
from tide.planning.changes.edited_keys import edited_keys, likeliest
from tide.planning.changes.remedy import NoRemedy, Remedy
from tide.planning.changes.result import Diff
from tide.schedule.epochs import period_at
from tide.source import Finding, Problem
from tide.source.document import place_findings
from tide_cli.render.blocks import Text
from tide_cli.reports.diff_rules import BREAKING, CONCERNS


def verdict(diff: Diff) -> Text:
    if diff.breaking:
        text = "Breaking: this edit alters dockings that have begun, or the round under way."
        return Text(text, "error")
    if diff.concerns:
        return Text(not_breaking([concern.kind for concern in diff.concerns]), "warning")
    if not diff.knobs and not diff.comparison.first_parting and diff.first_difference is None:
        return Text("No difference: the two configs mean the same.", "good")
    return Text(" ".join((f"Safe{_as_given(diff)}:", *_why_safe(diff), *_caveats(diff))), "good")


def is_qualified(diff: Diff) -> bool:
    """Whether its "Safe" comes with words that a verdict for several worlds would lose."""
    return diff.is_what_if or any(_caveats(diff))


def not_breaking(kinds: list[Kind]) -> str:
    harms = (
        CONCERNS[kind].one if count == 1 else f"{count} {CONCERNS[kind].many}"
        for kind, count in Counter(kinds).items()
    )
    return f"Not breaking, but {counted(len(kinds), 'concern')}: {listed(harms)}."


def _as_given(diff: Diff) -> str:
    if not diff.is_what_if:
        return ""
    return " with this seed and landing" if diff.new.game else " with this seed"


def _why_safe(diff: Diff) -> Iterator[str]:
    result = diff.comparison
    parts = result.first_difference
    if parts is None and result.first_parting:
        parts = result.first_parting.start
    if parts is None:
        is_other_run = diff.run and diff.run.first_day is not None
        yield "no docking moves." if is_other_run else "no docking changes from now on."
    else:
        if result.is_live:
            yield "only a scheduled change alters what docks."
        elif diff.question.world.tuning is None:
            yield "the old world has no dockings to rewrite."
        else:
            yield "the old world is not live yet."
        when = diff.question.clock.full(parts)
        if diff.sample:
            yield f"In the sampled seeds, the schedules part at {when} or later."
        else:
            yield f"The schedules part at {when}."


def _caveats(diff: Diff) -> Iterator[str]:
    if labels := [diff.question.world.label(land) for land in diff.lands_taken_out]:
        yield f"It takes {some(labels)} out of the pool."
    if run := diff.run:
        was, now = run.old.contract_days, run.new.contract_days
        if was != now:
            yield f"The contract goes from {counted(was, 'day')} to {now:,}."
        if run.events:
            yield f"The run has other times for {some([event.name for event in run.events])}."
    if diff.coverage and diff.coverage.falls:
        yield "Some players catch a smaller share of the dockings."
    if diff.knobs and diff.misses_a_target:
        yield "The world still misses a target, as it did before this edit."


def findings(diff: Diff, path: str) -> list[Finding]:
    """`path` is the new config's."""
    edited = edited_keys(diff.question.world, diff.new)
    problems = [
        CONCERNS[concern.kind].rule.at(
            likeliest(edited, concern.keys, concern.change),
            concern.message,
            CONCERNS[concern.kind].help,
        )
        for concern in diff.concerns
    ]
    if diff.breaking:
        keys = ("kind", "seed", "origin", *RHYTHM, "at", "calendar")
        problems.insert(0, BREAKING.at(likeliest(edited, keys, _to_blame(diff)), *_broken(diff)))
    return list(place_findings(path, diff.new.text, _on_lines(diff.new.text, problems)))


def _to_blame(diff: Diff) -> int | None:
    """The change in the new world, if any, under which the first docking is rewritten."""
    altered = diff.comparison.first_altered
    if altered is None:
        return None
    t = altered.start
    if altered.old and altered.new and altered.old.end != altered.new.end:
        t = min(altered.old.end, altered.new.end)
    in_force = (period_at(world.periods, t) for world in (diff.question.world, diff.new))
    return max((place for period in in_force for place in period.changes), default=None)


def _broken(diff: Diff) -> tuple[str, str]:
    message = "This edit alters dockings that have begun, or the round under way."
    if altered := diff.comparison.first_altered:
        message += f" The first docks {diff.question.clock.full(altered.start)}."
    if isinstance(diff.remedy, Remedy):
        return message, f"{remedy_words(diff, diff.remedy)}\n{diff.remedy.block.rstrip()}"
    return message, no_remedy_words(diff.remedy) if diff.remedy else ""


def remedy_words(diff: Diff, remedy: Remedy) -> str:
    where = f"before change {remedy.before}" if remedy.before else "at the end"
    how = (
        "and restarts the schedule, which sends away any land that is in"
        if remedy.period.opens_epoch
        else "as the next round begins"
    )
    return (
        f"Undo it, and add this block {where}. It takes effect "
        f"{diff.question.clock.full(remedy.period.start)}, {how}. It must reach players by then."
    )


def no_remedy_words(remedy: NoRemedy) -> str:
    return f"There is no safe change for this edit: {remedy.reason}."


def _on_lines(text: str, problems: list[Problem]) -> list[Problem]:
    if not problems:
        return []
    from tide.source.positions import Positions

    positions = Positions(text)
    return [replace(problem, span=positions.find(problem.key, False)) for problem in problems]
