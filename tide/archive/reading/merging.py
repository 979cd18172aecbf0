"""One file's tables into the world as written."""

import re
from functools import partial

from tide.archive import limits
from tide.archive.reading.cards import read_effect, read_template
from tide.archive.reading.fields import read_amount, read_text
from tide.archive.reading.shipped import shared_cards
from tide.archive.reading.versions import allow_keys
from tide.archive.reading.written import Deck, Definition, Entry, Mention, WrittenWorld
from tide.archive.world import Display
from tide.source import BadValue, Rule
from tide.source.findings import BAD_VALUE, DUPLICATE_ID, OVER_LIMIT
from tide.source.section import Fields
from tide.source.values import quoted, read_integer, read_name

REDEFINED_SHARED_CARD = Rule(
    "redefined-shared-card",
    "error",
    "A world defines a card that all worlds share.",
    "The game has one copy of each shared card, and refuses a second (REQ-TIDAL-6).",
    '[cardTemplates.Panic]\nkind = "player"\n',
)

_WORLD_KEYS = (
    "deckComposition",
    "onEndOfTurnPassive",
    "threat",
    "startLight",
    "display",
    "theme",
    "assets",
)
_ANY_FILE_KEYS = ("worldId", "cardTemplates", "sharedTemplates", "starterDeck", "boonSets")
TOP_KEYS = (*_ANY_FILE_KEYS, *_WORLD_KEYS)
CONTENT_KEYS = frozenset((*_ANY_FILE_KEYS, "deckComposition"))

_ASSET_ROLES = ("backdropKey", "backgroundKey", "intrusionKey", "worldCardfrontKey")
_ENTRY_SHAPE = "Each entry is a table with a templateId and a count."


def merge_file(
    written: WrittenWorld, root: Fields, path: str, *, is_world: bool, is_json: bool
) -> None:
    """Add one file's tables to the world.

    `is_world` marks the one file that has the acts, and so speaks for the whole world.
    """
    keys = ("format", "$schema", *_ANY_FILE_KEYS, *(_WORLD_KEYS if is_world else ()))
    allow_keys(root, keys, homes=dict.fromkeys(_WORLD_KEYS, "to the file that has deckComposition"))
    root.need("worldId")
    file_id = root.get("worldId", read_name, "")
    _merge_cards(written, root, "sharedTemplates", path, in_world=False)
    cards = _merge_cards(written, root, "cardTemplates", path, in_world=is_world)
    if is_json and file_id and "cardTemplates" in root:
        if file_id in written.file_sets:
            message = f"Another file with cards has the worldId {quoted(file_id)}."
            root.report(DUPLICATE_ID, "worldId", message, "Rename one, or move it out.")
        written.file_sets.setdefault(file_id, cards)
    _merge_boon_sets(written, root)
    _merge_starter(written, root)
    if is_world:
        written.id = file_id
        written.start_light = root.get("startLight", read_amount, None)
        _read_acts(written, root)
        _read_looks(written, root)
        written.passive = read_effect(
            root, "onEndOfTurnPassive", None, "onEndOfTurnPassive", written.uses
        )
        if threat := root.get("threat", read_name, None):
            written.threat = Mention(threat, root.place("threat"))


def check_shared_cards_are_not_redefined(written: WrittenWorld) -> None:
    """Report a shared card that is defined among the world's own, which leaves it playable."""
    for name, card in written.cards.items():
        if card.in_world and name in shared_cards().ids:
            card.fields.place().report(
                REDEFINED_SHARED_CARD,
                f"{quoted(name)} is a shared card, and is defined among this world's own.",
                "Move it to the shared cards, or give it an id of its own.",
                on_key=True,
            )


def _merge_cards(
    written: WrittenWorld, root: Fields, key: str, path: str, in_world: bool
) -> list[Mention]:
    cards = root.child(key, "List each card under its id.")
    if cards is None:
        return []
    if (total := len(written.cards) + len(cards.data)) > limits.TEMPLATES:
        message = f"This makes {total:,} cards, and the limit is {limits.TEMPLATES}."
        root.report(OVER_LIMIT, key, message, "Remove those that are not used.", on_key=True)
        return []
    for name in cards.data:
        try:
            read_name(name)
        except BadValue as bad:
            cards.report(bad.rule, name, bad.message, bad.help, on_key=True)
        card = cards.child(name)
        if name in written.cards:
            _report_twice(cards, name, written.cards[name].path, path)
        elif card is None:
            written.cards[name] = Definition(None, cards, path, in_world)
        else:
            template = read_template(name, card, written.uses)
            written.cards[name] = Definition(template, card, path, in_world)
    return [Mention(name, cards.place(name)) for name in cards.data]


