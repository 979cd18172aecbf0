using System;
using System.Collections.Generic;

namespace Tide
{
    /// <summary>
    /// The designer's knobs: a config's [tide] table. Durations are in the clock's unit.
    /// The defaults are a wall clock's, in seconds, so give all four on a game clock.
    /// </summary>
    public sealed class TideTuning
    {
        /// <summary>The lands. Their order feeds the shuffle, so keep it once there are saves.</summary>
        public readonly IReadOnlyList<string> Pool;
        public readonly int Sockets;
        public readonly long DockWindow, Gap, PreloadLead, EvictionGrace;
        public readonly double ArrivalWindowFrac, DriftOutWindowFrac;

        /// <exception cref="ArgumentException">The knobs make no schedule.</exception>
        public TideTuning(
            IEnumerable<string> pool, int sockets = 1, long dockWindow = 158400, long gap = 100800,
            double arrivalWindowFrac = 0.15, double driftOutWindowFrac = 0.25,
            long preloadLead = 600, long evictionGrace = 20)
        {
            Pool = new List<string>(pool).AsReadOnly();
            Sockets = sockets;
            DockWindow = dockWindow;
            Gap = gap;
            ArrivalWindowFrac = arrivalWindowFrac;
            DriftOutWindowFrac = driftOutWindowFrac;
            PreloadLead = preloadLead;
            EvictionGrace = evictionGrace;

            Require(dockWindow > 0 && gap > 0, "The dock window and the gap must be more than 0.");
            Require(dockWindow <= TideScheduler.LatestTime - gap, "Window + gap must be 2^62 or less.");
            Require(sockets > 0 && Cycle % sockets == 0, "The sockets must divide window + gap.");
            Require(Pool.Count > 2 * Overlap, $"The pool needs at least {2 * Overlap + 1} lands.");
            Require(new HashSet<string>(Pool).Count == Pool.Count, "A land is listed twice.");
            Require(preloadLead >= 0 && evictionGrace >= 0, "Lead and grace must be 0 or more.");
            Require(
                arrivalWindowFrac >= 0 && driftOutWindowFrac >= 0
                    && arrivalWindowFrac + driftOutWindowFrac <= 1 + 1e-12,
                "The two fractions must be 0 or more, and add up to 1 or less.");
        }

        /// <summary>C: from one docking at a socket to the next at that socket.</summary>
        public long Cycle => DockWindow + Gap;

        /// <summary>C / N: from one docking to the next, at any socket.</summary>
        public long Slot => Cycle / Sockets;

        /// <summary>M = floor(W * N / C), written so that it cannot overflow.</summary>
        public int Overlap => (int)(DockWindow / Slot);

        /// <summary>F8: the mean, the longest and the shortest wait for a land, dock to dock.</summary>
        public long RoundLength => checked(Pool.Count * Slot);
        public long WorstCase => checked((2 * Pool.Count - 1) * Slot);
        public long BestCase => Pool.Count == 1 ? Slot : checked((Math.Max(Overlap, 1) + 1) * Slot);

        /// <summary>A copy with some knobs turned, as a [[change]] turns them.</summary>
        public TideTuning With(
            IEnumerable<string> pool = null, int? sockets = null, long? dockWindow = null,
            long? gap = null, double? arrivalWindowFrac = null, double? driftOutWindowFrac = null,
            long? preloadLead = null, long? evictionGrace = null) =>
            new TideTuning(
                pool ?? Pool, sockets ?? Sockets, dockWindow ?? DockWindow, gap ?? Gap,
                arrivalWindowFrac ?? ArrivalWindowFrac, driftOutWindowFrac ?? DriftOutWindowFrac,
                preloadLead ?? PreloadLead, evictionGrace ?? EvictionGrace);

        internal static void Require(bool holds, string message)
        {
            if (!holds) throw new ArgumentException(message);
        }
    }

    /// <summary>A [[change]]: the whole tuning that is asked for from `At` on.</summary>
    public struct TideChange
    {
        public readonly long At;
        public readonly TideTuning Tuning;

        /// <summary>starts = "next-round": even new sockets wait for a round to begin.</summary>
        public readonly bool WaitsForRound;

        public TideChange(long at, TideTuning tuning) : this(at, tuning, false) { }

        public TideChange(long at, TideTuning tuning, bool waitsForRound)
        {
            At = at;
            Tuning = tuning;
            WaitsForRound = waitsForRound;
        }

        internal static void RequireInOrder(long origin, TideChange[] changes)
        {
            for (int i = 0; i < changes.Length; i++)
                TideTuning.Require(
                    changes[i].At > (i == 0 ? origin : changes[i - 1].At) && changes[i].At <= TideScheduler.LatestTime,
                    "Each change must be later than the origin and than the change before it.");
        }
    }
}
