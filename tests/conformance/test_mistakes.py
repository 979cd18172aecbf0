import pytest

from tests.conformance.engine import fill
from tests.conformance.worlds import CHANGES, COLONY, MVP, SAVES, TIER1, WITH_ORIGIN
from tests.worlds import ROOT
from tide.conformance.checking import LOW_PRECISION, ROUNDED_ANSWER
from tide.conformance.mistakes import MISTAKES

# The engine's mistake, its world, the layer that shows it, and the cause if that has another name.
WRONG_ENGINES = [
    ("arithmetic-shift", TIER1, "hash", None),
    ("clamped-constants", TIER1, "hash", None),
    ("never-wrapped", TIER1, "hash", "unwrapped-hash"),
    ("wrapped-at-the-end", TIER1, "hash", "unwrapped-hash"),
    ("wrapped-after-the-shift", TIER1, "hash", "unwrapped-hash"),
    ("clamped-seed", TIER1, "hash", None),
    ("rounded-seed", TIER1, "hash", None),
    ("rounded-answer", TIER1, "hash", None),
    ("narrow-parts", TIER1, "hash", None),
    ("signed-remainder", TIER1, "offsets", None),
    ("signed-remainder", MVP, "shuffles", None),
    ("signed-remainder", COLONY, "calendar", None),
    ("absolute-hash", TIER1, "offsets", "signed-remainder"),
    ("exclusive-draw", TIER1, "offsets", None),
    ("inverse-slots", TIER1, "offsets", None),
    ("round-first", TIER1, "shuffles", "misplaced-salt"),
    ("salt-first", TIER1, "decks", "misplaced-salt"),
    ("one-round-look-back", MVP, "decks", None),
    ("one-round-look-back", TIER1, "decks", None),
    ("two-rounds", TIER1, "decks", "fixed-look-back"),
    ("missing-suspect", TIER1, "decks", None),
    ("no-repeat-rule", MVP, "decks", None),
    ("no-repeat-rule", TIER1, "decks", None),
    ("no-overlap-rule", TIER1, "decks", None),
    ("anchor-at-zero", MVP, "decks", None),
    ("truncating-division", TIER1, "sockets", None),
    ("truncated-quotient", TIER1, "sockets", "truncating-division"),
    ("truncating-division", COLONY, "calendar", None),
    ("closed-window", MVP, "sockets", None),
    ("origin-ignored", WITH_ORIGIN, "sockets", None),
    ("low-precision", TIER1, "sockets", None),
    ("departures-missed", TIER1, "boundaries", None),
    ("boundary-not-later", TIER1, "boundaries", None),
    ("changes-ignored", CHANGES, "changes", None),
    ("epoch-at-once", CHANGES, "changes", None),
    ("new-overlap-at-seam", CHANGES, "changes", None),
    ("starts-ignored", SAVES, "saves", None),
    ("late-update-ignored", SAVES, "saves", None),
    ("landing-ignored", COLONY, "calendar", None),
    ("counted-from-zero", COLONY, "calendar", None),
]
NAMES = {cause.name for cause in (*dict(MISTAKES), LOW_PRECISION, ROUNDED_ANSWER)}


def up_to(layer, file):
    """The layers after the one that should differ only cost time."""
    kept = list(file["layers"])[: list(file["layers"]).index(layer) + 1]
    file["layers"] = {name: file["layers"][name] for name in kept}
    file["cases"] = [case for case in file["cases"] if case["layer"] in kept]
    return file


@pytest.mark.parametrize(
    ("mistake", "world", "layer", "cause"),
    WRONG_ENGINES,
    ids=[f"{mistake} in {layer}" for mistake, _, layer, _ in WRONG_ENGINES],
)
def test_a_classic_mistake_is_named_at_its_layer(vectors, verify, mistake, world, layer, cause):
    file = vectors(world, "--layers", layer) if layer == "saves" else up_to(layer, vectors(world))
    result = verify(fill(file, mistake), "--format", "json")
    assert result.status == 1
    assert result.json["first_difference"]["layer"] == layer
    assert [named["name"] for named in result.json["causes"]] == [cause or mistake]


def test_every_cause_is_tried_above_and_is_in_the_manual():
    assert {cause or mistake for mistake, _, _, cause in WRONG_ENGINES} == NAMES
    manual = (ROOT / "docs/engine/vectors.md").read_text()
    assert [name for name in NAMES if f"| `{name}` |" not in manual] == []


def test_two_mistakes_at_once_are_both_named(vectors, verify):
    file = fill(vectors(TIER1, "--layers", "decks"), "no-repeat-rule", "no-overlap-rule")
    causes = verify(file, "--format", "json").json["causes"]
    assert [cause["name"] for cause in causes] == ["no-repeat-rule", "no-overlap-rule"]


def test_a_mistake_in_an_earlier_layer_that_was_left_out_is_still_named(vectors, verify):
    file = fill(vectors(TIER1, "--layers", "decks"), "signed-remainder")
    assert "Likely cause: signed-remainder" in verify(file).out


def test_a_mistake_that_explains_only_some_answers_is_not_named(vectors, verify):
    file = fill(vectors(TIER1, "--layers", "decks"), "one-round-look-back")
    file["cases"][0]["answer"] = file["cases"][0]["answer"][::-1]
    result = verify(file)
    assert "match none of the classic mistakes" in result.words
    assert "Likely cause" not in result.out
