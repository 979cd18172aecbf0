using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

/// <summary>
/// Just enough JSON for a vectors file, so that the runner needs no package. Values are
/// dictionaries, lists, strings, doubles, booleans and null. In a game, use your own library.
/// </summary>
sealed class Json
{
    static readonly Regex Token = new Regex(@"\G\s*(""(?:[^""\\]|\\.)*""|[-+.\w]+|\S)");

    Match match;

    public static object Parse(string text) => new Json { match = Token.Match(text) }.Value();

    public static string Write(object value)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is string) return "\"" + Regex.Replace((string)value, @"[""\\\x00-\x1f]", Escape) + "\"";
        if (value is int || value is double) return Convert.ToDouble(value).ToString("R", CultureInfo.InvariantCulture);
        // Every 64-bit value is a string, since most readers would round it as a number.
        if (value is long || value is ulong) return Write(Convert.ToString(value, CultureInfo.InvariantCulture));
        if (value is Dictionary<string, object> keys)
            return "{" + string.Join(", ", keys.Select(pair => Write(pair.Key) + ": " + Write(pair.Value))) + "}";

        var items = ((IEnumerable)value).Cast<object>().ToList();
        bool areCases = items.Any(item => item is Dictionary<string, object> row && row.ContainsKey("layer"));
        return "[" + string.Join(areCases ? ",\n" : ", ", items.Select(Write)) + "]";
    }

    static string Escape(Match character) => "\\u" + ((int)character.Value[0]).ToString("x4");

    object Value()
    {
        if (Skip("{"))
        {
            var keys = new Dictionary<string, object>();
            for (; !Skip("}"); Skip(","))
            {
                string key = Value() as string;
                if (key == null || !Skip(":")) throw new FormatException("This is not JSON.");
                keys[key] = Value();
            }
            return keys;
        }
        if (Skip("["))
        {
            var items = new List<object>();
            for (; !Skip("]"); Skip(",")) items.Add(Value());
            return items;
        }
        if (Skip("null")) return null;
        if (Skip("true")) return true;
        if (Skip("false")) return false;

        string token = match.Groups[1].Value;
        match = match.NextMatch();
        if (token.Length > 1 && token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
        if (double.TryParse(token, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)) return number;
        throw new FormatException("This is not JSON.");
    }

    bool Skip(string token)
    {
        if (match.Groups[1].Value != token) return false;
        match = match.NextMatch();
        return true;
    }
}
