using System;
using System.Collections.Generic;

namespace Tide
{
    /// <summary>
    /// Which land is docked where, as a pure function of a seed and a time.
    ///
    /// DockedLands and NextBoundary allocate nothing. The scheduler remembers a few decks, which
    /// never changes an answer, but does mean that each thread needs its own.
    /// </summary>
    public sealed class TideScheduler
    {
        public const long LatestTime = 1L << 62;

        public readonly ulong Seed;

        /// <summary>The most sockets of any epoch: the length of a buffer for DockedLands.</summary>
        public readonly int MaxSockets;

        readonly List<Epoch> epochs = new List<Epoch>();
        readonly List<string> lands = new List<string>();
        readonly Dealer dealer;

        /// <param name="origin">When the world begins. It is 0 on a game clock.</param>
        /// <param name="changes">Earliest first, and all later than the origin.</param>
        public TideScheduler(ulong seed, TideTuning tuning, long origin = 0, params TideChange[] changes)
        {
            TideChange.RequireInOrder(origin, changes);
            Seed = seed;
            var cardOfLand = new Dictionary<string, int>();
            epochs.Add(new Epoch(seed, 0, origin, tuning, Cards(tuning, cardOfLand)));

            int largestPool = tuning.Pool.Count;
            MaxSockets = tuning.Sockets;
            bool waits = false;
            for (int i = 0; i < changes.Length; i++)
            {
                TideChange change = changes[i];
                long nextAt = i + 1 < changes.Length ? changes[i + 1].At : Epoch.Never;
                waits |= change.WaitsForRound; // a merged change waits if any part of it says so
                if (TryApply(change, waits, Cards(change.Tuning, cardOfLand), nextAt)) waits = false;
                largestPool = Math.Max(largestPool, change.Tuning.Pool.Count);
                MaxSockets = Math.Max(MaxSockets, change.Tuning.Sockets);
            }
            dealer = new Dealer(seed, lands.Count, largestPool, MaxSockets);
        }

        /// <summary>Fills `states` with each socket at t, and returns how many sockets there are.</summary>
        public int DockedLands(long t, SocketState[] states)
        {
            Epoch epoch = EpochAt(t);
            if (states.Length < epoch.Sockets)
                throw new ArgumentException("Make the buffer MaxSockets long.", nameof(states));

            for (int socket = 0; socket < epoch.Sockets; socket++)
            {
                // F2 and F3
                long index = epoch.IndexAt(t, socket);
                long cycle = TideMath.FloorDiv(index, epoch.Sockets);
                if (t >= epoch.EndOf(index))
                {
                    states[socket] = new SocketState(epoch.Number, socket, cycle, EmptyPhase(epoch, socket, t));
                    continue;
                }
                // A docking keeps the tuning of the round that dealt it.
                Period period = epoch.PeriodOf(index);
                string land = lands[dealer.Deck(epoch, period.RoundOf(index))[period.PositionOf(index)]];
                double progress = (double)(t - epoch.Due(index)) / period.Tuning.DockWindow;
                states[socket] = new SocketState(epoch.Number, socket, cycle, land, progress, period.Tuning);
            }
            return epoch.Sockets;
        }

        /// <summary>F6: the first time after t at which a land docks or leaves, or an epoch starts.</summary>
        public long NextBoundary(long t)
        {
            Epoch epoch = EpochAt(t);
            long latest = epoch.IndexAt(t);
            long next = Math.Min(epoch.Due(latest + 1), epoch.End);
            for (long index = latest - epoch.Sockets + 1; index <= latest; index++)
            {
                long end = epoch.EndOf(index);
                if (end > t) next = Math.Min(next, end);
            }
            return next;
        }

        /// <summary>F5: the seed from which the game dresses this docking.</summary>
        public ulong VariationSeed(SocketState state) => TideMath.VariationSeed(Seed, state.Socket, state.Cycle);

        /// <summary>F1: how long after the start of each cycle a socket docks.</summary>
        public long Offset(int socket, int epoch = 0) => epochs[epoch].SlotOfSocket[socket] * epochs[epoch].Slot;

