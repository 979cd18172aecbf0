"""`diff --against`, and the recipes for CI, on real repositories."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.repositories import BROKEN, LIVE, OTHER, SLOWER, commit, enter_hook, git, new_repository
from tests.worlds import EXAMPLES, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def statuses(result):
    return [(w["old_path"], w["path"], w["status"]) for w in result.json["worlds"]]


def test_the_old_world_is_the_merge_bases_and_not_the_branchs_tip(branch, against, write):
    branch()
    git("checkout", "-q", "main")
    write(BROKEN, "tide.toml")
    commit()
    git("checkout", "-q", "work")
    unchanged = against("--strict")
    assert (unchanged.status, unchanged.out.split(":")[0]) == (0, "No difference")
    write(BROKEN, "tide.toml")
    assert (against("--check").status, against().status) == (1, 0)
    write(SLOWER, "tide.toml")
    assert (against("--check").status, against("--strict").status) == (0, 1)


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("paths", [[], ["worlds"], ["worlds/mön de.toml"]])
def test_a_breaking_edit_is_followed_through_a_rename(branch, against, write, is_committed, paths):
    branch()
    os.remove("tide.toml")
    write('seed=42\n[tide]\npool=["b","a","c"]\n', "worlds/mön de.toml")  # no line is the same
    if is_committed:
        commit()
    result = against(*paths, "--check", "--format", "json")
    assert statuses(result) == [("tide.toml", os.path.normpath("worlds/mön de.toml"), "edited")]
    assert (result.status, result.json["breaking"]) == (1, True)


def test_a_rename_in_one_commit_is_followed_through_any_later_edit(branch, against, write):
    branch()
    git("mv", "tide.toml", "live.toml")
    commit()
    write(OTHER, "live.toml")
    commit()
    assert against(".", "--check").status == 1


def test_a_world_is_followed_though_another_takes_its_name(branch, against, write):
    branch()
    write(BROKEN, "worlds/live.toml")
    write(OTHER, "tide.toml")
    result = against("worlds", "--check", "--format", "json")
    assert statuses(result) == [("tide.toml", os.path.normpath("worlds/live.toml"), "edited")]
    assert result.status == 1
    write(SLOWER, "tide.toml")  # now it is only a copy
    assert against("worlds", "--check").out.startswith("Passed: 1 world added.")


def test_a_rename_alone_is_in_the_first_line(branch, against):
    branch()
    git("mv", "tide.toml", "tide.toml.bak")
    assert against().out.startswith("Passed: 1 world renamed.")


def test_options_are_checked_though_no_world_is_edited(branch, against):
    branch({"tide.toml": LIVE, "cards.toml": (EXAMPLES / "archive-small.toml").read_text()})
    assert [against("--lead", lead).status for lead in ("2d", "soon")] == [0, 2]
    assert against("tide.toml", "cards.toml", "--strict").status == 0


def test_new_repaired_deleted_and_rejected_worlds(branch, against, write):
    others = {"pyproject.toml": "[project]\n", ".gitignore": "build\n"}
    branch({"gone.toml": LIVE, "fixed.toml": LIVE + "sockets = 7\n", "spoilt.toml": LIVE} | others)
    os.remove("gone.toml")
    write(OTHER, "fresh.toml")
    write(BROKEN, "fixed.toml")
    write(LIVE + "sockets = 7\n", "build/copy.toml")
    result = against(".", "--check", "--format", "json")
    assert statuses(result) == [
        ("fixed.toml", "fixed.toml", "repaired"),
        (None, "fresh.toml", "new"),
        ("gone.toml", "gone.toml", "deleted"),
        ("spoilt.toml", "spoilt.toml", "unchanged"),
    ]
    assert (result.status, [c["kind"] for c in result.json["concerns"]]) == (0, ["deleted"])
    strict = against(".", "--strict")
    assert (strict.status, strict.out.split(":")[0]) == (1, "Not breaking, but 1 concern")
    passed = against("fresh.toml", "fixed.toml", "--strict")
    assert (passed.status, "A new world" in passed.out, "Repaired" in passed.out) == (0, True, True)
    write("", "spoilt.toml")
    emptied = against(".")
    assert (emptied.status, emptied.out.split(":")[0]) == (1, "Rejected")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_is_read_as_the_world_that_it_led_to(branch, against, write):
    os.symlink("worlds/live.toml", "tide.toml")
    branch({"worlds/live.toml": LIVE})
    write(BROKEN, "worlds/live.toml")
    assert against("--check").out.startswith("Breaking")


def test_what_git_cannot_answer_exits_2_with_the_fix(branch, against, tmp_path, monkeypatch):
    assert "needs a git repository" in against().words
    branch()
    commit()
    missing, absent = against(ref="trunk"), against("other.toml")
    assert (missing.status, "git fetch origin trunk" in missing.words) == (2, True)
    assert (absent.status, "no other.toml" in absent.words) == (2, True)
    assert against(ref="--output=x").status == 2
    git("clone", "-q", "--depth=1", "--no-single-branch", tmp_path.as_uri(), "clone")
    monkeypatch.chdir("clone")
    assert "Did you mean origin/main?" in against().words
    for ref in ("origin/main", "HEAD^1"):
        shallow = against(ref=ref)
        assert (shallow.status, "fetch-depth: 0" in shallow.words) == (2, True)


def test_findings_are_on_the_edited_line_from_the_root(branch, against, write, monkeypatch):
    branch({"game/a.toml": LIVE, "game/b.toml": LIVE})
    write("# a comment\n" + BROKEN, "game/a.toml")
    write(SLOWER, "game/b.toml")
    monkeypatch.chdir("game")
    expected = {("game/a.toml", 5), ("game/b.toml", 7)}
    lines = against(".", "--format", "github").out.splitlines()
    assert lines[0].startswith("::error file=game/a.toml,line=5,")
    assert all(line.startswith("::warning file=game/b.toml,line=7,") for line in lines[1:])
    places = [issue["location"] for issue in against(".", "--format", "gitlab").json]
    assert {(place["path"], place["lines"]["begin"]) for place in places} == expected
    (scan,) = against(".", "--format", "sarif").json["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in scan["results"]]
    assert {(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places} == expected
    prints = {result["partialFingerprints"]["tide/v1"] for result in scan["results"]}
    assert len(prints) == len(places)
    described = {rule["id"] for rule in scan["tool"]["driver"]["rules"]}
    assert {result["ruleId"] for result in scan["results"]} <= described


@pytest.mark.parametrize("variable", ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"])
def test_paths_are_from_the_jobs_folder_where_git_is_not(run, write, monkeypatch, variable):
    monkeypatch.setenv(variable, os.getcwd())
    write(LIVE + "sockets = 7\n", "game/tide.toml")
    monkeypatch.chdir("game")
    assert run("validate", "--format", "github").out.startswith("::error file=game/tide.toml,")


def vendored():
    """The files of tide's own source that make it a copy, and that would fail a check."""
    names = ("pyproject.toml", "tide/conformance/suite.toml", "examples/rejected.toml")
    return {f"vendor/tide/{name}": (ROOT / name).read_bytes() for name in names}


