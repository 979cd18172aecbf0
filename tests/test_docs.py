"""The manual's commands run, and print what it says that they print."""

import doctest
import json
import os
import re
import shlex
import shutil
import sys
from importlib import import_module

import pytest

from tests.release.surface import RECORDED
from tests.repositories import git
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


def test_the_timeline_is_made_by_its_command(run, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "docs").mkdir()
    (command,) = re.findall(
        r"^tide (.* docs/timeline.svg)$", read(ROOT / "docs/guides/sharing.md"), re.MULTILINE
    )
    run(*command.split())
    assert read(tmp_path / "docs/timeline.svg") == read(ROOT / "docs/timeline.svg")


def test_the_command_under_the_readmes_picture_makes_a_page_with_a_slider(run, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (command,) = re.findall(r"^tide (.* vary.html)$", read(ROOT / "README.md"), re.MULTILINE)
    assert run(*command.split()).status == 0
    assert 'type="range"' in read(tmp_path / "vary.html")


# With the release's recorded answers, these show every key.
JSON_CALLS = """
forecast mvp.toml --seed 1 --last 2 --land salt-flats --created 2026-01-01
forecast mvp.toml --seed 1 --players players.toml --player weekender --missed
status mvp.toml --seed 1
deck mvp.toml --seed 1
calendar
calendar --pacing
recurrence saves.toml --seeds 2 --rounds 5
recurrence mvp.toml --vary gap=0h,20h --seeds 2 --rounds 5
odds saves.toml --players players.toml --player weekender --wait 9d --seeds 10
odds mvp.toml --collect all --seeds 10 --set change.1.at=2027-02-03 --set change.1.pool=a,b,c
validate saves.toml
diff saves.toml --set change.1.starts=at-once
diff --against HEAD mvp.toml
plan live.toml --add x --top 1
coverage saves.toml --players players.toml --for 2w
coverage mvp.toml --sessions events.csv --columns login=hello,logout=bye
coverage mvp.toml --sessions lengths.csv
tune live.toml --players players.toml --effective 2027-03-01 --sockets 4 --deck 9 --window 44h
tune saves.toml --players players.toml --sockets 4 --deck 8 --window 44h --gap 28h --for 1w
tune mvp.toml --sessions sessions.csv --sockets 1 --deck 3 --window 56h --gap 16h --origin-hour 15
seeds mvp.toml --docked salt-flats,2027-02-04T12:00,0 --range 0..50
"""
# What is under these is named by the world or the question, and not by the format.
NAMED_FREELY = {
    "labels",
    "lands",
    "waits",
    "places",
    "rejected",
    "values",
    "figures",
    "trends",
    "targets",
}


def keys_in(value, parent=None):
    if isinstance(value, list):
        for each in value:
            yield from keys_in(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            if parent not in NAMED_FREELY or key.endswith("luckiest"):
                yield key
            yield from keys_in(each, key)


def json_of_each_command(run, write, folder):
    """The answers of the release and of today, by the heading that they have in the manual."""
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    write("id,time,event\na,2026-01-05T10:00,hello\na,2026-01-05T12:00,bye\n", "events.csv")
    write("player,start,minutes\na,2026-01-05T10:00,90\n", "lengths.csv")
    git("init", "-q")
    git("add", "mvp.toml")
    git("-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-qm", "start")
    recorded = json.loads(read(RECORDED / "commands.json"))
    answers = {call: answer["json"] for call, answer in recorded.items() if answer.get("json")}
    for call in JSON_CALLS.strip().splitlines():
        when = [] if call.startswith(("validate", "calendar")) else ["--at", "2027-02-01"]
        result = run(*call.split(), *when, "--format", "json")
        assert result.out, f"{call}: {result.err}"
        answers[call] = result.json
    answers["rules"] = run("rules", "--format", "json").json
    found = {}
    for call, answer in answers.items():
        command, *rest = call.split()
        if command not in ("export", "vectors", "verify", "archive"):  # these have other pages
            heading = " ".join([command, *{"--pacing", "--against"}.intersection(rest)])
            found.setdefault("--vary" if "--vary" in rest else heading, []).append(answer)
    return found


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_listed_json_keys_are_the_real_ones(run, write, tmp_path, monkeypatch):
    def named(text):
        return set(re.findall(r"`([a-z][a-z_0-9]*)`", text))

    text = read(ROOT / "docs/reference/output.md").split("\n## JSON\n")[1].split("\n## ")[0]
    opening, *sections = text.split("\n### ")
    tables = {
        section.partition("\n")[0]: re.findall(r"^\|(.*?)\|(.*)\|$", section, re.MULTILINE)
        for section in sections
    }
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    answers = json_of_each_command(run, write, tmp_path)
    assert tables.keys() == answers.keys()

    shared = {"format", "world", "clock", "seed", "run_epoch_tick", "interrupted", "save"}
    assert shared <= named(opening)
    for heading, rows in tables.items():
        listed = named(" ".join(keys for keys, _ in rows))
        assert listed == set().union(*answers[heading]) - shared, heading

    real = set(keys_in([*answers.values()]))
    assert real - named(text) == set()
    cells = (holds for rows in tables.values() for _, holds in rows)
    assert named(" ".join([opening, *cells])) - real - tables.keys() == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in read(PAGES[0])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", read(page)):
        headings = re.findall(r"^#+ (.*)", read(page.parent / (target or page.name)), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]


def test_each_criterion_names_a_test_that_has_its_number():
    rows = re.findall(
        r"^\| AC-(\w+) \|.*\| (.*) \|$", read(ROOT / "docs/maintainers/criteria.md"), re.MULTILINE
    )
    assert {int(number.rstrip("b")) for number, _ in rows} == set(range(1, 51))
    for number, where in rows:
        for path in re.findall(r"`(.*?\.py)`", where):
            assert re.search(rf'[_"]ac{number}[_"]', read(ROOT / "tests" / path)), number