        /// <summary>F4: a round's lands in the order in which they dock. For tools: it allocates.</summary>
        public string[] Deck(long round, int epoch = 0)
        {
            int count = PoolSize(round, epoch);
            return Named(dealer.Deck(epochs[epoch], round), count);
        }

        /// <summary>F4: a round before the seam rules. For tools: it allocates.</summary>
        public string[] BareShuffle(long round, int epoch = 0)
        {
            var cards = new int[PoolSize(round, epoch)];
            return Named(cards, dealer.Shuffle(epochs[epoch], round, cards));
        }

        /// <summary>False if the next change overtakes this one, and so carries its knobs.</summary>
        bool TryApply(TideChange change, bool waits, int[] cards, long nextAt)
        {
            Epoch epoch = epochs[epochs.Count - 1];
            TideTuning before = epoch.Latest.Tuning, after = change.Tuning;

            // A new number of sockets acts at once, unless it is told to wait. Anything else waits for the round to end.
            long index = epoch.RoundBoundaryFrom(change.At);
            long start = after.Sockets != before.Sockets && !waits ? change.At : epoch.Due(index);
            if (nextAt <= start) return false;

            if (after.Sockets != before.Sockets || after.Cycle != before.Cycle)
            {
                epoch.End = start;
                epochs.Add(new Epoch(Seed, epochs.Count, start, after, cards));
                return true;
            }
            TideTuning.Require(
                cards.Length > 2 * before.Overlap,
                $"The seam into a new pool uses the old overlap, so it needs {2 * before.Overlap + 1} lands.");
            epoch.Retune(index, after, cards);
            return true;
        }

        /// <summary>Grace and lead count from the dockings at this socket number in any epoch.</summary>
        SocketPhase EmptyPhase(Epoch now, int socket, long t)
        {
            for (int number = now.Number; number >= 0; number--)
            {
                Epoch epoch = epochs[number];
                if (socket >= epoch.Sockets) continue;
                long last = epoch.IndexAt(Math.Min(t, epoch.End - 1), socket);
                if (!epoch.Happens(last)) continue;
                if (t - epoch.PeriodOf(last).Tuning.EvictionGrace < epoch.EndOf(last)) return SocketPhase.CastingOff;
                break;
            }
            for (int number = now.Number; number < epochs.Count; number++)
            {
                Epoch epoch = epochs[number];
                if (socket >= epoch.Sockets) continue;
                long next = epoch.IndexAt(Math.Max(t, epoch.Origin), socket);
                if (epoch == now || !epoch.Happens(next)) next += epoch.Sockets;
                if (!epoch.Happens(next)) continue;
                bool near = epoch.StartOf(next) - epoch.PeriodOf(next).Tuning.PreloadLead <= t;
                return near ? SocketPhase.Approaching : SocketPhase.Absent;
            }
            return SocketPhase.Absent;
        }

        Epoch EpochAt(long t)
        {
            if (t < epochs[0].Origin || t > LatestTime)
                throw new ArgumentOutOfRangeException(nameof(t), t, "t must be from the world's origin to 2^62.");
            int number = epochs.Count - 1;
            while (epochs[number].Origin > t) number--;
            return epochs[number];
        }

        int PoolSize(long round, int epoch)
        {
            if (round < epochs[epoch].AnchorRound)
                throw new ArgumentOutOfRangeException(nameof(round), round, "The epoch begins with a later round.");
            return epochs[epoch].PeriodOfRound(round).Cards.Length;
        }

        int[] Cards(TideTuning tuning, Dictionary<string, int> cardOfLand)
        {
            var cards = new int[tuning.Pool.Count];
            for (int i = 0; i < cards.Length; i++)
            {
                string land = tuning.Pool[i];
                if (cardOfLand.TryGetValue(land, out cards[i])) continue;
                cards[i] = cardOfLand[land] = lands.Count;
                lands.Add(land);
            }
            return cards;
        }

        string[] Named(int[] cards, int count)
        {
            var names = new string[count];
            for (int i = 0; i < count; i++) names[i] = lands[cards[i]];
            return names;
        }
    }
}
