import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

import tide
from tide.common.wording import some
from tide.config.rules import RULES
from tide.config.world import read_world
from tide.planning.asking.clocks import run_day_in
from tide.source import ConfigError, Document
from tide_cli.errors import FOUND_SOMETHING, WRONG_CALL, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions, WhoKeywords
from tide_cli.inputs.files import one_standard_input, read_input
from tide_cli.inputs.git import find_merge_base
from tide_cli.inputs.opening import DEFAULT_CONFIG, WorldOptions, context_of, in_save, with_settings
from tide_cli.inputs.options import WhenOptions
from tide_cli.inputs.versions import Versions, find_versions
from tide_cli.output.console import tell, tell_error, tell_warning, tell_warnings
from tide_cli.output.destination import REPORT_FORMATS
from tide_cli.output.files import STANDARD_STREAM
from tide_cli.output.progress import progress_line
from tide_cli.reports.context import Opened
from tide_cli.reports.diff import DiffReport
from tide_cli.reports.diff_against import AgainstReport, NotChecked, WorldEdit, with_head

_WAYS = (
    "Write `tide diff OLD NEW`, `tide diff WORLD --set KEY=VALUE`, or `tide diff --against main`."
)


def diff(
    *,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="OLD NEW",
            help="The config that players have, and the edited one; - is standard input. With "
            "--against, any worlds or folders of them.",
            show_default=False,
        ),
    ] = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    save: options.SaveOptions,
    against: Annotated[
        str | None,
        options.text_option("--against", "REF", "Compare with where this branch left REF in git."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the edit is breaking.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if it is breaking, or raises a concern.")
    ] = False,
    lead: options.Lead = None,
    audience: AudienceOptions,
    span: Annotated[
        str, typer.Option("--for", metavar="DURATION", help="How long to follow the players for.")
    ] = "12w",
    seed: options.Seed = None,
    when: WhenOptions,
    to: options.FindingOutputOptions,
) -> None:
    """Show what a config edit does to a live world.

    An edit is breaking if it alters a docking that has begun, or the rest of the round under
    way, other than through a [[change]] that is dated in the future. Other harm, such as a
    wait past your target, is listed as a concern.

    \b
    Examples:
      tide diff old.toml tide.toml
      tide diff tide.toml --set dock_window=40h
      tide diff --against origin/main --check --lead 2d
    """
    paths, settings = paths or [], settings or []
    inputs = [*(paths or [DEFAULT_CONFIG]), *audience.paths]
    output = to.choose(*inputs)
    one_standard_input(*inputs)
    who = audience.read()

    def compare(old: Opened, new: Opened) -> DiffReport:
        asked = when if against is None else _as_far_as_it_fits(when, old.world)
        is_played = against is None or not (old.world.game or new.world.game)
        if is_played:
            old, new = (in_save(side, save, when) for side in (old, new))
        with progress_line("steps") as progress:
            result = tide.diff(
                old.world,
                new.world,
                seed=seed,
                at=asked.at,
                lead=lead,
                span=span,
                progress=progress,
                **(who if is_played else WhoKeywords(min_visit=audience.min_visit)),
                **asked.keywords,
            )
        if result.coverage and result.coverage.replay:  # standard input can be read only once
            already_read = result.coverage.replay.log
            who.update({"sessions": already_read, "columns": None, "date_order": None})
        return DiffReport(context_of(old, result.question), new, result)

    report: DiffReport | AgainstReport
    if against is None:
        report = compare(*_open_both(paths, preset, settings))
    elif preset is not None or STANDARD_STREAM in paths:
        message = "--against compares files in a git repository, not a preset or standard input."
        raise CommandError(message, _WAYS)
    else:
        paths = paths or [DEFAULT_CONFIG]
        base = find_merge_base(against, near=paths[0])
        judge = partial(_judge, ref=against, settings=settings, compare=compare)
        account = find_versions(base, paths)
        worlds = [*map(judge, account.worlds)]
        pushed = with_head(worlds, map(judge, account.at_head))
        if base.repository.is_in_hook:
            worlds = pushed
        elif worse := [world.path for world in pushed if not any(world is x for x in worlds)]:
            tell_warning(f"HEAD is worse in {some(worse)} than the working folder. Commit first.")
        if not any(world.report for world in worlds):
            # A mistyped option must not pass until the day that a world is first edited.
            for opened in [world.opened for world in worlds if world.opened][:1]:
                compare(opened, opened)
        report = AgainstReport(against, base.commit, worlds, RULES, account.copies)

    output.show(report)
    if output.format not in (*REPORT_FORMATS, "xlsx"):
        for line in report.summary():
            tell(line)
    if isinstance(report, AgainstReport) and report.unreadable:
        for gap in report.unreadable:
            tell_error(CommandError(f"{gap.path} is not checked. {gap.reason}", gap.help))
        raise typer.Exit(WRONG_CALL)
    is_rejected = isinstance(report, AgainstReport) and report.with_status("rejected")
    if is_rejected or ((check or strict) and report.breaking) or (strict and report.concerns):
        raise typer.Exit(FOUND_SOMETHING)


