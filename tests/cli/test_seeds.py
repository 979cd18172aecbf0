"""coverage, tune and seeds."""

from itertools import islice

import pytest

from tests.worlds import DAY, MVP, NEW_YEAR, TIER1
from tide.planning.seeds import search

JSON = ("--format", "json")
AT = ("--at", "2027-01-01")


def opening(seed, count):
    starting = (d.land for d in TIER1.schedule(seed).dockings(NEW_YEAR) if d.start >= NEW_YEAR)
    return list(islice(starting, count))


def test_seeds_come_in_order_up_to_the_limit(run):
    expected = [str(seed) for seed in range(900) if opening(seed, 2) == ["ash-reef", "salt-flats"]]
    call = ("seeds", "--opens-with", "ash-reef,salt-flats", *AT, *JSON)
    everything = run(*call, "--range", "0..900", "--all").json
    assert (everything["seeds"], everything["tried"]) == (expected, 900)
    assert everything["conditions"][0]["passed"] == len(expected)
    assert (run(*call).json["seeds"], run(*call).json["tried"]) == (
        expected[:10],
        int(expected[9]) + 1,
    )


def test_seeds_are_the_same_for_any_jobs(run):
    call = (
        "seeds",
        "--opens-with",
        "ash-reef,salt-flats",
        *AT,
        *JSON,
        "--range",
        "-40000..400000",
        "--all",
    )
    found = run(*call, "--jobs", 1).json["seeds"]
    assert found == run(*call, "--jobs", 2).json["seeds"] == sorted(found, key=int)
    assert opening(int(found[-1]), 2) == ["ash-reef", "salt-flats"]


def test_sightings_recover_a_seed(run, write):
    times = [NEW_YEAR + days * DAY for days in range(0, 40, 5)]
    seen = [(t, next(s for s in TIER1.schedule(54_321).docked_lands(t) if s.docked)) for t in times]
    sightings = [word for t, s in seen for word in ("--docked", f"{s.land},{t},{s.socket}")]
    assert run("seeds", *sightings, "--range", "0..60000", *JSON).json["seeds"] == ["54321"]
    listed = write("\ufeffseed\r\n7\r\n\r\n0xD431 # this one\r\n54321\r\n", "seeds.csv")
    found = run("seeds", *sightings, "--seeds-file", listed, *JSON).json
    assert (found["seeds"], found["tried"]) == (["54321"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "7\n0x2A\n",
        "# launch, seeds\n7,\n'42'  # the answer\n7\n",
        "Our seeds\n\nSeed\n7\n42\n",
        'note,seed\n"a, b",7\n,\n# 9,9\n"two\nlines #2",42\n',
        "sep=;\r\nSeeds;score\r\n7;1,5\r\n42;3\r\n",
        "row\tseed\n1\t7\n2\t42\n",
    ],
)
def test_a_file_of_seeds_reads_alike_however_it_was_saved(run, write, text):
    always = ("--preset", "mvp", "--within", "salt-flats,16d")
    found = run("seeds", *always, "--seeds-file", write(text, "seeds.csv"), *JSON).json
    assert (found["seeds"], found["tried"]) == (["7", "42"], 2)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("7,42\n", 'line 1: "7,42" is not a seed. help: Write one seed on each line'),
        ("seed\n1,234\n", 'line 2: "1,234" is not a seed'),
        ("7\nseed\n42\n", 'line 2: "seed" is not a seed'),
        ("a,seed\n1,7\n2,1.84467E+19\n", 'line 3: "1.84467E+19" is not a seed. help: A spread'),
        ('a,seed\n"1,7\n2,42\n', "quote that is not closed"),
        ("seed\n", "has no seeds"),
    ],
)
def test_an_unclear_file_of_seeds_is_refused(run, write, text, said):
    result = run("seeds", "--opens-with", "ash-reef", "--seeds-file", write(text, "seeds.csv"))
    assert (result.status, said in result.words) == (2, True), result.err


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("--opens-with salt-flats,salt-flats", "twice running"),
        ("--at 0 --opens-with salt-flats,kelp-forest,salt-flats", "once in a round"),
        ("--docked salt-flats,@160000", "empty then"),
        ("--docked salt-flats,@5 --docked kelp-forest,@9", "same docking"),
        ("--max-wait 8d", "average a round"),
    ],
)
def test_a_condition_that_can_never_hold_is_named_at_once(run, call, reason):
    result = run("seeds", "--preset", "mvp", *call.split())
    assert result.status == 2
    assert reason in result.err


def test_ctrl_c_shows_what_was_found(run, monkeypatch):
    def interrupted(work, after):
        def run_until_interrupted(*arguments):
            yield from islice(work(*arguments), after)
            raise KeyboardInterrupt

        return run_until_interrupted

    monkeypatch.setattr(search, "search", interrupted(search.search, 1))
    result = run("seeds", "--preset", "mvp", "--opens-with", MVP.lands[0], "--all", *JSON)
    assert (result.status, result.json["interrupted"]) == (130, True)
    assert len(result.json["seeds"]) == pytest.approx(result.json["tried"] / 3, rel=0.1)


def test_the_first_conditions_rate_covers_every_seed_tried(run):
    call = ("seeds", "--opens-with", "ash-reef,salt-flats", "--range", "0..50000", "--all")
    found = run(*call, *AT, *JSON).json
    assert [(c["passed"], c["of"]) for c in found["conditions"]] == [(len(found["seeds"]), 50_000)]
