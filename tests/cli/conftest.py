import os

import pytest

from tests.repositories import LIVE, commit, git


@pytest.fixture
def branch(run, write, tmp_path, monkeypatch):
    """Commit files on main, and go on to a branch. Git has no settings but these."""
    for name in [name for name in os.environ if name.startswith(("GIT", "CI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("GIT_TEMPLATE_DIR", "")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")

    def branch(files=None):
        for name, text in (files or {"tide.toml": LIVE}).items():
            write(text, name)
        git("init", "-qb", "main")
        commit()
        git("checkout", "-qb", "work")

    return branch


@pytest.fixture
def against(run):
    return lambda *more, ref="main": run("diff", "--against", ref, "--at", "2027-01-01", *more)
