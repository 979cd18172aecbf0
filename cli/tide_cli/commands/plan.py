from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer
from typer import Option

from tide.common.arguments import as_count
from tide.common.wording import listed
from tide.config import keys
from tide.planning.changes.diff import diff
from tide.planning.plans.plan import MOST_PLANS
from tide.planning.plans.plan import plan as find_plans
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions, read_settings
from tide_cli.output.console import tell
from tide_cli.output.files import with_line_ends_of
from tide_cli.output.progress import work_and_show
from tide_cli.render.shell import command_line
from tide_cli.reports.context import Opened
from tide_cli.reports.plan import PlanReport

_USUAL_PLANS = 3


def plan(
    *,
    path: options.WorldPath = None,
    preset: options.Preset = None,
    add: Annotated[
        list[str] | None, options.text_option("--add", "A,B", "Lands to bring into the pool.")
    ] = None,
    remove: Annotated[
        list[str] | None, options.text_option("--remove", "A,B", "Lands to take out of it.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        options.text_option(
            "--set",
            "KEY=VALUE",
            "A knob for the change, as in sockets=6. A dotted key edits the world instead.",
        ),
    ] = None,
    from_: Annotated[
        str | None, options.text_option("--from", "TIME", "The change takes effect no sooner.")
    ] = None,
    by: Annotated[
        str | None,
        options.text_option("--by", "TIME", "It is in force, and new lands have docked, by then."),
    ] = None,
    lead: options.Lead = None,
    docked: Annotated[
        list[str] | None,
        options.text_option("--docked", "LAND,TIME", "This land is in then. May be repeated."),
    ] = None,
    throughout: Annotated[
        list[str] | None,
        options.text_option(
            "--throughout", "LAND,FROM..TO", "It is in for all of that span. May be repeated."
        ),
    ] = None,
    keep_order: Annotated[
        bool, Option("--keep-order", help="Never reorder the pool; new lands go last.")
    ] = False,
    top: Annotated[
        int | None,
        options.number_option(
            "--top", "K", "How many plans to find and show.", least=1, most=MOST_PLANS
        ),
    ] = None,
    saving: options.WriteOptions,
    save: options.SaveOptions,
    seed: options.Seed = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Find the change to a live world that does what you ask, with the least harm.

    It picks the time of a [[change]] and the order of its pool. Exits 1 if none can do it.

    \b
    Examples:
      tide plan tide.toml --add storm-spire,coral-crown --by 2027-03-15 --lead 2d
      tide plan tide.toml --set sockets=6 --from 2027-06-01 --by 2027-06-30
      tide plan tide.toml --docked sunken-abbey,2027-12-25T18:00 --write planned.toml
    """
    output = to.choose(path)
    file, pick = saving.claim(output, path), as_count("pick", saving.pick or 1, most=MOST_PLANS)
    if pick > 1 or top:  # plans that were asked for are no detail
        output = replace(output, details=True)
    of_world = [setting for setting in settings or () if _edits_world(setting)]
    knobs = read_settings([setting for setting in settings or () if setting not in of_world])
    saving.refuse_beside(save)
    opened = WorldOptions(path, preset, of_world, save.created, save.late).open(when)
    if not (add or remove or knobs or docked or throughout) and _of_tide(of_world):
        raise CommandError("Nothing is asked of the plan.", _how_to_plan(of_world))
    if file:
        _refuse_to_rewrite(opened, seed=seed, lead=lead, when=when)
    found = work_and_show(
        "steps",
        lambda progress: find_plans(
            opened.world,
            add=add,
            remove=remove,
            set=knobs,
            docked=docked,
            throughout=throughout,
            from_=from_,
            by=by,
            lead=lead,
            keep_order=keep_order,
            top=max(top or _USUAL_PLANS, pick),
            seed=seed,
            at=when.at,
            progress=progress,
            **when.keywords,
        ),
        lambda result: output.show(PlanReport(context_of(opened, result.question), result)),
    )
    if found.refusal:
        if output.path or output.format == "csv":
            tell(f"No plan was found. {found.refusal.message}")
        raise typer.Exit(FOUND_SOMETHING)
    if file:
        file.write([with_line_ends_of(opened.source, found.config(pick))])
        told = f"Wrote plan {pick} to {file.path}."
        if found.already:
            told = f"Wrote the config to {file.path}, with no change added."
        if of_world:
            told += " It has the other edits of --set too: check those with `tide diff`."
        tell(told)


def _refuse_to_rewrite(
    opened: Opened, *, seed: str | None, lead: str | None, when: WhenOptions
) -> None:
    """What is saved must pass `diff --check`, and the world's own --set is saved with it."""
    if opened.is_preset or opened.unset is None:
        return
    old, new = opened.unset, opened.world
    if diff(old, new, seed=seed, at=when.at, lead=lead, **when.keywords).breaking:
        raise CommandError(
            f"--write would save --set {listed(opened.settings)} too, and so rewrite what "
            "players have seen.",
            _how_to_plan(opened.settings),
        )


def _of_tide(settings: Sequence[str]) -> list[str]:
    return [each.strip() for each in settings if each.strip().startswith("tide.")]


def _how_to_plan(settings: Sequence[str]) -> str:
    if knobs := _of_tide(settings):
        return (
            f"{knobs[0]} edits the world from its first day. To plan it as a change, write "
            f"{command_line(['--set', knobs[0].removeprefix('tide.')])}."
        )
    return "Leave out --write, and copy the plan's block into the config."


def _edits_world(setting: str) -> bool:
    key = setting.partition("=")[0].strip()
    return "." in key or "[" in key or key in (*keys.TOP, *keys.TABLES)
