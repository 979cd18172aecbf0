"""`diff --against` fails closed, however a repository is laid out."""

import os
import random
import shutil
from pathlib import Path

import pytest

from tests.repositories import (
    BROKEN,
    LIVE,
    OTHER,
    add_submodule,
    commit,
    enter_hook,
    git,
    new_repository,
    put,
    scrambled,
    set_up_filter,
)

pytestmark = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("git"), reason="needs git, a shell and links"
)

FILTERED = "*.toml filter=scramble\n"
CARGO = '[package]\nname = "engine"\n'


@pytest.fixture
def gate(against):
    """The exit status under --check, and each world that is not unchanged."""

    def gate(*paths, ref="main"):
        result = against(*paths, "--check", "--format", "json", ref=ref)
        worlds = result.json["worlds"] if result.out else []
        found = {w["path"]: "breaking" if w["breaking"] else w["status"] for w in worlds}
        return result.status, {path: how for path, how in found.items() if how != "unchanged"}

    return gate


def test_a_hook_in_a_linked_worktree_answers_as_by_hand(branch, gate, against, run, monkeypatch):
    branch({"live/tide.toml": LIVE, "live/.gitignore": "old.toml", "live/old.toml": "[tide"})
    git("worktree", "add", "-q", "linked")
    monkeypatch.chdir("linked")
    enter_hook(monkeypatch)
    put("live/old.toml", "[tide")
    assert against("live").out.startswith("No difference: 1 world unchanged.")
    assert run("validate", "live").status == 0
    put("live/tide.toml", BROKEN)
    assert gate("live") == gate("live/tide.toml") == (1, {"live/tide.toml": "breaking"})
    monkeypatch.chdir("live")
    assert gate() == (1, {"tide.toml": "breaking"})


def test_a_hook_judges_what_is_staged_though_the_disk_is_put_back(branch, against, monkeypatch):
    branch()
    put("tide.toml", BROKEN)
    git("add", "-A")
    put("tide.toml", LIVE)
    assert against("--check").status == 0
    enter_hook(monkeypatch)
    result = against("--check")
    assert (result.status, "not as it is on disk" in result.words) == (1, True)


def test_a_merge_in_progress_is_not_blamed_for_the_other_sides_edit(branch, gate):
    branch()
    commit()
    git("checkout", "-q", "main")
    put("tide.toml", BROKEN)
    commit()
    git("checkout", "-q", "work")
    git("merge", "-q", "--no-commit", "main")
    assert gate() == (0, {})


def test_a_repository_that_only_variables_name_is_used(branch, gate, monkeypatch):
    branch({"live/tide.toml": LIVE})
    os.rename(".git", ".store")
    monkeypatch.setenv("GIT_DIR", ".store")
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    put("live/tide.toml", BROKEN)
    assert gate("live") == (1, {"live/tide.toml": "breaking"})


def test_an_old_version_is_read_through_its_filter_or_not_at_all(branch, gate, against):
    git("init", "-qb", "main")
    set_up_filter()
    branch({"live.toml": LIVE, "Cargo.toml": CARGO, ".gitattributes": FILTERED})
    put("live.toml", BROKEN)
    put("Cargo.toml", CARGO + "# edited\n")
    assert gate(".") == (1, {"live.toml": "breaking"})
    os.remove(".gitattributes")
    assert gate("live.toml") == (1, {"live.toml": "breaking"})
    git("config", "filter.scramble.smudge", "false")
    assert gate("live.toml") == (2, {"live.toml": "unchecked"})
    git("config", "--remove-section", "filter.scramble")
    put("live.toml", scrambled(BROKEN))
    locked = against(".")
    assert (locked.status, "through the filter scramble" in locked.err) == (2, True)
    assert locked.out.startswith("Not checked: Cargo.toml and live.toml.")


def test_a_world_that_is_put_under_a_filter_is_held_to_its_plain_past(branch, gate):
    branch()
    set_up_filter()
    put(".gitattributes", FILTERED)
    put("tide.toml", BROKEN)
    commit()
    assert gate() == (1, {"tide.toml": "breaking"})


@pytest.mark.parametrize(
    ("sealed", "mend"),
    [("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"), ("\0GITCRYPT\0", "unlock")],
)
def test_a_changed_file_that_is_only_a_stand_in_exits_2(branch, against, run, sealed, mend):
    branch({"a.toml": sealed + "1", "tide.toml": LIVE})
    assert (against(".", "--strict").status, mend in run("validate", ".").err) == (0, True)
    for text in (sealed + "2", BROKEN):
        put("a.toml", text)
        result = against(".", "--format", "github")
        assert (result.status, mend in result.err) == (2, True)
        assert result.out.startswith("::error file=a.toml,")