def run_lines(run, lines):
    """The exit status of each `tide` or `git` line of a job, as its shell would give it."""
    statuses = []
    for line in lines:
        line = line.replace("$WORLDS", ".").replace(" >> ", " -o ").replace("$GITHUB_STEP_", "")
        line = line.replace("${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}", "main")
        command, forgiven, _ = line.partition(" || true")
        program, *words = shlex.split(command)
        if program == "git":
            git(*words)
        elif program == "tide":
            status = run(*words).status
            statuses.append(0 if forgiven else status)
    return statuses


@pytest.mark.parametrize(("edited", "status"), [(BROKEN, 1), (SLOWER, 0)])
def test_the_github_example_gates_a_trial_merge(branch, run, write, edited, status):
    branch({"tide.toml": LIVE, "other.toml": OTHER, "vendor/tide/tests/a.toml": LIVE} | vendored())
    write(BROKEN, "vendor/tide/tests/a.toml")
    git("mv", "tide.toml", "live.toml")
    write(edited, "live.toml")
    commit()
    git("checkout", "-q", "main")
    write(OTHER.replace("7", "8"), "other.toml")  # someone else's doing
    commit()
    git("checkout", "-q", "--detach")
    git("merge", "-q", "--no-ff", "-m", "trial", "work")
    steps = yaml.safe_load((EXAMPLES / "ci/github.yml").read_text())["jobs"]["tide"]["steps"]
    assert run_lines(run, [step["run"] for step in steps if "run" in step]) == [status, 0, 0]
    assert "live.toml (renamed from tide.toml)" in Path("SUMMARY").read_text()
    assert "own samples in vendor" in Path("SUMMARY").read_text()


@pytest.mark.parametrize(("pipeline", "status"), [("work", 1), ("main", 0)])
def test_the_gitlab_example_reports_on_both_branches(
    branch, run, write, monkeypatch, pipeline, status
):
    branch({"tide.toml": LIVE} | vendored())
    write(BROKEN, "tide.toml")
    commit()
    git("clone", "-q", "--single-branch", "-b", pipeline, ".", "clone")
    monkeypatch.chdir("clone")
    jobs = yaml.safe_load((EXAMPLES / "ci/gitlab.yml").read_text())
    assert not any("rules" in job for job in jobs.values())
    assert jobs[".tide"]["stage"] == ".pre"
    assert max(run_lines(run, jobs["tide-validate"]["script"])) == 0
    assert max(run_lines(run, jobs["tide-diff"]["script"])) == status
    report = Path(jobs[".tide"]["artifacts"]["reports"]["codequality"]).read_text()
    assert [issue["check_name"] for issue in json.loads(report)] == ["breaking-edit"][:status]


def test_a_world_beside_a_copy_of_tide_or_named_in_it_is_checked(branch, against, run, write):
    branch({"vendor/tide/live.toml": LIVE} | vendored())
    write(BROKEN, "vendor/tide/live.toml")
    assert against(".", "--check").out.startswith("Breaking")
    assert [run("validate", path).status for path in (".", "vendor/tide/examples")] == [0, 1]


