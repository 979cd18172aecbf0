import re
import tomllib

import pytest

import tide

HEAD = '# top\n[tide]\npool = ["a", "b", "c"] # launch\n'
BLOCKS = f"""{HEAD}
# about March
[[change]] # header
at = 1000000 # when
pool = [
    "a", # beside a
    # above b
    'b',
    "c#1",
    "d", # beside d
    # last
] # after
# about the labels
[labels]
d = "Dee" # label

# about June
[[ "change" ]]
at = 9000000
sockets = 2
# the end"""
INLINE = f'change = [ # list\n  {{at = 1000000, pool = ["a", "b", "d"]}}, # one\n]\n{HEAD}'


def comments(text):
    return sorted(re.findall(r"# [a-zA-Z ]+$", text, re.MULTILINE))


@pytest.mark.parametrize("text", [HEAD, BLOCKS, INLINE, BLOCKS.replace("\n", "\r\n")])
@pytest.mark.parametrize("at", [500, 1_000_000, 5_000_000, 9_000_000, 10_000_000])
def test_a_change_takes_its_place_in_time_and_every_comment_stays(text, at):
    old = tide.loads(text)
    new = tide.loads(old.text_with_change(at, {"eviction_grace": "7s"}))
    assert [c.at for c in new.changes] == sorted({at, *(c.at for c in old.changes)})
    assert all((c.tuning.eviction_grace == 7) == (c.at >= at) for c in new.changes)
    assert comments(new.text) == comments(old.text)


def test_a_comment_stays_with_the_table_that_it_heads():
    world = tide.loads(BLOCKS)
    assert "\n# about June\n[[ " in world.text_with_change(5_000_000, {"gap": "4h"})
    assert 'gap = "4h"\n# about the labels\n' in world.text_with_change(1_000_000, {"gap": "4h"})


def test_a_comment_stays_with_its_land_when_a_later_pool_is_retyped():
    text = tide.loads(BLOCKS).text_with_change(500, {"gap": "4h"}, {0: ["d", "x", "b", "c#1"]})
    assert tomllib.loads(text)["change"][1]["pool"] == ["d", "x", "b", "c#1"]
    assert '"d", # beside d\n    "x",\n    # above b\n    "b",\n' in text
    assert comments(text) == comments(BLOCKS)


def test_a_label_that_no_pool_needs_becomes_a_comment():
    text = tide.loads(BLOCKS).text_with_change(1_000_000, {"pool": ["a", "b", "c"]})
    assert tide.loads(text).labels == {}
    assert '# d = "Dee" # label' in text


def test_a_schema_line_stays_at_the_top():
    text = f'#:schema tide.json\n[[change]]\nat = 1000000\ngap = "20h"\n{HEAD}'
    edited = tide.loads(text).text_with_change(500, {"gap": "22h"})
    assert edited.startswith("#:schema tide.json\n[[change]]\n")
