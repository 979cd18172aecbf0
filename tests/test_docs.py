"""The manual's commands run, and print what it says that they print."""

import doctest
import re
import shlex
import shutil
import sys
from importlib import import_module

import pytest

from tests.worlds import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def shown_commands(page):
    for block in re.findall(r"^```console\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE):
        for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, output = entry.partition("\n")
            yield shlex.split(command), output


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in read(p)], ids=lambda p: p.name
)
def test_commands_print_what_is_shown(run, tmp_path, page):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for text, name in re.findall(r"^```toml\n(# (\w+\.toml)\n.*?)^```", read(page), re.S | re.M):
        (tmp_path / name).write_text(text)
    for (program, *arguments), shown in shown_commands(page):
        result = run(*arguments)
        pattern = "".join(
            "(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines()
        )
        assert (program, result.status < 2) == ("tide", True), result.err
        assert re.fullmatch(pattern, result.out), f"{shlex.join(arguments)} printed:\n{result.out}"
        assert shown or result.status == 0, result.err


@pytest.mark.parametrize("page", [p for p in PAGES if "```pycon" in read(p)], ids=lambda p: p.name)
def test_the_python_examples_hold(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("package", ["tide", "tide.live", "tide.archive", "game_calendar"])
def test_the_examples_in_public_docstrings_hold(package, monkeypatch):
    monkeypatch.chdir(ROOT)
    module, runner = import_module(package), doctest.DocTestRunner()
    named = [getattr(module, name) for name in module.__all__]
    homes = {sys.modules[each.__module__] for each in named if hasattr(each, "__module__")}
    for home in {module, *(home for home in homes if home.__name__.startswith(package))}:
        for example in doctest.DocTestFinder().find(home):
            runner.run(example)
    assert runner.failures == 0


def test_the_rules_page_is_current(run):
    assert run("rules", "--explain", "--format", "markdown").out == read(
        ROOT / "docs/reference/rules.md"
    )


def test_the_readmes_picture_is_made_by_its_command(run, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "docs").mkdir()
    (command,) = re.findall(
        r"^tide (.* docs/timeline.svg)$", read(ROOT / "README.md"), re.MULTILINE
    )
    run(*command.split())
    assert read(tmp_path / "docs/timeline.svg") == read(ROOT / "docs/timeline.svg")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in read(PAGES[0])


def test_each_criterion_names_a_test_that_has_its_number():
    rows = re.findall(
        r"^\| AC-(\w+) \|.*\| (.*) \|$", read(ROOT / "docs/maintainers/criteria.md"), re.MULTILINE
    )
    assert {int(number.rstrip("b")) for number, _ in rows} == set(range(1, 51))
    for number, where in rows:
        for path in re.findall(r"`(.*?\.py)`", where):
            assert re.search(rf'[_"]ac{number}[_"]', read(ROOT / "tests" / path)), number