def test_the_pre_commit_hook_gates_every_commit(branch, run, write):
    branch({"worlds/a.toml": LIVE} | vendored())
    git("update-ref", "refs/remotes/origin/main", "main")
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)
    for text, status in ((SLOWER, 0), (BROKEN, 1)):
        write(text, "worlds/a.toml")
        assert run(*hook["entry"].split()[1:], *hook["args"]).status == status


def test_the_feed_recipe_pushes_to_another_repository_with_its_own_key(branch, run):
    page = (ROOT / "docs/guides/sharing.md").read_text(encoding="utf-8")
    steps = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", page, re.S)[0])["jobs"]["feed"]["steps"]
    assert {"repository", "ssh-key"} <= steps[1]["with"].keys()
    branch()
    new_repository("start", {"README.md": "A feed.\n"})
    git("clone", "-q", "--bare", "start", "public")
    git("clone", "-q", "public", steps[1]["with"]["path"])
    export, _, publish = steps[-1]["run"].partition("\n")
    assert run_lines(run, [export]) == [0]
    for _ in range(2):  # the second time, there is nothing to commit
        subprocess.run(["sh", "-ec", publish], check=True, capture_output=True)
    assert "BEGIN:VEVENT" in git("-C", "public", "show", "main:tide.ics")
    assert git("-C", "public", "rev-list", "--count", "main") == "2"


NAMED = f'name = "Live"\n{LIVE}'


@pytest.mark.parametrize(
    ("was", "now"),
    [
        (LIVE, BROKEN),
        (NAMED, NAMED.replace("42", "43")),
        (LIVE.removeprefix("seed = 42"), BROKEN.removeprefix("seed = 42")),
    ],
)
def test_a_kept_copy_hides_no_edit(branch, against, write, was, now):
    branch({"worlds/live.toml": was})
    git("mv", "worlds/live.toml", "backup.toml")
    write(now, "worlds/prod.toml")
    write(OTHER, "worlds/other.toml")
    commit()
    result = against("worlds", "--check", "--format", "json")
    assert [status for *_, status in statuses(result)] == ["unchanged", "new", "edited"]
    assert result.status == 1


def test_a_rename_that_is_undone_is_no_tie(branch, against, write):
    branch()
    git("mv", "tide.toml", "next.toml")
    commit()
    write(LIVE, "tide.toml")
    write(OTHER, "next.toml")
    commit()
    assert against(".", "--strict").out.startswith("Passed: 1 world added, 1 world unchanged.")
    write(BROKEN, "next.toml")
    assert against(".", "--check").status == 1


def test_a_file_name_alone_is_no_tie(branch, against, write):
    branch({"s0/tide.toml": NAMED})
    os.remove("s0/tide.toml")
    write(OTHER, "s2/tide.toml")
    result = against(".", "--check", "--format", "json")
    assert (result.status, [each[2] for each in statuses(result)]) == (0, ["deleted", "new"])


@pytest.mark.parametrize("on_disk", [LIVE, SLOWER])
def test_an_edit_that_only_head_still_has_is_judged(branch, against, write, monkeypatch, on_disk):
    branch()
    write(BROKEN, "tide.toml")
    commit()
    write(on_disk, "tide.toml")
    by_hand = against("--check")
    assert (by_hand.status, "HEAD is worse in tide.toml" in by_hand.err) == (0, True)
    monkeypatch.setenv("GIT_EXEC_PATH", git("--exec-path").strip())
    result = against("--check")
    assert (result.status, "HEAD still has this edit" in result.words) == (1, True)
    git("add", "-A")
    enter_hook(monkeypatch)
    assert against("--check").status == 0


def test_heads_version_is_shown_only_if_it_is_worse(branch, against, write, monkeypatch):
    branch()
    monkeypatch.setenv("GIT_EXEC_PATH", git("--exec-path").strip())
    write(SLOWER, "tide.toml")
    commit()
    write(f"# a note\n{SLOWER}", "tide.toml")
    assert [world["at_head"] for world in against("--format", "json").json["worlds"]] == [False]
    write(LIVE + "sockets = 7\n", "tide.toml")
    commit()
    write(LIVE, "tide.toml")
    assert against().status == 1


def test_a_name_for_two_commits_is_refused(branch, against, write):
    branch()
    git("tag", "main")
    assert against().status == 0
    write(BROKEN, "tide.toml")
    commit()
    git("tag", "-f", "main")
    for ref in ("main", "main~0"):
        result = against(ref=ref)
        assert (result.status, "refs/heads/main and refs/tags/main" in result.words) == (2, True)
    assert against("--check", ref="refs/heads/main").status == 1


def test_a_linked_worktree_inside_is_passed_over(branch, against, write):
    branch()
    git("worktree", "add", "-q", "linked")
    write(BROKEN, "linked/tide.toml")
    assert against(".", "--strict").out.startswith("No difference: 1 world unchanged.")
    assert against("linked", "--check").status == 1