def _report_twice(cards: Fields, name: str, first_path: str, path: str) -> None:
    where = "under sharedTemplates" if first_path == path else f"in {first_path}"
    rule = REDEFINED_SHARED_CARD if name in shared_cards().ids else DUPLICATE_ID
    message = f"{quoted(name)} is already defined {where}."
    cards.report(rule, name, message, "Remove this one, or give it an id of its own.", on_key=True)


def _merge_boon_sets(written: WrittenWorld, root: Fields) -> None:
    sets = root.child("boonSets", "List each set's cards under its id.")
    if sets is None:
        return
    for set_id in sets.data:
        if set_id in written.boon_sets:
            message = f"The boon set {quoted(set_id)} is defined in another file too."
            sets.report(DUPLICATE_ID, set_id, message, "Keep one.", on_key=True)
        boons: dict[str, Mention] = {}
        for place, name in enumerate(sets.items(set_id, read_name, limits.DECK_CARDS)):
            boon = Mention(name, sets.place(set_id, place))
            if boons.setdefault(name, boon) is not boon:
                boon.place.report(DUPLICATE_ID, f"{quoted(name)} is listed twice.", "Keep one.")
        written.boon_sets[set_id] = list(boons.values())


def _merge_starter(written: WrittenWorld, root: Fields) -> None:
    if "starterDeck" not in root:
        return
    if written.starter:
        message = "Another file in this folder has a starterDeck too."
        help = "Pick one with --starter NAME, or keep only one in the folder."
        root.report(DUPLICATE_ID, "starterDeck", message, help, on_key=True)
        return
    written.starter = deck = _read_deck(root, "starterDeck")
    if deck.whole and not any(entry.copies for entry in deck.entries):
        deck.place.report(BAD_VALUE, "The starter deck has no cards.", "List at least one.")


def _read_acts(written: WrittenWorld, root: Fields) -> None:
    composition = root.child("deckComposition")
    if composition is None:
        return
    allow_keys(composition, ["acts"])
    composition.need("acts")
    if composition.data.get("acts") == []:
        composition.report(BAD_VALUE, "acts", "The world has no acts.", "List three.")
    for act in composition.children("acts", "Each act is a table with cards.", limits.ACTS):
        allow_keys(act, ["name", "cards"])
        act.need("cards")
        written.acts.append(_read_deck(act, "cards", act.get("name", read_text, "")))
    if "acts" not in composition.unusable:
        written.acts_place = composition.place("acts")


def _read_deck(parent: Fields, key: str, name: str = "") -> Deck:
    entries = []
    lines = parent.children(key, _ENTRY_SHAPE, limits.DECK_CARDS)
    for line in lines:
        allow_keys(line, ["templateId", "count"])
        line.need("templateId", "count")
        card = line.get("templateId", read_name, None)
        copies = line.get("count", partial(read_integer, least=0, most=limits.DECK_CARDS), None)
        if card is not None and copies is not None:
            entries.append(Entry(Mention(card, line.place("templateId")), copies))
    if (size := sum(entry.copies for entry in entries)) > limits.DECK_CARDS:
        message = f"This deck has {size:,} cards, and the limit is {limits.DECK_CARDS}."
        parent.report(OVER_LIMIT, key, message, "Lower the counts.", on_key=True)
    whole = key not in parent.unusable and len(entries) == len(lines)
    return Deck(name, entries, parent.place(key), whole)


def _read_looks(written: WrittenWorld, root: Fields) -> None:
    if display := root.child("display"):
        display.allow(Display._fields)
        name, tagline, story = (display.get(k, read_text, "") for k in ("name", "tagline", "story"))
        written.display = Display(name, tagline, story, tuple(display.items("help", read_text)))
    if theme := root.child("theme"):
        written.theme = {role: theme.get(role, _read_colour, "") for role in theme.data}
    if assets := root.child("assets"):
        assets.allow(_ASSET_ROLES)
        for role in _ASSET_ROLES:
            if key := assets.get(role, read_name, None):
                written.assets[role] = Mention(key, assets.place(role))


def _read_colour(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"#(?:[0-9a-fA-F]{3}){1,2}", value):
        message = f"Found {quoted(value)} where a colour should be."
        raise BadValue(message, 'Write it as in "#7657ff".')
    return value
