"""A world's asset keys against a folder of images."""

import os
from os import PathLike

from tide.archive.reading.draft import Draft, Mention
from tide.archive.reading.shipped import shared_cards
from tide.archive.rules import MISSING_ASSET
from tide.source.values import quoted, read_name, suggestion

_IMAGE_ENDINGS = (".webp", ".png", ".jpg", ".jpeg", ".avif", ".gif", ".svg")


def check_assets(draft: Draft, folder: str | PathLike[str]) -> None:
    images = _image_names(folder)
    for key, place in [*(draft.assets.values() or _usual_keys(draft)), *_inset_keys(draft)]:
        if key not in images:
            message = f"The asset key {quoted(key)} has no image in {os.fspath(folder)}."
            help = suggestion(key, images, f"Add {key}.webp there, or fix the key.")
            place.report(MISSING_ASSET, message, help)


def _image_names(folder: str | PathLike[str]) -> set[str]:
    os.scandir(folder).close()  # os.walk would pass over a missing folder in silence.
    split = (os.path.splitext(name) for _, _, names in os.walk(folder) for name in names)
    return {stem for stem, ending in split if ending.lower() in _IMAGE_ENDINGS}


def _usual_keys(draft: Draft) -> list[Mention]:
    """The game keeps these in its code, so its files do not name them."""
    keys = f"{draft.id}-reality", "intrusion-overlay", f"{draft.id}-cardfront"
    return [Mention(key, draft.top) for key in keys]


def _inset_keys(draft: Draft) -> list[Mention]:
    """Not those of shared cards, whose art lies with the starter's."""
    return [
        Mention(key, card.fields.place("insetKey"))
        for name, card in draft.cards.items()
        if name not in shared_cards().ids and (key := card.fields.get("insetKey", read_name, None))
    ]