def test_a_past_that_is_nothing_like_a_world_is_not_called_repaired(branch, gate):
    branch({"tide.toml": "c2VlZCA9IDQy\n"})
    put("tide.toml", BROKEN)
    assert gate() == (0, {"tide.toml": "unchecked"})


def test_a_path_in_another_case_is_the_file_that_git_knows(branch, gate):
    branch({"live/tide.toml": LIVE})
    git("config", "core.ignoreCase", "true")
    put("live/tide.toml", BROKEN)
    if not os.path.exists("LIVE"):  # as a disk that ignores case would show it
        os.mkdir("LIVE")
        os.link("live/tide.toml", "LIVE/Tide.toml")
    for path in ("LIVE/Tide.toml", "LIVE"):
        status, worlds = gate(path)
        assert (status, [*worlds.values()]) == (1, ["breaking"])


def test_an_edit_outside_a_sparse_checkout_is_judged(branch, gate):
    branch({"near/tide.toml": OTHER, "far/tide.toml": LIVE, "still/tide.toml": LIVE})
    put("far/tide.toml", BROKEN)
    commit()
    git("sparse-checkout", "set", "--sparse-index", "near")
    assert gate(".") == gate("far") == gate("far/tide.toml") == (1, {"far/tide.toml": "breaking"})
    assert gate("still") == gate("near") == (0, {})


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_is_told_not_to_look_at_is_judged(branch, gate, flag):
    branch()
    git("update-index", flag, "tide.toml")
    put("tide.toml", BROKEN)
    assert gate() == (1, {"tide.toml": "breaking"})
    git("update-index", flag.replace("--", "--no-"), "tide.toml")
    commit()
    git("update-index", flag, "tide.toml")
    put("tide.toml", LIVE)
    assert gate() == (1, {"tide.toml": "breaking"})


def test_a_submodule_that_moved_is_judged_or_named(branch, gate, against):
    git("init", "-qb", "main")
    add_submodule("data", {"live.toml": LIVE})
    branch({"tide.toml": OTHER})
    git("config", "diff.ignoreSubmodules", "all")
    put("data/live.toml", BROKEN)
    commit("data")
    git("add", "data")
    git("commit", "-qm", "step", "--allow-empty")
    breaking = (1, {"data/live.toml": "breaking"})
    assert gate(".") == gate("data") == gate("data/live.toml") == breaking
    git("-C", "data", "checkout", "-q", "HEAD^")
    assert gate(".") == breaking
    shutil.rmtree("data")
    os.mkdir("data")
    unfetched = against(".", "--strict", "--format", "json")
    assert (unfetched.status, [c["kind"] for c in unfetched.json["concerns"]]) == (1, ["unproved"])
    assert against(".").out.startswith("Not checked: data. Otherwise, no difference")
    assert (gate("data/live.toml")[0], gate("tide.toml")) == (2, (0, {}))


def test_a_submodule_that_becomes_a_plain_folder_keeps_its_past(branch, gate):
    git("init", "-qb", "main")
    add_submodule("data", {"live.toml": LIVE})
    branch({"tide.toml": OTHER})
    git("submodule", "-q", "absorbgitdirs")
    git("submodule", "-q", "deinit", "data")
    assert gate(".") == (0, {})
    git("rm", "-q", "data")
    assert gate(".") == (0, {"data/live.toml": "deleted"})
    put("data/live.toml", BROKEN)
    assert gate(".") == (1, {"data/live.toml": "breaking"})


def test_a_submodule_with_no_world_is_passed_over(branch, gate, run):
    git("init", "-qb", "main")
    add_submodule("engine", {"Cargo.toml": CARGO, ".gitignore": "out", "out/tide.toml": "[tide"})
    branch({"tide.toml": LIVE, ".gitignore": "build", "build/tide.toml": "[tide"})
    put("engine/Cargo.toml", CARGO + "# edited\n")
    checked = run("validate", ".", "--format", "json")
    assert (gate("."), checked.status, checked.json["ignored"], checked.err) == ((0, {}), 0, 2, "")
    shutil.rmtree("engine/.git")
    shutil.rmtree("engine/out")
    assert (gate("."), run("validate", ".").status) == ((0, {}), 0)


def test_a_world_is_new_only_if_git_says_so(branch, gate):
    branch({"tide.toml": LIVE, ".gitignore": "made.toml"})
    put("made.toml", OTHER)
    new_repository("inner", {"tide.toml": OTHER})
    assert gate("made.toml") == (0, {"made.toml": "unchecked"})
    assert gate(".") == (0, {"inner/tide.toml": "unchecked"})


