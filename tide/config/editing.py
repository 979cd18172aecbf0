"""The one editor of a config's text. It keeps the layout, and loses no comment."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import tomli_w

from tide.config import keys
from tide.config.durations import WALL_UNITS, Units
from tide.config.times import to_datetime
from tide.schedule import Tuning
from tide.source import Section
from tide.source.toml import STRING_OR_COMMENT
from tide.source.values import are_tables

Config = dict[str, Any]

_LINE = 80
_DURATION_KNOBS = tuple(name for name, key in keys.TIDE.items() if key.kind.needs_units)
# A [[change]] line, with the comment lines that stand directly above it. A "#:schema" line is the
# file's, and must stay at its top.
_HEADED = re.compile(r"""^(?:[ \t]*#(?!:).*\n)*+[ \t]*\[\[[ \t]*["']?change["']?[ \t]*\]\]""", re.M)


# A comment, a line's end, or a name in any of TOML's four kinds of quotes.
_IN_A_LIST = re.compile(
    r'#.*|\n|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"' r"|'{3}[\s\S]*?'{3,5}|'[^']*'"
)


def edit(text: str, config: Config) -> str:
    """The text, altered no more than it must be to hold this data.

    A label is refused once no pool has its land, so such a one is turned into a comment.
    """
    before = tomllib.loads(text)
    orphans = _lands(before) - _lands(config)
    if isinstance(labels := config.get("labels"), dict):
        config = config | {"labels": {k: v for k, v in labels.items() if k not in orphans}}
    # tomlkit trips on some layouts, each in a way of its own.
    with suppress(Exception):
        edited = _updated(_with_new_changes(text, before, config), config, orphans)
        if tomllib.loads(edited) == config:
            return edited
    comments = [token[0] for token in STRING_OR_COMMENT.finditer(text) if token["comment"]]
    return _with_footnote(tomli_w.dumps(config), "The comments of the earlier layout", comments)


def tide_table(tuning: Tuning, units: Units) -> dict[str, Any]:
    """A tuning as the keys of [tide]."""
    knobs = {knob: getattr(tuning, knob) for knob in keys.TIDE}
    knobs |= {knob: units.spell(knobs[knob]) for knob in _DURATION_KNOBS}
    return knobs | {
        "pool": list(tuning.pool),
        "sockets": list(tuning.socket_names) or tuning.sockets,
    }


def changed_knobs(old: Tuning, new: Tuning, units: Units) -> dict[str, Any]:
    before = tide_table(old, units)
    return {knob: value for knob, value in tide_table(new, units).items() if value != before[knob]}


def change_table(at: int, knobs: Mapping[str, Any], units: Units) -> Config:
    return {"at": (units is WALL_UNITS and to_datetime(at)) or at, **knobs}


def change_block(table: Config, *, packed: bool = True) -> str:
    """A change's table as the text of a [[change]]."""
    return "[[change]]\n" + "".join(pair_line(k, v, packed=packed) for k, v in table.items())


def pair_line(key: str, value: object, *, packed: bool = False) -> str:
    """A key and its value as text. A long list takes a line an item, or full lines if `packed`."""
    if isinstance(value, datetime):
        return f"{key} = {value.isoformat().replace('+00:00', 'Z')}\n"
    spread = tomli_w.dumps({key: value})
    joined = spread.replace("[\n    ", "[").replace(",\n    ", ", ").replace(",\n]", "]")
    if len(joined) <= _LINE or joined == spread:
        return joined
    if not packed:
        return spread
    opening, first, *items, closing = spread.rstrip().split("\n")
    lines = [first]
    for item in items:
        if len(longer := f"{lines[-1]} {item.lstrip()}") < _LINE:
            lines[-1] = longer
        else:
            lines.append(item)
    return "\n".join([opening, *lines, closing, ""])


def _lands(config: Config) -> set[str]:
    root = Section(config, (), [])
    tables = (root.table("tide"), *root.tables("change"))
    return {land for table in tables for land in table.items("pool", str)}


def _with_new_changes(text: str, before: Config, config: Config) -> str:
    """The text with a block for each [[change]] that it lacks, unless it lists them inline."""
    old, new = before.get("change", []), config.get("change")
    if not (_has_tables(new) and are_tables(old)) or (
        "change" in before and not _HEADED.search(text)
    ):
        return text
    for place in _new_places(old, config["change"]):
        block, later = change_block(config["change"][place]), list(_HEADED.finditer(text))[place:]
        if later:
            text = f"{text[: later[0].start()]}{block}\n{text[later[0].start() :]}"
        else:
            text = f"{text.rstrip()}\n\n{block}"
    return text


def _new_places(old: list[Config], new: list[Config]) -> Sequence[int]:
    """Which tables of a list are new: by their `at` if the others keep theirs, or else the last."""
    times = [table.get("at") for table in old]
    places = [place for place, table in enumerate(new) if table.get("at") not in times]
    return places if len(places) == len(new) - len(old) else range(len(old), len(new))


def _updated(text: str, config: Config, orphans: set[str]) -> str:
    before = tomllib.loads(text)
    if repr(before) == repr(config):
        return text
    import tomlkit

    document: Any = tomlkit.parse(text)
    labels = [
        f"# {pair_line(land, label).rstrip()} {document['labels'].item(land).trivia.comment}"
        for land, label in before.get("labels", {}).items()
        if land in orphans
    ]
    _update(document, before, config)
    return _with_footnote(tomlkit.dumps(document), "Labels of lands that no pool has", labels)


def _update(table: Any, before: Config, after: Config) -> None:
    import tomlkit

    for key in before.keys() - after.keys():
        del table[key]
    for key, new in after.items():
        old = before.get(key)
        if repr(old) == repr(new):  # 4.0 equals 4, but a config tells them apart
            continue
        if key not in before:
            _add(table, key, new)
        elif isinstance(old, dict) and isinstance(new, dict):
            _update(table[key], old, new)
        elif are_tables(old) and _has_tables(new) and len(new) >= len(before[key]):
            entries = list(before[key])
            for place in _new_places(before[key], new):
                table[key].insert(place, new[place])
                entries.insert(place, new[place])
            for entry, old_entry, new_entry in zip(table[key], entries, new, strict=True):
                _update(entry, old_entry, new_entry)
        elif _are_names(old) and _are_names(new):
            table[key] = tomlkit.array(_relisted(table[key].as_string(), new))
        else:
            table[key] = new


def _add(table: Any, key: str, value: Any) -> None:
    """Put a key straight after a table's last one: the comments below that head the next table."""
    from tomlkit import array
    from tomlkit.items import Table

    lines = table.value.body if isinstance(table, Table) else []
    below: list[Any] = []
    while lines and lines[-1][0] is None and any(name for name, _ in lines):
        below.insert(0, lines.pop())
    table[key] = array(_relisted("", value)) if _are_names(value) else value
    lines += below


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


def _with_footnote(text: str, title: str, comments: Sequence[str]) -> str:
    if not comments:
        return text
    return "\n".join([text.rstrip(), "", f"# {title}:", *map(str.rstrip, comments), ""])


def _has_tables(value: object) -> bool:
    return are_tables(value) and bool(value)


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
