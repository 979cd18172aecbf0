import gc
import io
import json
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tide_cli.app import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Tests start many processes, and each would compile the whole product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test's numbered random cases, the first sixth are quick, and the rest `thorough`."""
    cases = defaultdict(list)
    for item in items:
        if "number" in getattr(getattr(item, "callspec", None), "params", ()):
            cases[item.function].append(item)
    for numbered in cases.values():
        numbers = sorted({item.callspec.params["number"] for item in numbered})
        quick = numbers[: max(len(numbers) // 6, 4)]
        for item in numbered:
            if item.callspec.params["number"] not in quick:
                item.add_marker("thorough")


def pytest_collection_finish():
    """What is loaded by now lives to the end, so the collector need not keep looking at it."""
    gc.freeze()
    gc.set_threshold(50_000)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """Both streams on one line, so that wrapping does not hide a phrase."""
        return " ".join(f"{self.out} {self.err}".split())


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    """Run `tide` in this process, in an empty folder, on a plain 80-column screen."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, stdin=""):
        raw = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Result(ended.value.code or 0, out.decode(), err.decode())

    return run


@pytest.fixture
def write(tmp_path):
    """Put a file in the folder that `run` works in, and give its name."""

    def write(content, name="world.toml"):
        path = Path(tmp_path, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write
