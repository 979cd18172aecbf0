"""Run git: find a repository and its merge base, and ask what it holds, ignores and renames."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from tide.common.wording import listed
from tide.source.values import quoted
from tide_cli.errors import CommandError

LINK, SUBMODULE = "120000", "160000"

_DEEPEN = (
    "Fetch the history with `git fetch --unshallow`. In CI, set fetch-depth: 0 on GitHub's "
    'checkout step, or GIT_DEPTH: "0" on GitLab.'
)
_BY_NAME = "name both files: tide diff OLD NEW."
# A hook inherits these, and they are right only in the folder where git started it.
_LOCATING = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"),
    *("GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX"),
)


class GitError(CommandError):
    """Git could not answer."""


class Tracked(NamedTuple):
    """A file, link or submodule in a commit or the index.

    Git does not look at the disk for one that `is_sparse` or `is_assumed` to be unchanged.
    """

    mode: str
    object: str
    is_sparse: bool = False
    is_assumed: bool = False


@dataclass(frozen=True, slots=True)
class Repository:
    """A working folder's repository. Paths are from its `root`, with forward slashes."""

    root: str
    git_dir: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    is_checked_out: bool = True

    @property
    def is_committing(self) -> bool:
        """Whether this runs in a hook, to which git has handed the index of a commit to be."""
        return "GIT_INDEX_FILE" in self.variables

    @property
    def is_in_hook(self) -> bool:
        """Whether git started this, as it does before a push."""
        return "GIT_EXEC_PATH" in os.environ

    @property
    def is_merging(self) -> bool:
        return os.path.exists(os.path.join(self.git_dir, "MERGE_HEAD"))

    def git(
        self,
        *arguments: str,
        given: bytes = b"",
        settings: Sequence[str] = (),
        may_say_no: bool = False,
    ) -> bytes:
        """A command's output. Status 1 is an answer if it `may_say_no`; any other is a failure."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in _LOCATING and not name.endswith("_PATHSPECS")
        }
        quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
        options = [word for each in ("core.fsmonitor=", *settings) for word in ("-c", each)]
        try:
            done = subprocess.run(
                ["git", "-C", self.root, *options, *arguments],
                env={**inherited, **quiet, **self.variables},
                input=given,
                capture_output=True,
            )
        except FileNotFoundError:
            raise GitError("git is not on the PATH.", f"Install it, or {_BY_NAME}") from None
        if done.returncode not in (0, int(may_say_no)):
            said = " ".join(done.stderr.decode(errors="replace").replace("fatal: ", "").split())
            raise GitError(
                f"git {arguments[0]} failed: {said.rstrip('.') or f'status {done.returncode}'}.",
                f"Mend what git names, or {_BY_NAME}",
            )
        return done.stdout

    def line(self, *arguments: str, may_say_no: bool = False) -> str:
        return os.fsdecode(self.git(*arguments, may_say_no=may_say_no).rstrip(b"\r\n"))

    def words(self, *arguments: str, settings: Sequence[str] = ()) -> list[str]:
        return _words(self.git(*arguments, settings=settings))

    def with_index(self, file: str) -> "Repository":
        return replace(self, variables={**self.variables, "GIT_INDEX_FILE": file})

    def module(self, path: str) -> "Repository":
        """The clone that git keeps of a submodule, if it is there. Only its commits can be read."""
        git_dir = os.path.join(self.git_dir, "modules", path)
        variables = {"GIT_DIR": git_dir, "GIT_WORK_TREE": self.root}
        return Repository(self.root, git_dir, variables, is_checked_out=False)

    def commit_named(self, ref: str) -> str | None:
        if ref.startswith(("-", "^")) or not ref:
            return None
        found = self.line("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}", may_say_no=True)
        return found or None

    def refs_named(self, name: str) -> list[str]:
        """The full name of each branch and tag that goes by a short one."""
        full = [f"refs/{kind}/{name}" for kind in ("heads", "remotes", "tags")]
        found = self.line("for-each-ref", "--format=%(refname)", *full).splitlines()
        return [ref for ref in full if ref in found]

    def worktrees(self) -> list[str]:
        """The repository's working folders that lie inside this one."""
        lines = self.line("worktree", "list", "--porcelain").splitlines()
        folders = (x.removeprefix("worktree ") for x in lines if x.startswith("worktree "))
        return [self.name_of(folder) for folder in folders if is_within(folder, self.root)]

    def tree(self, commit: str) -> dict[str, Tracked]:
        rows = (row.split("\t", 1) for row in self.words("ls-tree", "-r", "-z", commit))
        return {path: Tracked(about[:6], about.split()[2]) for about, path in rows}

    def index(self) -> dict[str, Tracked]:
        tracked = {}
        for row in self.words("ls-files", "--stage", "-v", "-z"):
            about, path = row.split("\t", 1)
            tag, mode, stored, _ = about.split()
            tracked[path] = Tracked(mode, stored, tag in "Ss", tag.islower())
        return tracked

    def unstaged(self) -> list[str]:
        """The tracked files that differ on disk from the index."""
        listing = ("--name-only", "--no-renames", "--ignore-submodules=all", "-z")
        return self.words("diff", *listing, settings=["diff.autoRefreshIndex=true"])

    def untracked(self) -> list[str]:
        """The files that are neither tracked nor ignored, less those of repositories inside."""
        found = self.words("ls-files", "--others", "--exclude-standard", "-z")
        return [path for path in found if not path.endswith("/")]

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Those that git ignores. None may lie beyond a link or inside a submodule."""
        given = b"".join(os.fsencode(f"./{path}\0") for path in paths)
        answer = self.git("check-ignore", "-z", "--stdin", given=given, may_say_no=True)
        return {path.removeprefix("./") for path in _words(answer)}

    def renames(self, commit: str) -> dict[str, str]:
        """Each old name with its latest. Step by step, git sees through larger edits."""
        listing = ("--name-status", "--find-renames", "--diff-filter=R", "-z")
        history = ("--no-show-signature", "--format=", "--reverse", "--topo-order")
        steps = [
            *self.words("log", *history, *listing, f"{commit}..HEAD", "--"),
            *self.words("diff", "--cached", *listing, "HEAD", "--"),
        ]
        first_names: dict[str, str] = {}
        for old, new in zip(steps[1::3], steps[2::3], strict=True):
            first_names[new] = first_names.pop(old, old)
        overall = self.words("diff", "--ignore-submodules=all", *listing, commit, "--")
        at_once = dict(zip(overall[1::3], overall[2::3], strict=True))
        return at_once | {old: new for new, old in first_names.items()}

    def name_of(self, path: str) -> str:
        """A path from the root. A link inside keeps its own name, as it may have led elsewhere."""
        here = Path(os.path.abspath(path))
        for parent in (*reversed(here.parents), here):
            entered = Path(os.path.realpath(parent))
            for top in (entered, *entered.parents):
                if _is_same_folder(top, self.root):
                    return (entered.relative_to(top) / here.relative_to(parent)).as_posix()
        raise CommandError(
            f"{path} is not in the repository at {self.root}.",
            "Run this once for each repository.",
        )


class MergeBase(NamedTuple):
    """The commit at which a branch left `ref`."""

    repository: Repository
    ref: str
    commit: str


def repository_of(folder: str) -> Repository:
    """The repository that holds a folder, found alike by hand and in a hook."""
    try:
        found = _located(folder, {})
    except GitError:
        if "GIT_DIR" not in os.environ:
            raise
        return _named_by_variables()
    if {"GIT_DIR", "GIT_WORK_TREE"} <= os.environ.keys():
        named = _named_by_variables()
        is_nearer = Path(named.root).is_relative_to(found.root) and is_within(folder, named.root)
        if is_nearer and named.git_dir != found.git_dir:
            return named
    index = os.path.join(found.root, os.environ.get("GIT_INDEX_FILE", ""))
    is_ours = os.path.isfile(index) and _is_same_folder(Path(index).parent, found.git_dir)
    return found.with_index(index) if is_ours else found


def is_within(path: str, folder: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(folder)


def find_merge_base(ref: str, near: str) -> MergeBase:
    """The merge base in the repository that holds the path `near`, which may be gone."""
    repository = _repository_to_ask(ref, near)
    theirs = repository.commit_named(ref)
    if theirs is None:
        raise _no_such_ref(repository, ref)
    _check_one_meaning(repository, ref)
    # A merge that is being committed has already brought the other side's edits to the disk.
    ours = ["HEAD", "MERGE_HEAD"] if repository.is_merging else ["HEAD"]
    if commit := repository.line("merge-base", theirs, *ours, may_say_no=True):
        return MergeBase(repository, ref, commit)
    if _is_shallow(repository):
        message = f"--against: This clone is too shallow to show where HEAD left {ref}."
        raise CommandError(message, _DEEPEN)
    raise CommandError(
        f"--against: HEAD and {ref} have no commit in common.",
        "Name the branch that this work will be merged into.",
    )


def _repository_to_ask(ref: str, near: str) -> Repository:
    """The one that holds `near`. From outside a submodule, `ref` is the outer repository's."""
    here = Path(os.path.abspath(near))
    folder = next(filter(os.path.isdir, (here, *here.parents)), None)
    if folder is None:
        raise CommandError(f"There is no {near}, nor any folder above it.", "Check the drive.")
    try:
        repository = repository_of(str(folder))
    except GitError as error:
        message = f"--against needs a git repository, and {error.message}"
        raise CommandError(message, f"Run it in a clone, or {_BY_NAME}") from None
    inner = repository
    while not is_within(os.curdir, inner.root) and (
        outer := inner.line("rev-parse", "--show-superproject-working-tree")
    ):
        inner = repository_of(outer)
        repository = inner if inner.commit_named(ref) else repository
    return repository


