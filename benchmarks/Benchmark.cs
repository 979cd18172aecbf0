using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using Tide;

/// <summary>
/// Times DockedLands + NextBoundary at 8 sockets, and counts what they allocate. Each line is:
/// name, mean microseconds, slowest call in microseconds, bytes allocated, different lands seen.
/// </summary>
static class Benchmark
{
    const int Calls = 10000;
    const long Start = 1798761600; // 2027-01-01

    static readonly SocketState[] States = new SocketState[8];
    static readonly string[] Seen = new string[Calls];
    static object garbage;
    static int passes = 5;

    static void Main(string[] arguments)
    {
        if (arguments.Length > 0) passes = int.Parse(arguments[0]);
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        TideTuning roomy = Tuning(16), tight = Tuning(9);
        Console.WriteLine($"baseline {Baseline():F3} 0 0 0");
        // Ten minutes a call crosses 185 dockings, so that new rounds are dealt on the way.
        Measure("running", new TideScheduler(42, roomy), 600, false);
        Measure("running-tight", new TideScheduler(42, tight), 600, false);
        Measure("running-changes", new TideScheduler(42, Tuning(12).With(sockets: 4), 0,
            new TideChange(Start + 1000000, roomy), new TideChange(Start + 3000000, tight)), 600, false);
        var saves = new TideSaves(Tuning(12).With(sockets: 4), 0, true,
            new TideChange(Start + 1000000, roomy, true), new TideChange(Start + 3000000, tight));
        Measure("running-save", saves.Scheduler(42, Start - 500, new[] { Start + 1200000, Start + 3300000 }), 600, false);
        // A year a call, so that no deck is remembered and each has to be proved.
        Measure("jumping", new TideScheduler(42, roomy), 31536000, false, 1000);
        Measure("jumping-tight", new TideScheduler(42, tight), 31536000, false, 50);
        // Allocates on purpose, to show that this runtime's counter counts.
        Measure("control", new TideScheduler(42, roomy), 600, true);
    }

    /// <summary>The least time for a thousand draws in a plain loop, which shares no code with the port.</summary>
    static double Baseline()
    {
        ulong h = 42;
        long best = long.MaxValue;
        for (int lap = 0; lap < 2000; lap++)
        {
            long began = Stopwatch.GetTimestamp();
            for (ulong i = 1; i <= 1000; i++)
            {
                h = unchecked((h ^ (h % (i + 1) + 0x9E3779B97F4A7C15 + (h << 6) + (h >> 2))) * 0xBF58476D1CE4E5B9);
                h ^= h >> 31;
            }
            best = Math.Min(best, Stopwatch.GetTimestamp() - began);
        }
        garbage = h;
        return best * 1e6 / Stopwatch.Frequency;
    }

    static TideTuning Tuning(int lands) => new TideTuning(Enumerable.Range(1, lands).Select(n => "land-" + n), 8);

    static void Measure(string name, TideScheduler tide, long step, bool litter, int calls = Calls)
    {
        // The slowest call is judged by each call's best pass, which leaves out the system's pauses.
        long[] best = Enumerable.Repeat(long.MaxValue, calls).ToArray();
        Array.Clear(Seen, 0, Seen.Length);
        long total = 0, bytes = 0;
        for (int pass = 0; pass <= passes; pass++) // pass 0 warms up
        {
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            tide.DockedLands(Start, States); // as on loading a save; "jumping" times such calls
            for (int call = 0; call < calls; call++)
            {
                long t = Start + call * step, began = Stopwatch.GetTimestamp();
                tide.DockedLands(t, States);
                tide.NextBoundary(t);
                long took = Stopwatch.GetTimestamp() - began;
                Seen[call] = States[0].Land;
                if (litter) garbage = new object();
                if (pass == 0) continue;
                total += took;
                best[call] = Math.Min(best[call], took);
            }
            if (pass > 0) bytes += GC.GetAllocatedBytesForCurrentThread() - allocated;
        }
        GC.KeepAlive(garbage);
        double microseconds = 1e6 / Stopwatch.Frequency;
        int lands = Seen.Where(land => land != null).Distinct().Count();
        Console.WriteLine($"{name} {total * microseconds / (passes * calls):F3} {best.Max() * microseconds:F1} {bytes} {lands}");
    }
}
