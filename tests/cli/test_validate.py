import json
import re
import subprocess

import pytest
import yaml

from tests.worlds import EXAMPLES, ROOT, SMALL
from tide.config.rules import RULES

WARNED = SMALL + "gap = 28\n"
REJECTED = WARNED + "arrival_window_frac = 0.9\n"


@pytest.mark.parametrize("name", ["validate", "validate-config"])
def test_a_finding_is_underlined_and_explained(run, write, name):
    result = run(name, write(SMALL + "\tgap =\t0\n"))
    assert result.status == 1
    assert result.out.splitlines()[2] == "world.toml:3:8: error[window-fills-cycle]"
    assert "  3 |     gap =    0\n    |              ^\n  why: " in result.out


@pytest.mark.parametrize(
    ("texts", "strict", "status", "oks"),
    [
        ([SMALL, WARNED], False, 0, [True, True]),
        ([SMALL, WARNED], True, 1, [True, False]),
        ([REJECTED, SMALL], False, 1, [False, True]),
        ([b"\xff\xfe\x00", b"a\x80\x81"], False, 1, [False, False]),
        ([None, REJECTED], False, 2, [False, False]),
    ],
)
def test_exit_status_and_ok(run, write, texts, strict, status, oks):
    paths = [
        "missing.toml" if text is None else write(text, f"{n}.toml") for n, text in enumerate(texts)
    ]
    result = run("validate", *paths, *["--strict"] * strict, "--format", "json")
    assert (result.status, [file["ok"] for file in result.json["files"]]) == (status, oks)
    assert bool(result.json["files"][-1]["findings"]) == (texts[-1] != SMALL)


def test_standard_input(run):
    (file,) = run("validate", "-", "--format", "json", stdin=REJECTED.encode("utf-16")).json[
        "files"
    ]
    assert [f["rule"] for f in file["findings"]] == [
        "not-portable",
        "bare-duration",
        "tint-overlap",
    ]


def test_a_folder_is_searched_for_worlds_and_near_misses(run, write):
    write('[tool.tide]\npool = ["a"]\n', "repo/pyproject.toml")
    write("[package\n", "repo/Cargo.toml")
    assert run("validate", "repo").status == 2
    write(SMALL, "repo/deep/good.toml")
    write(SMALL.replace("tide", "tides"), "repo/near.toml")
    write(SMALL + "gap = 28h", "repo/syntax.toml")
    write(REJECTED, "repo/.venv/hidden.toml")
    result = run("validate", "repo", "--format", "json").json
    assert {f["path"].replace("\\", "/"): f["ok"] for f in result["files"]} == {
        "repo/near.toml": False,
        "repo/syntax.toml": False,
        "repo/deep/good.toml": True,
    }
    assert "Passed over 2" in run("validate", "repo").out


def test_the_examples_are_clean_but_for_the_rejected_one(run):
    files = run(
        "validate", EXAMPLES, EXAMPLES / "players.toml", "--strict", "--format", "json"
    ).json["files"]
    assert [file["path"] for file in files if not file["ok"]] == [str(EXAMPLES / "rejected.toml")]


def test_github_annotations_are_escaped_and_errors_come_first(run, write):
    path = write(WARNED + 'arrival_window_frac = "15%"', "a,b.toml")
    error, warning = run("validate", f"./{path}", "--format", "github").out.splitlines()
    assert error.startswith("::error file=a%2Cb.toml,line=4,col=23,title=bad-value::")
    assert '"15%25"' in error
    assert warning.startswith("::warning ")


def test_gitlab_fingerprints_are_distinct_and_survive_added_lines(run, write):
    text = '[tide]\npool = ["a", "a", "a"]\n'
    before, after = (
        run("validate", "./" + write(t), "--format", "gitlab").json for t in (text, "\n\n" + text)
    )
    assert [item["fingerprint"] for item in before] == [item["fingerprint"] for item in after]
    assert len({item["fingerprint"] for item in before}) == 2
    assert (after[0]["location"], after[0]["severity"]) == (
        {"path": "world.toml", "lines": {"begin": 4}},
        "major",
    )


def test_sarif_has_what_github_needs(run, write, tmp_path):
    run("validate", tmp_path / write(REJECTED, "my world.toml"), "-o", "out.sarif")
    (log,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    assert all(
        {"id", "shortDescription", "fullDescription", "help"} <= rule.keys()
        for rule in log["tool"]["driver"]["rules"]
    )
    assert log["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20world.toml"},
        "region": {"startLine": 3, "startColumn": 7, "endLine": 3, "endColumn": 9},
    }


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_sarif_has_the_line_hash_that_githubs_upload_action_would_give(run, write, end):
    path = write(" a\nb\n  \t\tc\n d".replace("\n", end))
    (result,) = run("validate", path, "--format", "sarif").json["runs"][0]["results"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == "271789c17abda88f:1"


def test_rules_are_listed_and_explained(run):
    listed = [rule["name"] for rule in run("rules", "--format", "json").json["rules"]]
    assert listed[: len(RULES)] == list(RULES)
    assert "inert-brace" in listed
    assert "needs at least 5 lands" in run("rules", "deck-too-small").words
    assert 'Did you mean "deck-too-small"' in run("rules", "deck-to-small").err


def test_the_pre_commit_hook_takes_worlds_and_leaves_other_files():
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    names = [
        "tide.toml",
        "game/a.tide.toml",
        "worlds/eu/a.toml",
        "pyproject.toml",
        "worlds/pyproject.toml",
        "riptide.toml",
    ]
    assert [name for name in names if re.search(hook["files"], name)] == names[:3]
    assert hook["verbose"]


def checked(result):
    return {file["path"]: file["ok"] for file in result.json["files"]}


def test_a_world_behind_a_link_is_checked_once(run, write, tmp_path):
    write(SMALL, "worlds/good.toml")
    write(SMALL + 'gap = "0h"', "elsewhere/bad.toml")
    for name, target in (("far", "../elsewhere"), ("again", "../elsewhere"), ("loop", ".")):
        (tmp_path / "worlds" / name).symlink_to(target)
    (tmp_path / "worlds" / "twin.toml").symlink_to("good.toml")
    result = run("validate", "worlds", "--format", "json")
    assert checked(result) == {"worlds/good.toml": True, "worlds/again/bad.toml": False}
    assert result.status == 1


def test_a_link_that_leads_nowhere_never_passes_in_silence(run, write, tmp_path):
    write(SMALL, "worlds/good.toml")
    (tmp_path / "worlds" / "gone.toml").symlink_to("nothing.toml")
    assert run("validate", "worlds").status == 2


def test_what_git_ignores_is_counted_unless_it_is_named(run, write):
    subprocess.run(["git", "init", "-q"], check=True)
    write("build/\n", ".gitignore")
    write(SMALL, "tide.toml")
    write(SMALL + 'gap = "0h"', "build/tide.toml")
    result = run("validate", ".", "--format", "json")
    assert (checked(result), result.json["passed_over"]) == ({"tide.toml": True}, 1)
    assert "1 TOML file that git ignores" in run("validate", ".").words
    assert run("validate", "build").status == run("validate", "build/tide.toml").status == 1
    subprocess.run(["git", "add", "-f", "build"], check=True)
    assert run("validate", ".").status == 1


def test_a_card_world_is_checked_as_one(run, write):
    cards = (EXAMPLES / "archive-small.toml").read_text()
    assert run("validate", write(cards, "worlds/cards.toml")).status == 0
    write(cards.replace("kind =", "knid =", 1), "worlds/cards.toml")
    assert "error[" in run("validate", "worlds/cards.toml").out
