"""The world, the log, the seed and the policy that a command was given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from tide.archive import limits
from tide.archive.bots import PolicyName
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log
from tide.archive.logs.reading import read_log, read_seed
from tide.archive.reading.loading import Checked, NoWorldError, check, check_bytes
from tide.archive.reading.shipped import PRESET
from tide.archive.rules import MISSING_THREAT
from tide.common.wording import listed
from tide.config.arguments import reading
from tide.source.values import read_choice
from tide_cli.commands.archive.options import DEFAULT_FILE, POLICIES
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs.files import read_input, unreadable
from tide_cli.output.console import tell, tell_findings
from tide_cli.output.files import STANDARD_STREAM, input_name
from tide_cli.reports.archive.common import Opened, world_options

_CHANGES_NAMED = 6


@contextmanager
def reading_files(path: str) -> Iterator[None]:
    try:
        yield
    except NoWorldError:
        help = "Name a TOML file, or the folder with the world, starter, shared cards and boons."
        raise CommandError(f"Found none of the game's JSON files in {path}.", help) from None
    except OSError as error:
        raise unreadable(error, os.fspath(error.filename or path)) from None


def check_world(path: str | None, threat: str | None, assets: str | None = None) -> Checked:
    if path == STANDARD_STREAM:
        return check_bytes(read_input(path), input_name(path), threat, assets)
    with reading_files(path or PRESET):
        return check(None if _is_preset(path) else path, threat, assets)


def open_world(path: str | None, threat: str | None, *, keep_own_threat: bool = False) -> Opened:
    """Findings go to standard error. A world that cannot be played raises ConfigError."""
    checked = check_world(path, None if keep_own_threat else threat)
    if keep_own_threat and checked.world:
        threat = None
    elif keep_own_threat and any(found.rule == MISSING_THREAT.name for found in checked.findings):
        checked = check_world(path, threat)
    world = checked.playable()
    tell_findings(checked.findings)
    if any(finding.severity == "error" for finding in checked.findings):
        tell("`tide archive validate` rejects this design, but it can still be played.")
    return Opened(world, None if _is_preset(path) else path, threat)


def one_world(argument: str | None, option: str | None) -> str | None:
    if argument is not None and option is not None:
        raise CommandError(f"Both {argument} and --world {option} name a world.", "Give one.")
    return option if argument is None else argument


def mention_unused_file(*paths: str | None) -> None:
    if not any(paths) and os.path.isfile(DEFAULT_FILE):
        tell(f"This uses the preset. For the file in this folder, add --world {DEFAULT_FILE}.")


def world_files(*paths: str | None) -> list[str | None]:
    """The files that these worlds are read from, which no output may replace."""
    files: list[str | None] = []
    for path in filter(None, paths):
        with reading_files(path):
            names = os.listdir(path) if os.path.isdir(path) else []
        files += [path, *(os.path.join(path, n) for n in names if n.lower().endswith(".json"))]
    return files


def open_log(path: str, opened: Opened, ignore_changes: bool = False) -> Log:
    name = input_name(path)
    log = read_log(read_input(path, limits.LOG_BYTES), name, opened.world)
    now = fingerprint(opened.world)
    if log.fingerprint is None or log.fingerprint.digest == now.digest:
        return log
    message = f"The world has changed since {name} was played"
    if changed := now.changed_parts(log.fingerprint):
        more = [f"{len(changed) - _CHANGES_NAMED} more"] if len(changed) > _CHANGES_NAMED else []
        message += f": {opened.described} differs in {listed(changed[:_CHANGES_NAMED] + more)}"
    message += f" (fingerprint {now.digest}, and the log's is {log.fingerprint.digest})."
    if not ignore_changes:
        help = f"{_way_back(log, opened)}, or try `tide archive replay --ignore-changes`."
        raise CommandError(message, help, FOUND_SOMETHING)
    tell(message)
    return log


def parse_seed(text: str) -> int:
    with reading("seed"):
        return read_seed(text)


def parse_policy(name: str) -> PolicyName:
    with reading("policy"):
        return cast(PolicyName, read_choice(name.lower(), POLICIES))


def _way_back(log: Log, opened: Opened) -> str:
    if log.world is None or (log.world, log.threat) == (opened.source, opened.threat):
        return "Give the world as it was then"
    options = world_options(None if log.world == PRESET else log.world, log.threat)
    return f"Use the world that it was played in, with{options or ' no --world or --threat'}"


def _is_preset(path: str | None) -> bool:
    return path is None or (path == PRESET and not os.path.exists(path))
