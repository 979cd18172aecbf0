"""A file of seeds: a plain list, or a spreadsheet's rows under a "seed" heading."""

import csv
import re
from collections.abc import Iterator, Sequence

from tide.source import BadValue, decode
from tide.source.values import read_seed
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs.files import read_input

SEED_FILE_LIMIT = 64 << 20

_HEADINGS = ("seed", "seeds")
_MOST_TITLE_LINES = 20


def read_seed_file(path: str) -> Sequence[int]:
    """A file's seeds in ascending order, each once. A # begins a comment."""
    decoded = decode(read_input(path, SEED_FILE_LIMIT), SEED_FILE_LIMIT)
    if not decoded.ok:
        problem = decoded.problems[0]
        raise CommandError(f"{path}: {problem.message}", problem.help, FOUND_SOMETHING)
    seeds: set[int] = set()
    try:
        for number, cell in _cells(decoded.text.split("\n")):
            if text := _bare(cell):
                seeds.add(_read_cell(text, f"{path}, line {number}"))
    except csv.Error as error:
        raise CommandError(f"{path}: {error}.", "Look for a quote that is not closed.") from None
    if not seeds:
        raise CommandError(f"{path} has no seeds.", "Write one seed on each line.")
    return sorted(seeds)


def _cells(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line's number and seed. Lines above a heading are titles, unless one is a seed."""
    lines = ["" if line.lstrip().startswith("#") else line for line in lines]
    for place, line in enumerate(lines[:_MOST_TITLE_LINES]):
        if re.fullmatch(r"[-+]?(\d+|0x[\da-f]+)", _bare(line), re.IGNORECASE):
            break
        delimiter = max(",;\t", key=line.count)
        titles = [_bare(title).lower() for title in next(csv.reader([line], delimiter=delimiter))]
        columns = [column for column, title in enumerate(titles) if title in _HEADINGS]
        if columns and len(titles) == 1:
            yield from enumerate(lines[place + 1 :], place + 2)
            return
        if columns:
            rows = csv.reader(lines[place + 1 :], delimiter=delimiter, strict=True)
            for row in rows:
                yield place + 1 + rows.line_num, "".join(row[columns[0] :][:1])
            return
    yield from enumerate(lines, 1)


def _bare(cell: str) -> str:
    return cell.partition("#")[0].strip().rstrip(",;").strip("\"' ")


def _read_cell(text: str, where: str) -> int:
    try:
        return read_seed(text)
    except BadValue as bad:
        help = bad.help
        if re.fullmatch(r"[\d.,]+e\+?\d+", text, re.IGNORECASE):
            help = "A spreadsheet has rounded it. Keep long seeds as text, or in 0x hex."
        elif re.search(r"[,;\s]", text):
            help = 'Write one seed on each line, in digits alone, or head their column "seed".'
        raise CommandError(f"{where}: {bad.message}", help) from None
