"""Results computed by a separate implementation, through the commands that print them."""

import pytest

from tests.worlds import vectors
from tide import stable_hash


@pytest.mark.parametrize("row", vectors("hash"))
def test_hash(row):
    assert stable_hash(int(row["seed"]), *row["parts"]) == int(row["hash"])


@pytest.mark.parametrize("row", vectors("status") + vectors("change-status"))
def test_ac2_sockets_at_an_instant(run, row):
    options = ("--seed", row["seed"], "--at", f"@{row['t']}", "--format", "json")
    status = run("status", "-", *options, stdin=row["config"]).json
    for key in ("t", "epoch", "next_boundary", "sockets"):
        assert status[key] == row[key]


@pytest.mark.parametrize("row", vectors("forecast") + vectors("changes"), ids=lambda r: r["name"])
def test_forecast(run, row):
    span = ("--at", f"@{row['from']}", "--for", f"{row['to'] - row['from']}s")
    result = run(
        "forecast", "-", "--seed", row["seed"], *span, "--format", "json", stdin=row["config"]
    )
    for key in ("seed", "from", "to", "dockings"):
        assert result.json[key] == row[key]