def _open_both(paths: list[str], preset: str | None, settings: list[str]) -> tuple[Opened, Opened]:
    named = len(paths) + (preset is not None)
    if named > 2:
        raise CommandError(f"diff compares two worlds, and {named} are named.", _WAYS)
    if named < 2 and not settings:
        raise CommandError("There is nothing to compare the world with.", _WAYS)
    if named < 2:
        new = WorldOptions(paths[0] if paths else None, preset, settings).open()
        if new.unset is None:
            message = f"Without --set, {new.source} is rejected, so there is no old world."
            raise CommandError(message, "`tide validate` says why.", FOUND_SOMETHING)
        return replace(new, world=new.unset, settings=(), unset=None), new

    old_path, new_path = None if preset else paths[0], paths[-1]
    if new_path != STANDARD_STREAM and not os.path.exists(new_path):
        read_input(new_path)  # a file that cannot be read outranks a rejected one
    return WorldOptions(old_path, preset).open(), WorldOptions(new_path, None, settings).open()


def _judge(
    versions: Versions | NotChecked,
    *,
    ref: str,
    settings: Sequence[str],
    compare: Callable[[Opened, Opened], DiffReport],
) -> WorldEdit:
    if isinstance(versions, NotChecked):
        return WorldEdit(versions.path, None, "unchecked", gap=versions)
    old, new, is_staged, at_head = versions
    old_path = old.path if old else None
    edit = partial(WorldEdit, versions.path, old_path, is_staged=is_staged, at_head=at_head)
    if new is None:
        return edit("deleted")
    try:
        after = replace(_opened(with_settings(new, settings), new.path), settings=tuple(settings))
    except ConfigError as rejection:
        return edit("rejected", errors=rejection.findings)
    edit = partial(edit, opened=after)
    if old is not None and old.text == after.world.text:
        return edit("unchanged")
    if not at_head:
        tell_warnings(after.world.warnings)
    if old is None:
        return edit("new")
    try:
        before = _opened(old, old.path, f" at {ref}")
    except ConfigError:
        return edit("repaired")
    return edit("edited", compare(before, after))


def _opened(document: Document, path: str, version: str = "") -> Opened:
    world = read_world(document)
    described = f"{world.name} ({path}{version})" if world.name else f"{path}{version}"
    return Opened(world, path, described, is_preset=False)


def _as_far_as_it_fits(when: WhenOptions, world: tide.World) -> WhenOptions:
    """The options that fit this world's clock.

    A folder may hold both kinds of world. A date is for one, and the run for the other.
    """
    is_run_day = run_day_in(when.at) is not None
    if world.game is None:
        return replace(when, at=None if is_run_day else when.at, landing=None, day=None, tick=None)
    return when if is_run_day or (when.at or "").lstrip("@").isdecimal() else replace(when, at=None)
