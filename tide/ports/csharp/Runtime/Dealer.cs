using System;

namespace Tide
{
    /// <summary>
    /// F4: any round's deck, without dealing all the rounds before it.
    ///
    /// A deck depends on the round before only through that round's tail, its last max(M, 1)
    /// cards. So start a few rounds back, allow for every possible tail, and deal forward. If
    /// they all lead to one deck, the real history does too. If not, start twice as far back.
    /// </summary>
    internal sealed class Dealer
    {
        const long DenseLimit = 2000000; // dockings to look back through, in a dense deck
        const int MostSuspects = 9;      // M = 4 leaves at most 2M + 1 suspects...
        const int MostTails = 504;       // ...which make 9 * C(8, 3) tails

        sealed class Remembered
        {
            public Epoch Epoch;
            public long Round;
            public int[] Deck;
        }

        readonly ulong seed;
        readonly Remembered[] recent = new Remembered[4];
        int oldest;

        // Working space, made once so that no query allocates.
        readonly int[] shuffled, deck, trial, tail, suspects, nextSuspects;
        readonly int[][] tails = new int[MostTails][];
        readonly bool[] inTail;
        int suspectCount, tailCount;

        public Dealer(ulong seed, int lands, int largestPool, int longestTail)
        {
            this.seed = seed;
            shuffled = new int[largestPool];
            deck = new int[largestPool];
            trial = new int[largestPool];
            suspects = new int[largestPool];
            nextSuspects = new int[largestPool];
            tail = new int[longestTail];
            inTail = new bool[lands];
            for (int i = 0; i < recent.Length; i++) recent[i] = new Remembered { Deck = new int[largestPool] };
            for (int i = 0; i < tails.Length; i++) tails[i] = new int[longestTail];
        }

        /// <summary>The round as dealt. The array is reused, so read it before the next call.</summary>
        public int[] Deck(Epoch epoch, long round)
        {
            round = Standing(epoch, round);
            int[] known = Recall(epoch, round);
            if (known != null) return known;

            for (long settled = LookBack(epoch, round); settled < round;)
            {
                int length = CopyTail(epoch.PeriodOfRound(settled), deck, tail);
                int overlap = epoch.PeriodOfRound(settled).Tuning.Overlap;
                settled = Next(epoch, settled);
                ApplySeamRules(settled, deck, Shuffle(epoch, settled, deck), tail, length, overlap);
            }

            Remembered slot = recent[oldest];
            oldest = (oldest + 1) % recent.Length;
            slot.Epoch = epoch;
            slot.Round = round;
            deck.CopyTo(slot.Deck, 0);
            return slot.Deck;
        }

        /// <summary>Puts a round's bare shuffle in `cards`, and returns its length.</summary>
        public int Shuffle(Epoch epoch, long round, int[] cards)
        {
            int[] pool = epoch.PeriodOfRound(round).Cards;
            pool.CopyTo(cards, 0);
            TideMath.Shuffle(cards, pool.Length, TideMath.Hash(seed, TideMath.SaltDeck, round));
            return pool.Length;
        }

        /// <summary>`before` is the tail of the round before as it was really dealt, and `overlap` is that round's M.</summary>
        void ApplySeamRules(long round, int[] cards, int count, int[] before, int length, int overlap)
        {
            // (a) No land docks twice running. A lone land cannot help it.
            if (count > 1 && cards[0] == before[length - 1]) TideMath.Swap(cards, 0, RepeatSwap(round, count));

            // (b) No land docks while it is still in from the round before.
            for (int i = 0; i < overlap; i++) inTail[before[i]] = true;
            for (int head = 0; head < overlap; head++)
            {
                if (!inTail[cards[head]]) continue;
                int candidates = 0;
                for (int k = overlap; k < count; k++)
                    if (!inTail[cards[k]]) candidates++;
                int skip = TideMath.Draw(TideMath.Hash(seed, round, TideMath.SaltOverlap, head), candidates);
                int chosen = overlap;
                while (inTail[cards[chosen]] || skip-- > 0) chosen++;
                TideMath.Swap(cards, head, chosen);
            }
            for (int i = 0; i < overlap; i++) inTail[before[i]] = false;
        }

        int RepeatSwap(long round, int count) =>
            1 + TideMath.Draw(TideMath.Hash(seed, round, TideMath.SaltRepeat), count - 1);

        /// <summary>Finds a round, up to `round`, whose deck is certain. Leaves that in `deck`.</summary>
        long LookBack(Epoch epoch, long round)
        {
            long start = round;
            for (long steps = 1, nextProof = 4; ; steps++, start = Standing(epoch, start - 1))
            {
                int[] known = Recall(epoch, start);
                if (known != null)
                {
                    known.CopyTo(deck, 0);
                    return start;
                }
                if (start == epoch.AnchorRound)
                {
                    Shuffle(epoch, start, deck);
                    return start;
                }
                if (steps == nextProof)
                {
                    long proved = FollowSuspects(epoch, start, round);
                    if (proved <= round) return proved;
                    nextProof *= 2;
                }
                Period period = epoch.PeriodOfRound(start);
                if (IsCrowded(period) && period.Tuning.Overlap > 4
                    && (Math.Min(round, period.LastRound) - start) * period.Cards.Length > DenseLimit)
                    throw new InvalidOperationException(
                        "This deck is too dense to deal so far from its first round. "
                        + "Use at least M * M lands, or set an origin closer to this time.");
            }
        }

