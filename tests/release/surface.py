"""What a program can see of tide, as plain data. It reads any version, the release included."""

import csv
import dataclasses
import inspect
import io
import json
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from enum import Enum
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import typer.main

import tide
from tide import archive
from tide_cli.app import COMMANDS, build_app, main

RECORDED = Path(__file__).parent.parent / "data" / "release"
PACKAGES = ("tide", "tide.live", "tide.archive", "game_calendar")
REAL_TIME = 1_798_761_600  # 2027-01-01T00:00:00Z


def names():
    """Each public name with its members, and the parameters of all that can be called."""
    found = {}
    for package in map(import_module, PACKAGES):
        found |= {f"{package.__name__}.{name}": getattr(package, name) for name in package.__all__}
    events = vars(archive.events).items()
    found |= {f"tide.archive.events.{name}": each for name, each in events if _is_event(each)}
    return {name: _described(value) for name, value in found.items()}


def _is_event(value):
    return inspect.isclass(value) and value.__module__ == archive.events.__name__


def _described(value):
    if inspect.isfunction(value):
        return {"parameters": _parameters(value)}
    if not inspect.isclass(value):
        return {}
    described = {
        "bases": {base.__name__: True for base in value.__mro__ if base.__module__ == "builtins"},
        "members": {name: _described(getattr(value, name, None)) for name in _members(value)},
    }
    # An answer comes from its question. No program builds one.
    if not hasattr(value, "to_dict") and not issubclass(value, Enum | BaseException):
        described["parameters"] = _parameters(value)
    return described


def _members(kind):
    own = (vars(base) for base in kind.__mro__ if base.__module__ not in ("builtins", "enum"))
    listed = {name: value for members in own for name, value in members.items()}
    if dataclasses.is_dataclass(kind):
        listed |= dict.fromkeys(field.name for field in dataclasses.fields(kind))
    return sorted(
        name
        for name, value in listed.items()
        if not name.startswith("_")
        and name != "json_keys"
        and not (getattr(value, "__doc__", None) or "").startswith("Internal")
    )


def _parameters(function):
    described = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        default = each.default
        is_plain = isinstance(default, str | int | float | tuple | None)
        described[each.name] = {
            "kind": each.kind.name,
            "place": place if each.kind <= each.POSITIONAL_OR_KEYWORD else None,
            "needed": default is each.empty and "VAR" not in each.kind.name,
            "default": repr(default) if is_plain else None,
        }
    return described


def flags():
    """Each command's flags and arguments, with what each takes."""
    found = {}
    waiting = [("tide", typer.main.get_command(build_app(COMMANDS)))]
    for name, command in waiting:
        waiting += [(f"{name} {n}", each) for n, each in getattr(command, "commands", {}).items()]
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        found[name] = {f"argument {n}": _takes(each) for n, each in enumerate(arguments, 1)}
        for option in (each for each in command.params if each not in arguments):
            found[name] |= dict.fromkeys(option.opts, _takes(option))
    return found


def _takes(parameter):
    if getattr(parameter, "is_flag", False):
        return "nothing"
    takes = "values" if parameter.multiple or parameter.nargs == -1 else "a value"
    return f"{takes}, needed" if parameter.required else takes


def commands():
    for line in (Path(__file__).parent / "commands.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            call = line.removesuffix(" +csv")
            yield f"{call} --format json"
            if call != line:
                yield f"{call} --format csv"


def run_command(call):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
    with chdir(RECORDED), patch("time.time", lambda: REAL_TIME):
        with redirect_stdout(out), redirect_stderr(err):
            try:
                main(shlex.split(call))
            except SystemExit as ending:
                status = ending.code or 0
        for stream in (out, err):
            stream.flush()
    return status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode()


def answer_of_command(call):
    """The exit status, with the JSON; or with the CSV's header in order, and its columns."""
    status, out, _ = run_command(call)
    if call.endswith("csv"):
        header, *rows = csv.reader(io.StringIO(out))
        columns = {title: [row[place] for row in rows] for place, title in enumerate(header)}
        places = {title: place for place, title in enumerate(header)}
        return {"status": status, "header": places, "columns": columns}
    return {"status": status, "json": json.loads(out) if out.startswith("{") else None}


def expressions():
    lines = (Path(__file__).parent / "expressions.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def answer_of_expression(expression):
    """Its value as JSON would hold it, or the public classes of the error that it raises."""
    with chdir(RECORDED):
        scope = {name: tide.load(f"{name}.toml") for name in ("live", "drops", "upgrade", "colony")}
        scope |= {"tide": tide, "archive": archive, "mvp": tide.preset("mvp"), "T": "2027-02-01"}
        scope |= {"members": lambda record: dict.fromkeys(_members(type(record)), True)}
        try:
            return {"value": json.loads(json.dumps(eval(expression, scope), default=str))}
        except Exception as error:
            public = {*(base.__name__ for base in type(error).__mro__ if _is_public(base))}
            blamed = {"keyword": keyword} if (keyword := getattr(error, "keyword", None)) else {}
            return {"raises": dict.fromkeys(sorted(public), True), **blamed}


def _is_public(kind):
    name = kind.__name__
    return kind.__module__ == "builtins" or name in tide.__all__ or name in archive.__all__
