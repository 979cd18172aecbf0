from itertools import islice

import pytest

import tide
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


def test_a_few_sightings_say_how_many_seeds_fit(run):
    sightings = [("ash-reef", "2027-01-05T20:00", 2), ("kelp-forest", "2027-01-12T20:00", 1)]
    ask = {"at": NEW_YEAR, "docked": sightings, "range": range(200_000)}
    every, first = tide.find_seeds(TIER1, **ask, all=True), tide.find_seeds(TIER1, **ask)
    assert (every.certainty.fit, every.certainty.counted) == (len(every.seeds), True)
    assert first.certainty.fit == pytest.approx(len(every.seeds), rel=0.2)
    assert first.certainty.fit_anywhere == pytest.approx(len(every.seeds) * 2**64 / 2e5, rel=0.2)
    # Each keeps one in eight, and the last leaves less than a tenth of a seed.
    more = first.certainty.more_sightings
    assert len(every.seeds) / 8**more < 0.1 < len(every.seeds) / 8 ** (more - 1)
    told = run("seeds", "--docked", "ash-reef,2027-01-05T20:00,2").words
    assert "It may be none of these" in told
    assert "sliver of all seeds, 1 in 1.8 trillion" in told


def test_a_lone_seed_is_not_called_certain():
    times = [NEW_YEAR + days * DAY for days in range(0, 35, 7)]
    seen = [(t, next(s for s in TIER1.schedule(77).docked_lands(t) if s.docked)) for t in times]
    docked = [(state.land, t, state.socket) for t, state in seen]
    found = tide.find_seeds(TIER1, at=NEW_YEAR, docked=docked, range=range(100))
    wider = tide.find_seeds(TIER1, at=NEW_YEAR, docked=docked, range=range(400_000), all=True)
    assert (found.seeds, found.certainty.more_sightings) == ((77,), 0)
    assert 0.2 < found.certainty.fit_anywhere / 2**64 * 400_000 / len(wider.seeds) < 5


@pytest.mark.parametrize(
    ("span", "reason"),
    [
        ("2027-01-02..2027-01-05", "no stay is longer than 44h"),
        ("2027-01-02T10:00..2027-01-03T22:00", "the last leaves Sun 2027-01-03 20:00"),
        ("2027-01-04..2027-01-04T02:00", "every socket is empty"),
        ("2027-01-04..2027-01-04", "ends no later than it begins"),
        ("2027-01-04", "is not a span"),
    ],
)
def test_a_span_that_no_stay_can_cover_is_explained(span, reason):
    with pytest.raises(tide.QuestionError, match=reason):
        tide.find_seeds(MVP, at=NEW_YEAR, throughout=f"salt-flats,{span}")


def test_an_empty_wish_is_refused():
    with pytest.raises(tide.QuestionError, match="nothing to search for"):
        tide.find_seeds(MVP, at=NEW_YEAR, opens_with=[])


def test_throughout_takes_a_whole_stay_and_not_a_second_more():
    stay = (NEW_YEAR + DAY, NEW_YEAR + DAY + 44 * 3600)
    found = tide.find_seeds(MVP, at=NEW_YEAR, throughout=("salt-flats", *stay), range=range(9))
    assert found.seeds == tuple(
        seed
        for seed in range(9)
        if MVP.schedule(seed).docked_lands(stay[0])[0].land == "salt-flats"
    )
    with pytest.raises(tide.QuestionError, match="can never hold"):
        tide.find_seeds(MVP, at=NEW_YEAR, throughout=("salt-flats", stay[0], stay[1] + 1))


def test_chunks_that_are_searched_together_count_as_if_apart(monkeypatch):
    monkeypatch.setattr(search, "chunk_size", lambda _: 50)
    monkeypatch.setattr(search, "_LARGE_CHUNK", 40)
    first = [seed for seed in range(600) if opening(seed, 1) == ["ash-reef"]]
    soon = (NEW_YEAR, NEW_YEAR + 43 * 3600)
    both = [
        s for s in first if any(d.land == "salt-flats" for d in TIER1.schedule(s).dockings(*soon))
    ]
    found = tide.find_seeds(
        TIER1,
        at=NEW_YEAR,
        opens_with="ash-reef",
        within=("salt-flats", 43 * 3600),
        range=range(600),
        limit=25,
    )
    expected = both[:25]
    looked_at = expected[-1] // 50 * 50 + 50
    assert (list(found.seeds), found.tried) == (expected, expected[-1] + 1)
    assert found.conditions[0][1:] == (sum(seed < looked_at for seed in first), looked_at)
    assert looked_at > 200


def test_within_counts_a_land_only_while_it_is_in():
    leaves = NEW_YEAR + DAY + 44 * 3600
    ask = {"within": ("salt-flats", "1h"), "range": range(30)}
    assert tide.find_seeds(MVP, at=leaves - 1, **ask).seeds
    with pytest.raises(tide.QuestionError, match="every socket is empty"):
        tide.find_seeds(MVP, at=leaves, **ask)
