"""Questions about every save, against the same about one world."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import HERE, TIDE, Row, best_processes

EXAMPLES = HERE.parent / "examples"
SHIPPED = (EXAMPLES / "saves.toml").read_text().replace('starts = "next-round"\n', "")
SAVES = '[saves]\nown_origin = true\ninstall_delay = "7d"\n'
UPGRADE = ("--set", "sockets=4", "--add", "a,b,c,d,e", "--by", "2027-04-01")
QUESTIONS = {
    "diff": (5, ("{}-old.toml", "{}-new.toml")),
    "plan": (5, ("{}-old.toml", *UPGRADE)),
    "tune": (10, ("{}-old.toml", "--players", str(EXAMPLES / "players.toml"))),
}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for kind, text in (("all", SHIPPED), ("one", SHIPPED.replace(SAVES, ""))):
            (folder / f"{kind}-new.toml").write_text(text)
            (folder / f"{kind}-old.toml").write_text(text.partition("[[change]]")[0])
        for command, (most, words) in QUESTIONS.items():
            calls = (
                (*TIDE, command, *(word.format(kind) for word in words), "--at", "2027-02-01")
                for kind in ("one", "all")
            )
            one, every = best_processes(3, folder, *calls)
            measured = f"{every / one:.1f}x one world ({every:.1f} s)"
            yield Row(f"`{command}` over all saves", measured, f"{most}x", every / one <= most)
