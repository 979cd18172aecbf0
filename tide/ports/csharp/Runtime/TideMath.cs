using System;

namespace Tide
{
    /// <summary>The hash (F0) and the integer helpers. Any change here breaks every save.</summary>
    public static class TideMath
    {
        internal const long SaltSockets = 1;
        internal const long SaltDeck = 2;
        internal const long SaltRepeat = 3;
        internal const long SaltOverlap = 4;
        internal const long SaltVariation = 5;

        const ulong Golden = 0x9E3779B97F4A7C15;
        const ulong Multiplier = 0xBF58476D1CE4E5B9;

        /// <summary>StableHash64. The overloads for up to three parts allocate nothing.</summary>
        public static ulong Hash(ulong seed, params long[] parts)
        {
            if (parts.Length == 0)
                throw new ArgumentException("A hash needs at least one part.", nameof(parts));
            ulong hash = seed ^ Golden;
            foreach (long part in parts) hash = Mix(hash, part);
            return hash;
        }

        public static ulong Hash(ulong seed, long a) => Mix(seed ^ Golden, a);
        public static ulong Hash(ulong seed, long a, long b) => Mix(Hash(seed, a), b);
        public static ulong Hash(ulong seed, long a, long b, long c) => Mix(Hash(seed, a, b), c);

        /// <summary>F5: the seed from which the game dresses one docking.</summary>
        public static ulong VariationSeed(ulong seed, int socket, long cycle) =>
            Hash(seed, socket, cycle, SaltVariation);

        // C#'s / and % round toward zero, which is wrong for a fresh world's negative cycles.
        public static long FloorDiv(long a, long positive) => a / positive - (a % positive < 0 ? 1 : 0);
        public static long FloorMod(long a, long positive) => a % positive + (a % positive < 0 ? positive : 0);

        /// <summary>A number from 0 to count - 1. The remainder must be the unsigned one.</summary>
        internal static int Draw(ulong hash, int count) => (int)(hash % (ulong)count);

        /// <summary>Fisher-Yates, where draw i is the hash `prefix` with i as its last part.</summary>
        internal static void Shuffle(int[] cards, int count, ulong prefix)
        {
            for (int i = count - 1; i > 0; i--) Swap(cards, i, Draw(Mix(prefix, i), i + 1));
        }

        internal static void Swap(int[] cards, int i, int j)
        {
            int card = cards[i];
            cards[i] = cards[j];
            cards[j] = card;
        }

        static ulong Mix(ulong hash, long part)
        {
            unchecked
            {
                hash ^= (ulong)part + Golden + (hash << 6) + (hash >> 2);
                hash *= Multiplier;
                return hash ^ (hash >> 31);
            }
        }
    }
}
