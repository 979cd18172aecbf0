"""Many seeds or rounds at once: what a sample costs, dealing it, and counting its waits.

Ask `dealing` for decks, and it chooses between the scalar dealer and `batch`, which has the same
rules on numpy. There a land is a number, a deck is a column, and each position is a row.
"""
