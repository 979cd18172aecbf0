using System;
using System.Linq;
using System.Text;
using Tide;

/// <summary>Walks an exported world from boundary to boundary, and prints what is docked.</summary>
static class ExportedDockings
{
    static string Hex(string text) => string.Concat(Encoding.UTF8.GetBytes(text).Select(b => b.ToString("x2")));

    static void Main()
    {
        TideScheduler tide = TideWorld.Scheduler();
        var states = new SocketState[tide.MaxSockets];
        for (long t = TideWorld.Origin; t < TideWorld.Periods.Last().Start + 300; t = tide.NextBoundary(t))
            foreach (SocketState state in states.Take(tide.DockedLands(t, states)).Where(s => s.Docked))
                Console.WriteLine($"> {t} {state.Socket} {Hex(TideWorld.Labels[state.Land])} {(long)(tide.VariationSeed(state) % 1000)}");
        Console.WriteLine($"> {TideWorld.Calendar.RunEpochTick} {TideWorld.Calendar.Events[0].Every}");
        Console.WriteLine($"> {(long)(TideWorld.Periods.Last().Tuning.ArrivalWindowFrac * (1L << 60))}");
        Console.WriteLine($"{Bare.Scheduler(1).MaxSockets} {CalendarOnly.Calendar.TicksPerHour}");
    }
}
