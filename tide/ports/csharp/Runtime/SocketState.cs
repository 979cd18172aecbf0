using System;

namespace Tide
{
    public enum SocketPhase { Absent, Approaching, Arriving, Steady, Departing, CastingOff }

    /// <summary>One socket at one instant. It holds no time, so no countdown can be made from it.</summary>
    public struct SocketState
    {
        /// <summary>Together these three name one docking, for the keys of a save.</summary>
        public readonly int Epoch, Socket;
        public readonly long Cycle;

        public readonly SocketPhase Phase;

        /// <summary>The docked land's id, or null.</summary>
        public readonly string Land;

        /// <summary>F7, from 0 to 1. Both are 0 at an empty socket, but violet holds 1 while casting off.</summary>
        public readonly double Amber, Violet;

        readonly double progress;

        public bool Docked => Land != null;

        /// <summary>How much of the stay has passed. An empty socket has no progress.</summary>
        public bool TryGetProgress(out double value)
        {
            value = progress;
            return Docked;
        }

        internal SocketState(int epoch, int socket, long cycle, SocketPhase emptyPhase) : this()
        {
            Epoch = epoch;
            Socket = socket;
            Cycle = cycle;
            Phase = emptyPhase;
            Violet = emptyPhase == SocketPhase.CastingOff ? 1 : 0;
        }

        internal SocketState(int epoch, int socket, long cycle, string land, double progress, TideTuning tuning)
            : this(epoch, socket, cycle, SocketPhase.Steady)
        {
            Land = land;
            this.progress = progress;

            // F7. The order of these operations is part of the contract.
            double arrival = tuning.ArrivalWindowFrac, driftOut = tuning.DriftOutWindowFrac;
            if (progress < arrival)
            {
                Phase = SocketPhase.Arriving;
                Amber = Clamp01(progress / arrival / 0.6);
            }
            else if (driftOut > 0 && progress >= 1 - driftOut)
            {
                Phase = SocketPhase.Departing;
                Violet = Clamp01(((progress - (1 - driftOut)) / driftOut - 0.6) / 0.4);
            }
        }

        static double Clamp01(double value) => Math.Min(Math.Max(value, 0), 1);
    }
}
