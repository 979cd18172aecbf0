"""A world's asset keys against a folder of images."""

import os
from os import PathLike

from tide.archive.reading.shipped import shared_cards
from tide.archive.reading.written import Mention, WrittenWorld
from tide.source import Rule
from tide.source.values import quoted, read_name, suggestion

MISSING_ASSET = Rule(
    "missing-asset",
    "error",
    "An asset key has no image in the folder given by --assets.",
    "The game would fall back to the starter's art (REQ-TIDAL-56).",
    '[assets]\nbackdropKey = "no-such-image"\n',
)

_IMAGE_ENDINGS = (".webp", ".png", ".jpg", ".jpeg", ".avif", ".gif", ".svg")


def check_assets(written: WrittenWorld, folder: str | PathLike[str]) -> None:
    images = _image_names(folder)
    for key, place in [*(written.assets.values() or _usual_keys(written)), *_inset_keys(written)]:
        if key not in images:
            message = f"The asset key {quoted(key)} has no image in {os.fspath(folder)}."
            help = suggestion(key, images, f"Add {key}.webp there, or fix the key.")
            place.report(MISSING_ASSET, message, help)


def _image_names(folder: str | PathLike[str]) -> set[str]:
    os.scandir(folder).close()  # os.walk would pass over a missing folder in silence.
    split = (os.path.splitext(name) for _, _, names in os.walk(folder) for name in names)
    return {stem for stem, ending in split if ending.lower() in _IMAGE_ENDINGS}


def _usual_keys(written: WrittenWorld) -> list[Mention]:
    """The game keeps these in its code, so its files do not name them."""
    keys = f"{written.id}-reality", "intrusion-overlay", f"{written.id}-cardfront"
    return [Mention(key, written.top) for key in keys]


def _inset_keys(written: WrittenWorld) -> list[Mention]:
    """Not those of shared cards, whose art lies with the starter's."""
    return [
        Mention(key, card.fields.place("insetKey"))
        for name, card in written.cards.items()
        if name not in shared_cards().ids and (key := card.fields.get("insetKey", read_name, None))
    ]
