using System;
using System.Linq;

/// <summary>Walks saves through the README's Shore. Each argument is seed,until,created,installed...</summary>
static class ShoreWalk
{
    static void Main(string[] saves)
    {
        foreach (string save in saves)
        {
            long[] numbers = save.Split(',').Select(long.Parse).ToArray();
            var shore = new Shore((ulong)numbers[0], numbers[2], numbers.Skip(3).ToList(), numbers[2]);
            for (long t = numbers[2]; t < numbers[1];)
                t = shore.Refresh(t, (socket, label) => Console.WriteLine($"> {t} {socket} {label}"));
        }
    }
}