def test_an_edit_in_a_hidden_folder_is_judged(branch, gate):
    branch({".config/live.toml": LIVE, "tide.toml": OTHER})
    put(".config/live.toml", BROKEN)
    put(".history/live.toml", "[tide")
    assert gate(".") == (1, {".config/live.toml": "breaking"})


def test_a_linked_folder_that_leads_elsewhere_is_an_edit(branch, gate):
    os.symlink("v1", "live")
    branch({"v1/a.toml": LIVE, "v1/b.toml": OTHER, "v2/a.toml": BROKEN})
    os.remove("live")
    os.symlink("v2", "live")
    assert gate(".") == gate("live") == (1, {"live/a.toml": "breaking", "live/b.toml": "deleted"})


def test_a_drive_that_is_not_there_exits_2(against, monkeypatch):
    monkeypatch.setattr(os.path, "isdir", lambda _: False)
    result = against("game")
    assert (result.status, "Check the drive" in result.err) == (2, True)


def test_a_failure_of_git_is_never_an_answer(branch, against, run):
    branch()
    put("tide.toml", BROKEN)
    stored = git("rev-parse", "main:tide.toml")
    os.remove(Path(".git/objects", stored[:2], stored[2:]))
    assert against().status == 2
    put(".git/index", "damaged")
    result, checked = against(), run("validate", ".")
    assert (result.status, "git ls-files failed" in result.err) == (2, True)
    assert (checked.status, "No file in . is taken as ignored" in checked.err) == (0, True)


@pytest.mark.parametrize("number", range(20))
def test_no_breaking_edit_passes_in_silence(branch, against, monkeypatch, number):
    """Each edit alters dockings that have begun, or else only adds a comment."""
    dice = random.Random(number)

    def maybe(chance=0.4):
        return dice.random() < chance

    folder = dice.choice(["live", "game/wörld s", ".config"])
    world, holder = f"{folder}/a.toml", folder if (is_submodule := maybe(0.3)) else "."
    is_filtered, is_breaking = not is_submodule and maybe(), maybe(0.8)
    new_repository("origin", {"near/b.toml": OTHER, "Cargo.toml": CARGO})
    monkeypatch.chdir("origin")
    if is_filtered:
        set_up_filter()
        put(f"{folder}/.gitattributes", FILTERED)
    if is_submodule:
        add_submodule(folder, {"a.toml": LIVE})
    put(world, LIVE)
    commit()
    git("checkout", "-qb", "work")

    def edit():
        breaking = [BROKEN, LIVE.replace("42", "43"), LIVE.replace('"a", "b"', '"b", "a"')]
        put(world, dice.choice(breaking) if is_breaking else f"# a note\n{LIVE}")
        if maybe(0.3):
            os.rename(world, f"{folder}/moved.toml")

    if is_committed := maybe(0.7):
        edit()
        for each in dict.fromkeys([holder, "."]):
            commit(each)
    layout = dice.choice(["same", "worktree", "clone", "shallow"] if is_committed else ["same"])
    is_blind = layout == "shallow" or (is_submodule and layout != "same")
    if layout == "worktree":
        git("worktree", "add", "-q", "--detach", "../here")
    elif layout != "same":
        depth = [f"--depth={dice.choice([1, 2])}"] if layout == "shallow" else []
        git("clone", "-q", "--no-single-branch", *depth, Path.cwd().as_uri(), "../here")
        if is_filtered and maybe(0.6):
            monkeypatch.chdir("../here")
            set_up_filter()
            git("rm", "-qrf", folder)
            git("checkout", "-q", "HEAD", "--", folder)
        else:
            is_blind |= is_filtered
    monkeypatch.chdir("." if layout == "same" else "../here")
    if not is_committed:
        edit()
    elif not is_submodule and maybe():
        git("sparse-checkout", "set", "near")
    if maybe():
        enter_hook(monkeypatch)
    path = dice.choice([".", folder, world])
    if maybe():
        monkeypatch.chdir("near")
        path = f"../{path}"

    ref = "main" if layout in ("same", "worktree") else "origin/main"
    result = against(path, "--check", "--format", "json", ref=ref)
    if result.status == 2:
        assert is_blind, result.err
        assert any(cause in result.err for cause in ("shallow", "is not checked")), result.err
    elif "unproved" in [concern["kind"] for concern in result.json["concerns"]]:
        assert (is_blind, is_submodule) == (True, True)
    else:
        assert (result.status, result.json["breaking"]) == (int(is_breaking), is_breaking)
