using System;
using System.Collections.Generic;

namespace Tide
{
    /// <summary>A run of whole rounds under one tuning.</summary>
    internal sealed class Period
    {
        public TideTuning Tuning;
        public long FirstRound, FirstIndex, LastRound = long.MaxValue;

        /// <summary>The pool, with each land as a number that is the same in every period.</summary>
        public int[] Cards;

        public long RoundOf(long index) => FirstRound + TideMath.FloorDiv(index - FirstIndex, Cards.Length);
        public int PositionOf(long index) => (int)TideMath.FloorMod(index - FirstIndex, Cards.Length);
    }

    /// <summary>One grid of slots: docking number `index` is due at Origin + index * Slot (F3).</summary>
    internal sealed class Epoch
    {
        public const long Never = long.MaxValue;

        public readonly int Number, Sockets;
        public readonly long Origin, Slot;
        public readonly int[] SlotOfSocket;
        public long End = Never;

        readonly List<Period> periods = new List<Period>();
        readonly ulong lastIndex; // any later docking is due past the end of a long

        public Epoch(ulong seed, int number, long origin, TideTuning tuning, int[] cards)
        {
            Number = number;
            Origin = origin;
            Sockets = tuning.Sockets;
            Slot = tuning.Slot;
            lastIndex = unchecked((ulong)(Never - origin)) / (ulong)Slot;

            // F1
            SlotOfSocket = new int[Sockets];
            for (int socket = 0; socket < Sockets; socket++) SlotOfSocket[socket] = socket;
            TideMath.Shuffle(SlotOfSocket, Sockets, TideMath.Hash(seed, TideMath.SaltSockets));

            long anchor = TideMath.FloorDiv(-Sockets, cards.Length);
            periods.Add(new Period
            {
                Tuning = tuning, Cards = cards, FirstRound = anchor, FirstIndex = anchor * cards.Length,
            });
        }

        /// <summary>The first round. It holds the earliest docking that could be in at the origin.</summary>
        public long AnchorRound => periods[0].FirstRound;

        public Period Latest => periods[periods.Count - 1];

        /// <summary>Deals under a new tuning from docking `index` on, which must open a round.</summary>
        public void Retune(long index, TideTuning tuning, int[] cards)
        {
            long round = Latest.RoundOf(index);
            Latest.LastRound = round - 1;
            periods.Add(new Period { Tuning = tuning, Cards = cards, FirstRound = round, FirstIndex = index });
        }

        /// <summary>The first docking of the first round to begin at or after t.</summary>
        public long RoundBoundaryFrom(long t)
        {
            long index = IndexAt(t - 1) + 1;
            int position = Latest.PositionOf(index);
            return position == 0 ? index : index + Latest.Cards.Length - position;
        }

        public Period PeriodOf(long index)
        {
            int i = periods.Count - 1;
            while (i > 0 && periods[i].FirstIndex > index) i--;
            return periods[i];
        }

        public Period PeriodOfRound(long round)
        {
            int i = periods.Count - 1;
            while (i > 0 && periods[i].FirstRound > round) i--;
            return periods[i];
        }

        /// <summary>The latest docking that is due by t, at any socket.</summary>
        public long IndexAt(long t) => TideMath.FloorDiv(checked(t - Origin), Slot);

        /// <summary>The latest docking that is due by t at one socket.</summary>
        public long IndexAt(long t, int socket)
        {
            long latest = IndexAt(t);
            return latest - TideMath.FloorMod(latest - SlotOfSocket[socket], Sockets);
        }

        public long Due(long index) =>
            index > 0 && (ulong)index > lastIndex ? Never : unchecked(Origin + index * Slot);

        // A docking is cut to fit its epoch, and does not happen if nothing of it is left.
        public long StartOf(long index) => Math.Max(Due(index), Origin);

        public long EndOf(long index)
        {
            long due = Due(index), window = PeriodOf(index).Tuning.DockWindow;
            return due > End - window ? End : due + window;
        }

        public bool Happens(long index) => StartOf(index) < EndOf(index);
    }
}
