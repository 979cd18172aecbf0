/* The yardstick for `tide seeds`: count the Tier 1 seeds whose round deals lands 0 and 1
 * at a position and the next. It deals five rounds a seed and proves nothing, so it is
 * not exact; it only sets the pace.
 *
 * Usage: seeds COUNT ROUND POSITION */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 8, OVERLAP = 2, ROUNDS = 5 };
static const uint64_t GOLDEN = 0x9E3779B97F4A7C15u;

static uint64_t mix(uint64_t h, int64_t part) {
    h ^= (uint64_t)part + GOLDEN + (h << 6) + (h >> 2);
    h *= 0xBF58476D1CE4E5B9u;
    return h ^ (h >> 31);
}

static void swap(int *deck, int a, int b) {
    int card = deck[a];
    deck[a] = deck[b];
    deck[b] = card;
}

static void deal(uint64_t start, int64_t round, int *deck) {
    int last = deck[SIZE - 1], before_last = deck[SIZE - 2];
    for (int i = 0; i < SIZE; i++) deck[i] = i;
    for (int i = SIZE - 1; i > 0; i--) swap(deck, i, mix(mix(mix(start, 2), round), i) % (i + 1));
    if (deck[0] == last) swap(deck, 0, 1 + mix(mix(start, round), 3) % (SIZE - 1));
    for (int j = 0; j < OVERLAP; j++) {
        if (deck[j] != last && deck[j] != before_last) continue;
        int candidates[SIZE], count = 0;
        for (int k = OVERLAP; k < SIZE; k++)
            if (deck[k] != last && deck[k] != before_last) candidates[count++] = k;
        swap(deck, j, candidates[mix(mix(mix(start, round), 4), j) % count]);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    uint64_t count = strtoull(argv[1], NULL, 10), found = 0;
    int64_t round = atoll(argv[2]);
    int position = atoi(argv[3]);
    for (uint64_t seed = 0; seed < count; seed++) {
        int deck[SIZE] = {-1, -1, -1, -1, -1, -1, -1, -1};
        for (int64_t r = round - ROUNDS + 1; r <= round; r++) deal(seed ^ GOLDEN, r, deck);
        found += deck[position] == 0 && deck[position + 1] == 1;
    }
    printf("%llu\n", (unsigned long long)found);
    return 0;
}
