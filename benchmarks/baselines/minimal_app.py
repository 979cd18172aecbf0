"""A minimal typer app that prints a rich table of 30 rows."""

import typer
from rich.console import Console
from rich.table import Table


def main(seed: int = 42) -> None:
    table = Table("Land", "Socket", "Docks", "Leaves")
    for row in range(30):
        table.add_row(f"land-{row}", str(seed % 4), "Fri 2027-01-01 00:00", "Sat 2027-01-02 20:00")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