        /// <summary>
        /// The cheap proof: track the cards that might be in the tail, until a shuffle opens with
        /// none of them, for no seam rule can touch that one. Returns the proved round, or Never.
        /// </summary>
        long FollowSuspects(Epoch epoch, long first, long last)
        {
            for (long round = first; round <= last; round = Next(epoch, round))
            {
                Period period = epoch.PeriodOfRound(round);
                int count = Shuffle(epoch, round, deck);
                int head = TailLength(epoch.PeriodOfRound(round - 1));
                int repeat = count > 1 ? RepeatSwap(round, count) : 0;
                bool anyCard = round == first; // nothing is known of the round before the first
                bool mayRepeat = anyCard || IsSuspect(deck[0]);

                // A card ends in the tail if it was shuffled there, or if a seam rule sent it there.
                // Rule (a) can bring the card at `repeat` to the head, for rule (b) to send on.
                bool untouched = true;
                int found = 0, firstOfTail = count - TailLength(period);
                for (int i = 0; i < count; i++)
                {
                    bool mayMove = (i < head || (mayRepeat && i == repeat)) && (anyCard || IsSuspect(deck[i]));
                    if (mayMove) untouched = false;
                    if (mayMove || i >= firstOfTail) nextSuspects[found++] = deck[i];
                }
                if (untouched) return round;
                Array.Copy(nextSuspects, suspects, suspectCount = found);

                if (IsCrowded(period) && period.Tuning.Overlap <= 4 && found <= MostSuspects && round < last)
                    return FollowTails(epoch, round, last);
            }
            return Epoch.Never;
        }

        /// <summary>The exact proof, for a tight deck: deal from every tail that the suspects can make.</summary>
        long FollowTails(Epoch epoch, long round, long last)
        {
            Period before = epoch.PeriodOfRound(round);
            ListTails(TailLength(before));
            while (round < last)
            {
                round = Next(epoch, round);
                Period period = epoch.PeriodOfRound(round);
                int count = Shuffle(epoch, round, shuffled), kept = 0;
                int length = TailLength(before), overlap = before.Tuning.Overlap;
                bool agreed = true;
                for (int i = 0; i < tailCount; i++)
                {
                    Array.Copy(shuffled, trial, count);
                    ApplySeamRules(round, trial, count, tails[i], length, overlap);
                    if (i == 0) Array.Copy(trial, deck, count);
                    agreed = agreed && Same(trial, deck, count);

                    int newLength = CopyTail(period, trial, tails[kept]), twin = 0;
                    while (!Same(tails[twin], tails[kept], newLength)) twin++;
                    if (twin == kept) kept++;
                }
                if (agreed) return round;
                tailCount = kept;
                before = period;
            }
            return Epoch.Never;
        }

        /// <summary>Every choice of `length` suspects, with each of them as the last card.</summary>
        void ListTails(int length)
        {
            tailCount = 0;
            for (int choice = 0; choice < 1 << suspectCount; choice++)
            {
                int count = 0;
                for (int i = 0; i < suspectCount; i++)
                    if ((choice >> i & 1) != 0) trial[count++] = suspects[i];
                for (int last = 0; count == length && last < length; last++)
                {
                    Array.Copy(trial, tails[tailCount], length);
                    TideMath.Swap(tails[tailCount++], last, length - 1);
                }
            }
        }

        /// <summary>The seam rules heed only the last card's place, so the others are sorted.</summary>
        static int CopyTail(Period period, int[] cards, int[] into)
        {
            int length = TailLength(period);
            Array.Copy(cards, period.Cards.Length - length, into, 0, length);
            for (int i = 1; i < length - 1; i++)
                for (int j = i; j > 0 && into[j - 1] > into[j]; j--) TideMath.Swap(into, j - 1, j);
            return length;
        }

        // One or two lands never forget their order, but never change it either,
        // so the first round under such a tuning stands for all the rest.
        static long Standing(Epoch epoch, long round)
        {
            Period period = epoch.PeriodOfRound(round);
            return period.Cards.Length <= 2 ? period.FirstRound : round;
        }

        static long Next(Epoch epoch, long round)
        {
            Period period = epoch.PeriodOfRound(round);
            if (period.Cards.Length > 2) return round + 1;
            return period.LastRound == long.MaxValue ? Epoch.Never : period.LastRound + 1;
        }

        static int TailLength(Period period) => Math.Max(period.Tuning.Overlap, 1);

        static bool IsCrowded(Period period) =>
            period.Cards.Length < period.Tuning.Overlap * period.Tuning.Overlap;

        static bool Same(int[] one, int[] other, int count)
        {
            for (int i = 0; i < count; i++)
                if (one[i] != other[i]) return false;
            return true;
        }

        bool IsSuspect(int card)
        {
            for (int i = 0; i < suspectCount; i++)
                if (suspects[i] == card) return true;
            return false;
        }

        int[] Recall(Epoch epoch, long round)
        {
            foreach (Remembered slot in recent)
                if (slot.Epoch == epoch && slot.Round == round) return slot.Deck;
            return null;
        }
    }
}
