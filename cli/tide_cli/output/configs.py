"""Save a config that a command has edited."""

from tide.source import read_bytes
from tide_cli.output.files import is_replaced, write_file


def write_config(path: str, text: str, *, source: str) -> None:
    """With the line ends of `source`, if that is a file, so that only the edit shows in a diff."""
    if is_replaced(source) and b"\r\n" in read_bytes(source):
        text = text.replace("\n", "\r\n")
    write_file(path, [text])
