"""Openings for the lint rules' examples. An example is the part of a world that breaks a rule."""

TIDAL = 'worldId = "the-tidal-archive"\n'
HAZARD = '[cardTemplates.Fog]\nkind = "world"\n'
CARD = '[cardTemplates.Lamp]\nkind = "player"\n'
FOG_ACT = '[[deckComposition.acts]]\ncards = [{ templateId = "Fog", count = 1 }]\n'
WHOLE_WORLD = (
    'worldId = "fog"\nstarterDeck = [{ templateId = "Lamp", count = 6 }]\n'
    + FOG_ACT
    + CARD
    + 'name = "Lamp"\neffect = { kind = "DealProgress", base = 1 }\n'
    + HAZARD
    + 'name = "Fog"\ncost = 1\nkeywords = []\ndiscardable = true\n'
    + 'onDiscarded = { kind = "None" }\nonEndOfTurn = { kind = "None" }\n'
)
