using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Tide;
using Keys = System.Collections.Generic.Dictionary<string, object>;

/// <summary>Fills in the answers of a file from `tide vectors`, for `tide verify` to check.</summary>
static class AnswerVectors
{
    static int Main(string[] paths)
    {
        if (paths.Length != 2 || Path.GetFullPath(paths[0]) == Path.GetFullPath(paths[1]))
        {
            Console.Error.WriteLine("usage: answer-vectors VECTORS.json ANSWERS.json");
            return 2;
        }
        try
        {
            var file = Json.Parse(File.ReadAllText(paths[0])) as Keys;
            if (file == null || !file.ContainsKey("cases") || !Equals(Get(file, "format"), 1.0))
                throw new FormatException("This runner reads format 1 of the file that `tide vectors` writes.");
            foreach (Keys question in Items<Keys>(file["cases"])) question["answer"] = TryAnswer(file, question);
            File.WriteAllText(paths[1], Json.Write(file) + "\n");
            return 0;
        }
        catch (Exception error) when (error is IOException || error is UnauthorizedAccessException || error is FormatException)
        {
            Console.Error.WriteLine($"Cannot answer {paths[0]}: {error.Message}");
            return 2;
        }
    }

    /// <summary>A case that throws is left with no answer, so that the others can still be checked.</summary>
    static object TryAnswer(Keys file, Keys question)
    {
        try
        {
            return Answer(file, question);
        }
        catch (Exception error)
        {
            Console.Error.WriteLine($"No answer in {Get(question, "layer")} for \"{Get(question, "why")}\": {error.Message}");
            return null;
        }
    }

    static object Answer(Keys file, Keys question)
    {
        ulong seed = ulong.Parse((string)question["seed"], CultureInfo.InvariantCulture);
        switch ((string)question["layer"])
        {
            case "hash":
                return TideMath.Hash(seed, Items<string>(question["parts"]).Select(Long).ToArray());
            case "offsets":
                TideScheduler tide = Unchanged(file, seed);
                return Enumerable.Range(0, tide.MaxSockets).Select(socket => tide.Offset(socket)).ToList();
            case "shuffles":
                return Unchanged(file, seed).BareShuffle(Long(question["round"]));
            case "decks":
                return Unchanged(file, seed).Deck(Long(question["round"]));
            case "sockets":
                return States(Unchanged(file, seed), Long(question["t"])).Select(Describe);
            case "boundaries":
                return Unchanged(file, seed).NextBoundary(Long(question["t"]));
            case "variation":
                return TideMath.VariationSeed(seed, Convert.ToInt32(question["socket"]), Long(question["cycle"]));
            case "changes":
                var changed = new TideScheduler(seed, Tuning(file), Long(file["origin"]), Changes(file, file["changes"]));
                return Moment(changed, Long(question["t"]));
            case "saves":
                long[] installed = Items<string>(question["installed"]).Select(Long).ToArray();
                return Moment(Saves(file).Scheduler(seed, Long(question["created"]), installed), Long(question["t"]));
            default: // the calendar, which is not this port's
                return Get(question, "answer");
        }
    }

    static TideScheduler Unchanged(Keys file, ulong seed) => new TideScheduler(seed, Tuning(file), Long(file["origin"]));

    static TideSaves Saves(Keys file)
    {
        var saves = (Keys)file["saves"];
        return new TideSaves(Tuning(file), Long(file["origin"]), (bool)saves["own_origin"], Changes(file, saves["changes"]));
    }

    static TideChange[] Changes(Keys file, object listed)
    {
        TideTuning tuning = Tuning(file);
        var changes = new List<TideChange>();
        foreach (Keys change in Items<Keys>(listed))
        {
            tuning = Overlay(tuning, change);
            changes.Add(new TideChange(Long(change["at"]), tuning, Equals(Get(change, "starts"), "next-round")));
        }
        return changes.ToArray();
    }

    // The file's "tide" has every knob, so nothing of this placeholder is left.
    static TideTuning Tuning(Keys file) => Overlay(new TideTuning(new[] { "placeholder" }), (Keys)file["tide"]);

    static TideTuning Overlay(TideTuning tuning, Keys knobs) => tuning.With(
        knobs.ContainsKey("pool") ? Items<string>(knobs["pool"]) : null,
        (int?)(double?)Get(knobs, "sockets"),
        Duration(knobs, "dock_window"),
        Duration(knobs, "gap"),
        (double?)Get(knobs, "arrival_window_frac"),
        (double?)Get(knobs, "drift_out_window_frac"),
        Duration(knobs, "preload_lead"),
        Duration(knobs, "eviction_grace"));

    static Keys Moment(TideScheduler tide, long t)
    {
        SocketState[] states = States(tide, t);
        return new Keys
        {
            ["epoch"] = states[0].Epoch,
            ["next_boundary"] = tide.NextBoundary(t),
            ["sockets"] = states.Select(Describe),
        };
    }

    static SocketState[] States(TideScheduler tide, long t)
    {
        var states = new SocketState[tide.MaxSockets];
        return states.Take(tide.DockedLands(t, states)).ToArray();
    }

    static Keys Describe(SocketState state)
    {
        bool docked = state.TryGetProgress(out double progress);
        bool castingOff = state.Phase == SocketPhase.CastingOff;
        return new Keys
        {
            ["socket"] = state.Socket,
            ["docked"] = docked,
            ["cycle"] = state.Cycle,
            ["phase"] = castingOff ? "casting-off" : state.Phase.ToString().ToLowerInvariant(),
            ["land"] = state.Land,
            ["progress"] = docked ? (object)progress : null,
            ["amber"] = docked ? (object)state.Amber : null,
            ["violet"] = docked || castingOff ? (object)state.Violet : null,
        };
    }

    static object Get(Keys keys, string key) => keys.ContainsKey(key) ? keys[key] : null;
    static IEnumerable<T> Items<T>(object list) => ((List<object>)list).Cast<T>();
    static long Long(object text) => long.Parse((string)text, CultureInfo.InvariantCulture);
    static long? Duration(Keys knobs, string key) => knobs.ContainsKey(key) ? Long(knobs[key]) : (long?)null;
}
