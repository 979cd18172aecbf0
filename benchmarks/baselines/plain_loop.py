"""A Tier 1 deck by the plain loop from the anchor round. Shares nothing with tide."""

WORD = 2**64
GOLDEN = 0x9E3779B97F4A7C15
SIZE, OVERLAP = 8, 2


def draw(seed: int, *parts: int) -> int:
    h = seed ^ GOLDEN
    for part in parts:
        h ^= (part + GOLDEN + (h << 6) + (h >> 2)) % WORD
        h = h * 0xBF58476D1CE4E5B9 % WORD
        h ^= h >> 31
    return h


def deck_of(seed: int, wanted: int) -> list[int]:
    deck: list[int] = []
    for r in range(-1, wanted + 1):
        tail, deck = deck[-OVERLAP:], list(range(SIZE))
        for i in range(SIZE - 1, 0, -1):
            j = draw(seed, 2, r, i) % (i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        if deck[:1] == tail[-1:]:
            k = 1 + draw(seed, r, 3) % (SIZE - 1)
            deck[0], deck[k] = deck[k], deck[0]
        for j in range(OVERLAP):
            if deck[j] in tail:
                free = [k for k in range(OVERLAP, SIZE) if deck[k] not in tail]
                k = free[draw(seed, r, 4, j) % len(free)]
                deck[j], deck[k] = deck[k], deck[j]
    return deck
