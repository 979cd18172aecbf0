using System;
using System.Linq;
using Tide;

// What no vectors file asks of the C# port. test_csharp.py judges the lines.
static class PortChecks
{
    static void Main()
    {
        TideTuning mvp = Lands(3), tier1 = Lands(8).With(sockets: 4);
        foreach (TideTuning tuning in new[] { mvp, tier1 })
            Console.WriteLine($"{tuning.RoundLength} {tuning.WorstCase} {tuning.BestCase}");
        Console.WriteLine($"{TideMath.FloorDiv(-5, 3)} {TideMath.FloorMod(-5, 3)}");

        Refused(() => TideMath.Hash(1));
        Refused(() => tier1.With(sockets: 7));
        Refused(() => mvp.With(sockets: 4));
        Refused(() => mvp.With(gap: 0));
        Refused(() => mvp.With(arrivalWindowFrac: 0.8));
        Refused(() => new TideScheduler(1, mvp, 100, new TideChange(100, tier1)));
        Refused(() => new TideScheduler(1, mvp, 100).NextBoundary(99));

        // Three lands can follow tier1 only by way of a short window.
        TideTuning brief = tier1.With(dockWindow: 100, gap: 259100);
        TideChange[] changes = { new TideChange(200, brief), new TideChange(9000000, brief.With(pool: mvp.Pool)) };
        var saves = new TideSaves(tier1, 100, true, changes);
        Refused(() => saves.Scheduler(1, 99, new long[0]));
        Refused(() => new TideSaves(tier1, 100, false).Scheduler(1, 101, new long[0]));
        Refused(() => saves.Scheduler(1, 100, new long[] { 100, 100, 100 }));
        Refused(() => saves.Scheduler(1, 100, new long[] { 101, 100 }));
        Refused(() => saves.Scheduler(1, 100, new long[] { 9000000, 9000000 }));
        Refused(() => saves.Scheduler(1, 101, new long[] { 101, 101 }));

        var tide = new TideScheduler(7, Lands(9).With(sockets: 8, dockWindow: 9, gap: 7));
        var states = new SocketState[tide.MaxSockets];
        for (long step = 0; step < 300; step++)
        {
            long t = 1000000000000 + 3 * step + step * step % 101;
            tide.DockedLands(t, states);
            Console.WriteLine(t + " " + string.Join(" ", states.Select(state => state.Land ?? "-")));
        }
    }

    static TideTuning Lands(int count) => new TideTuning(Enumerable.Range(0, count).Select(n => "land-" + n));

    static void Refused(Action action)
    {
        try
        {
            action();
            Console.WriteLine("allowed");
        }
        catch (Exception error)
        {
            Console.WriteLine(error.GetType().Name);
        }
    }
}
