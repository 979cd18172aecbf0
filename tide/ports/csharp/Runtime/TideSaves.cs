using System;
using System.Collections.Generic;

namespace Tide
{
    /// <summary>A world as it ships to many saves, each with its own first day and its own updates.</summary>
    public sealed class TideSaves
    {
        /// <summary>The config's origin. No save is older.</summary>
        public readonly long Launch;

        /// <summary>Whether a save begins when it is created. If not, every save begins at the launch.</summary>
        public readonly bool OwnOrigin;

        public readonly TideTuning Tuning;

        /// <summary>Every change of the config, earliest first, dated as the config dates it.</summary>
        public readonly IReadOnlyList<TideChange> Changes;

        public TideSaves(TideTuning tuning, long launch, bool ownOrigin, params TideChange[] changes)
        {
            TideChange.RequireInOrder(launch, changes);
            Tuning = tuning;
            Launch = launch;
            OwnOrigin = ownOrigin;
            Changes = new List<TideChange>(changes).AsReadOnly();
        }

        /// <summary>One save's scheduler. It allocates, so make it as the save loads, and keep it.</summary>
        /// <param name="created">The save's origin: when it was created, or Launch if it has no OwnOrigin.</param>
        /// <param name="installed">For each change so far, when the save first ran a build that has it.</param>
        /// <exception cref="ArgumentException">No save can have these times, or they leave a pool too small.</exception>
        public TideScheduler Scheduler(ulong seed, long created, IReadOnlyList<long> installed)
        {
            TideTuning.Require(created >= Launch, "No save is older than the launch.");
            TideTuning.Require(
                OwnOrigin || created == Launch,
                "Without own_origin, every save begins at the launch. Give that time as `created`.");
            TideTuning.Require(
                installed.Count <= Changes.Count,
                "The save has installed more changes than this build has. Open it in a newer build.");

            TideTuning first = Tuning;
            var own = new List<TideChange>();
            for (int i = 0; i < installed.Count; i++)
            {
                TideTuning.Require(i == 0 || installed[i] >= installed[i - 1], "`installed` goes back in time.");
                long arrival = Math.Max(Changes[i].At, installed[i]);
                if (arrival <= created)
                {
                    first = Changes[i].Tuning;
                    continue;
                }
                bool waits = Changes[i].WaitsForRound;
                if (own.Count > 0 && own[own.Count - 1].At == arrival) // those that arrive together are one
                {
                    waits |= own[own.Count - 1].WaitsForRound;
                    own.RemoveAt(own.Count - 1);
                }
                own.Add(new TideChange(arrival, Changes[i].Tuning, waits));
            }
            return new TideScheduler(seed, first, created, own.ToArray());
        }
    }
}