def _located(folder: str, variables: Mapping[str, str]) -> Repository:
    asked = Repository(folder, variables=variables)
    root = asked.line("rev-parse", "--show-toplevel")
    git_dir = asked.line("rev-parse", "--absolute-git-dir")
    return Repository(os.path.realpath(root), os.path.realpath(git_dir))


def _named_by_variables() -> Repository:
    variables = {name: os.environ[name] for name in _LOCATING if name in os.environ}
    found = _located(os.curdir, variables)
    places = {"GIT_DIR": found.git_dir, "GIT_WORK_TREE": found.root}
    return replace(found, variables=variables | places)


def _check_one_meaning(repository: Repository, ref: str) -> None:
    """Refuse a name that stands for two commits, where git would take the tag's."""
    name = re.split("[~^]", ref)[0]
    refs = repository.refs_named(name)
    if len(refs) > 1 and len(set(map(repository.commit_named, refs))) > 1:
        raise CommandError(
            f"--against: {quoted(name)} names {listed(refs)}, which are different commits.",
            f"Write the one you mean in full, as in {refs[0]}{ref.removeprefix(name)}.",
        )


def _no_such_ref(repository: Repository, ref: str) -> CommandError:
    message = f"--against: This clone has no branch, tag or commit {quoted(ref)}."
    if repository.commit_named(f"origin/{ref}"):
        return CommandError(message, f"Did you mean origin/{ref}?")
    if os.path.exists(ref):
        return CommandError(message, f"Name the branch first: tide diff --against main {ref}")
    branch = ref.removeprefix("origin/")
    help = (
        f"Check the name. If it is a branch, fetch it with `git fetch origin "
        f"{branch}:refs/remotes/origin/{branch}`, and write origin/{branch}."
    )
    if not branch or any(mark in ref for mark in "^~:@ "):
        help = "Check the name."
    if _is_shallow(repository):
        return CommandError(f"{message} It is a shallow clone.", f"{help} {_DEEPEN}")
    return CommandError(message, help)


def _is_shallow(repository: Repository) -> bool:
    return repository.line("rev-parse", "--is-shallow-repository") == "true"


def _is_same_folder(one: Path, other: str) -> bool:
    return os.path.isdir(one) and os.path.samefile(one, other)


def _words(output: bytes) -> list[str]:
    return [os.fsdecode(word) for word in output.split(b"\0") if word.strip(b"\r\n")]
