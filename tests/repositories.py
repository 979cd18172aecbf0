"""Worlds to commit, and the git commands that set a repository up around them."""

import codecs
import os
import subprocess
from pathlib import Path

LIVE = 'seed = 42\n[tide]\npool = ["a", "b", "c"]\ngap = "28h"\n'
BROKEN = LIVE.replace("28h", "27h")
SLOWER = LIVE + '[[change]]\nat = 2999-01-01T00:00:00Z\npool = ["a", "b", "c", "d"]\n'
OTHER = 'seed = 7\nname = "Other"\n[tide]\npool = ["x", "y", "z"]\n'


def git(*words):
    done = subprocess.run(["git", "-c", "maintenance.auto=false", *words], capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


def commit(folder="."):
    git("-C", folder, "add", "-A")
    git("-C", folder, "commit", "-qm", "step", "--allow-empty")


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def new_repository(folder, files):
    git("init", "-qb", "main", folder)
    for name, text in files.items():
        put(Path(folder, name), text)
    commit(folder)


def add_submodule(folder, files):
    new_repository(folder, files)
    git("submodule", "-q", "add", os.path.abspath(folder), folder)


def set_up_filter():
    """The filter `scramble`. What it stores is still TOML, so nothing about it looks amiss."""
    for step in ("clean", "smudge"):
        git("config", f"filter.scramble.{step}", "tr A-Za-z N-ZA-Mn-za-m")


def scrambled(text):
    return codecs.encode(text, "rot13")


def enter_hook(monkeypatch):
    """Begin a commit of what is staged, and take the variables that git hands its hook."""
    hooks = Path(git("rev-parse", "--absolute-git-dir"), "test-hooks")
    put(hooks / "pre-commit", "#!/bin/sh\nenv | grep '^GIT_' >&2\nexit 1\n")
    (hooks / "pre-commit").chmod(0o755)
    call = ["git", "-c", f"core.hooksPath={hooks}", "commit", "--allow-empty", "-m", "step"]
    for line in subprocess.run(call, capture_output=True, text=True).stderr.splitlines():
        monkeypatch.setenv(*line.split("=", 1))
    assert "GIT_INDEX_FILE" in os.environ
