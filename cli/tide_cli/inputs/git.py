"""Ask git what a repository held at its merge base with another branch."""

import os
import subprocess
from dataclasses import dataclass

from tide.source import SIZE_LIMIT
from tide.source.values import quoted
from tide_cli.errors import CommandError

_DEEPEN = (
    "Fetch the history with `git fetch --unshallow`. In CI, set fetch-depth: 0 on GitHub's "
    'checkout step, or GIT_DEPTH: "0" on GitLab.'
)


@dataclass(frozen=True, slots=True)
class MergeBase:
    """The commit at which a branch left another.

    Paths are as git writes them: from the repository's `root`, with forward slashes.
    """

    root: str
    ref: str
    commit: str

    def path_of(self, path: str) -> str:
        """A link inside the repository keeps its own name, since it may have led elsewhere."""
        here = os.path.abspath(path)
        parents = [here]
        while parents[-1] != os.path.dirname(parents[-1]):
            parents.append(os.path.dirname(parents[-1]))
        for parent in reversed(parents):
            entered = os.path.realpath(parent)
            if entered == self.root or entered.startswith(os.path.join(self.root, "")):
                inside = os.path.join(entered, os.path.relpath(here, parent))
                return os.path.relpath(inside, self.root).replace(os.sep, "/")
        raise CommandError(
            f"{path} is not in the repository at {self.root}.",
            "Run this once for each repository.",
        )

    def read(self, path: str) -> bytes | None:
        """A file as it was, through any links; None if there was none."""
        if "\n" in path:
            raise CommandError(f"{quoted(path)} has a line break in its name.", "Rename it.")
        request = os.fsencode(f"{self.commit}:{path}\n")
        reply = self._git("cat-file", "--batch", "--follow-symlinks", given=request)
        heading, _, content = reply.partition(b"\n")
        if heading.startswith(b"symlink "):
            raise CommandError(
                f"At {self.ref}, {path} was a link out of the repository, so git does not know "
                "what it held.",
                "Compare the two files by name: tide diff OLD NEW.",
            )
        words = heading.split()
        if words[1:2] == [b"blob"] and words[-1].isdigit():
            return content[: min(int(words[-1]), SIZE_LIMIT + 1)]
        self._refuse_submodule(path)
        return None

    def changes(self) -> dict[str, str]:
        """Each file that differs now, committed or not: "A" if added, "D" if deleted."""
        words = self._words("diff", "--name-status", "--no-renames", "-z", self.commit, "--")
        changes = dict(zip(words[1::2], words[::2], strict=True))
        for path in self._words("ls-files", "--others", "--exclude-standard", "-z"):
            changes[path] = "M" if path in changes else "A"
        return changes

    def renames(self) -> dict[str, str]:
        """Each old name with its latest. Step by step, git sees through larger edits."""
        listing = ("--name-status", "--find-renames", "--diff-filter=R", "-z")
        history = ("--no-show-signature", "--format=", "--reverse", "--topo-order")
        steps = [
            *self._words("log", *history, *listing, f"{self.commit}..HEAD", "--"),
            *self._words("diff", "--cached", *listing, "HEAD", "--"),
        ]
        first_names: dict[str, str] = {}
        for old, new in zip(steps[1::3], steps[2::3], strict=True):
            first_names[new] = first_names.pop(old, old)
        overall = self._words("diff", *listing, self.commit, "--")
        at_once = dict(zip(overall[1::3], overall[2::3], strict=True))
        return at_once | {old: new for new, old in first_names.items()}

    def _refuse_submodule(self, path: str) -> None:
        while path := os.path.dirname(path):
            if os.path.lexists(os.path.join(self.root, path, ".git")):
                raise CommandError(
                    f"{path} is a repository of its own, whose history this one does not hold.",
                    "Run `tide diff --against` inside it, and leave it out of the paths here.",
                )

    def _words(self, *arguments: str) -> list[str]:
        return [os.fsdecode(word) for word in self._git(*arguments).split(b"\0") if word.strip()]

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        done = _run(self.root, *arguments, given=given)
        if done.returncode:
            raise CommandError(f"git {arguments[0]} failed: {_complaint(done)}")
        return done.stdout


def find_merge_base(ref: str, near: str) -> MergeBase:
    """The merge base in the repository that holds the path `near`, which may be gone."""
    folder = os.path.abspath(near)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    found = _run(folder, "rev-parse", "--show-toplevel")
    if found.returncode:
        raise CommandError(
            f"--against needs a git repository, and git says: {_complaint(found)}",
            "Run it in a clone, or name both files: tide diff OLD NEW.",
        )
    root = os.path.realpath(os.fsdecode(found.stdout.rstrip(b"\r\n")))
    theirs = _commit_named(root, ref)
    if theirs is None:
        raise _no_such_ref(root, ref)
    base = _run(root, "merge-base", theirs, "HEAD")
    if not base.returncode:
        return MergeBase(root, ref, base.stdout.decode().strip())
    if _is_shallow(root):
        message = f"--against: This clone is too shallow to show where HEAD left {ref}."
        raise CommandError(message, _DEEPEN)
    raise CommandError(
        f"--against: HEAD and {ref} have no commit in common.",
        "Name the branch that this work will be merged into.",
    )


def _commit_named(root: str, ref: str) -> str | None:
    if ref.startswith(("-", "^")) or not ref:
        return None
    found = _run(root, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
    return None if found.returncode else found.stdout.decode().strip()


def _no_such_ref(root: str, ref: str) -> CommandError:
    message = f"--against: This clone has no branch, tag or commit {quoted(ref)}."
    if _commit_named(root, f"origin/{ref}"):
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
    if _is_shallow(root):
        return CommandError(f"{message} It is a shallow clone.", f"{help} {_DEEPEN}")
    return CommandError(message, help)


def _is_shallow(root: str) -> bool:
    return _run(root, "rev-parse", "--is-shallow-repository").stdout.strip() == b"true"


def _run(folder: str, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=given, capture_output=True
        )
    except FileNotFoundError:
        raise CommandError(
            "--against needs git, which is not on the PATH.",
            "Install it, or name both files: tide diff OLD NEW.",
        ) from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(done.stderr.decode(errors="replace").removeprefix("fatal: ").split())
