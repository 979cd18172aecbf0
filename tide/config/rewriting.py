"""Fit a [[change]] into a config's text, among those that it has, and keep every comment."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomli_w

from tide.config.world import World
from tide.config.writing import change_block, pair_line
from tide.schedule import QuestionError

# A [[change]] line, with the comment lines that stand directly above it. A "#:schema" line is the
# file's, and must stay at its top.
_HEADED = re.compile(r"""^(?:[ \t]*#(?!:).*\n)*+[ \t]*\[\[[ \t]*["']?change["']?[ \t]*\]\]""", re.M)
_HEADER = re.compile(r"^[ \t]*\[", re.M)
# A comment, a line's end, or a name in any of TOML's four kinds of quotes.
_IN_A_LIST = re.compile(
    r'#.*|\n|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"' r"|'{3}[\s\S]*?'{3,5}|'[^']*'"
)

Knobs = Mapping[str, Any]


def with_change(
    world: World, at: int, knobs: Knobs, later_pools: Mapping[int, Sequence[str]] | None = None
) -> str:
    """The world's own text, with one more change. If it has one at that time, that one gains
    the knobs. `later_pools` retypes the pools of other changes, by their places from 0.
    """
    amended: dict[int, Knobs] = {n: {"pool": list(pool)} for n, pool in (later_pools or {}).items()}
    place = sum(change.at < at for change in world.changes)
    block = ""
    if place < len(world.changes) and world.changes[place].at == at:
        amended[place] = knobs
    else:
        block = change_block(at, knobs, world.units, packed=True)

    meant = tomllib.loads(world.text)
    changes = meant.setdefault("change", [])
    for number, values in amended.items():
        changes[number].update(values)
    changes[place:place] = tomllib.loads(block).get("change", [])
    for edit in (_edit_blocks, _edit_inline_list):
        # Each suits one layout, and fails on the other in a way of its own.
        with suppress(LookupError, ValueError):
            text = edit(world.text, amended, place, block)
            if tomllib.loads(text) == meant:
                return _without_orphaned_labels(text, meant)
    raise QuestionError(
        "The config's changes are laid out in a way that cannot be edited safely.",
        "Write each as a [[change]] table, with its header on a line of its own.",
    )


def _edit_blocks(text: str, amended: Mapping[int, Knobs], place: int, block: str) -> str:
    text = text.rstrip() + "\n"
    for number, knobs in amended.items():
        start = list(_HEADED.finditer(text))[number].end()
        following = _HEADER.search(text, start)
        stop = following.start() if following else len(text)
        text = text[:start] + _amended_body(text[start:stop], knobs) + text[stop:]
    if not block:
        return text
    later = list(_HEADED.finditer(text))[place:]
    if later:
        return f"{text[: later[0].start()]}{block}\n{text[later[0].start() :]}"
    return f"{text}\n{block}"


def _amended_body(body: str, knobs: Knobs) -> str:
    """New keys go after the last key, since the comments below that are the next table's."""
    import tomlkit

    table = tomlkit.parse(body)
    added = "".join(pair_line(k, v, packed=True) for k, v in knobs.items() if k not in table)
    _amend(table, {knob: value for knob, value in knobs.items() if knob in table})
    lines = tomlkit.dumps(table).splitlines(keepends=True)
    last = max(n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
    return "".join([*lines[: last + 1], added, *lines[last + 1 :]])


def _edit_inline_list(text: str, amended: Mapping[int, Knobs], place: int, block: str) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    for number, knobs in amended.items():
        _amend(document["change"][number], knobs)
    if block:
        document["change"].insert(place, tomllib.loads(block)["change"][0])
    return tomlkit.dumps(document)


def _amend(table: Any, knobs: Knobs) -> None:
    import tomlkit

    for knob, value in knobs.items():
        typed = table.item(knob).as_string() if knob in table else ""
        if typed.startswith("[") and isinstance(value, list):
            table[knob] = tomlkit.array(_relisted(typed, value))
        else:
            table[knob] = value


def _relisted(typed: str, names: Sequence[str]) -> str:
    """A list of other names, in which each comment stays with the name that it was about."""
    above: dict[str, list[str]] = {}
    beside: dict[str, str] = {}
    waiting: list[str] = []
    name = None
    for token in _IN_A_LIST.findall(typed):
        if token == "\n":
            name = None
        elif not token.startswith("#"):
            name = tomllib.loads(f"name = {token}")["name"]
            above[name], waiting = waiting, []
        elif name is None:
            waiting.append(token)
        else:
            beside[name] = token
    is_one_a_line = typed.count("\n") > len(above)
    if not (is_one_a_line or waiting or beside or any(above.values())):
        return pair_line("list", list(names), packed=True).removeprefix("list = ").rstrip()

    lines = []
    for name in names:
        spelt = tomli_w.dumps({"name": name}).removeprefix("name = ").rstrip()
        lines += [*above.pop(name, []), f"{spelt}, {beside.pop(name, '')}".rstrip()]
    lines += [comment for comments in above.values() for comment in comments]
    lines += [*beside.values(), *waiting]
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"


def _without_orphaned_labels(text: str, config: Mapping[str, Any]) -> str:
    """A label is refused once no pool has its land."""
    lands = {
        land for table in (config["tide"], *config["change"]) for land in table.get("pool", ())
    }
    orphans = [land for land in config.get("labels", ()) if land not in lands]
    if not orphans:
        return text
    import tomlkit

    document: Any = tomlkit.parse(text)
    kept = []
    for land in orphans:
        label = document["labels"].item(land)
        kept.append(f"# {pair_line(land, str(label)).rstrip()} {label.trivia.comment}".rstrip())
        del document["labels"][land]
    lines = [tomlkit.dumps(document).rstrip(), "", "# Labels of lands that no pool has:", *kept]
    return "\n".join(lines) + "\n"
