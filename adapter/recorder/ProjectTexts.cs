using System.Text.RegularExpressions;

namespace Sharpstep.Recorder;

/// <summary>What the text of a project or an import shows, and an evaluation does not. Most are shared by all projects.</summary>
internal sealed partial class ProjectTexts
{
    private readonly Dictionary<string, HashSet<string>> names = [];

    /// <summary>Any property that a file reads may come from the environment.</summary>
    public HashSet<string> NamesReadBy(string file)
    {
        if (names.TryGetValue(file, out var found)) return found;
        found = names[file] = new(StringComparer.OrdinalIgnoreCase);
        var text = File.ReadAllText(file);
        for (var start = 0; (start = text.IndexOf("$(", start, StringComparison.Ordinal)) >= 0;)
        {
            for (start += 2; start < text.Length && char.IsWhiteSpace(text[start]);) start++;
            var end = start;
            while (end < text.Length && (char.IsLetterOrDigit(text[end]) || text[end] is '_' or '-')) end++;
            if (end > start) found.Add(text[start..end]);
        }
        if (text.Contains("GetEnvironmentVariable", StringComparison.OrdinalIgnoreCase))
            found.UnionWith(VariableRead().Matches(text).Select(match => match.Groups[1].Value));
        return found;
    }

    /// <summary>A call outside the file's targets whose result can change while the files and variables stay the same.</summary>
    public static string? UnpredictableCallIn(string file) => UnpredictableCall(CommentOrTarget().Replace(File.ReadAllText(file), ""));

    public static string? UnpredictableCall(string text)
    {
        var rest = Year().Replace(VariableRead().Replace(text, ""), "");
        return Call().Matches(rest).Select(match => match.Value).FirstOrDefault(call => !PureCall().IsMatch(call));
    }

    [GeneratedRegex("""\[System\.Environment\]::GetEnvironmentVariable\(\s*['"`]?(\w+)['"`]?\s*\)""", RegexOptions.IgnoreCase)]
    private static partial Regex VariableRead();

    // As in a copyright. A record does not outlast its year.
    [GeneratedRegex("""\[System\.DateTime\]::(Utc)?(Now|Today)\.(Year\b|ToString\(['"`]?yyyy['"`]?\))""")]
    private static partial Regex Year();

    [GeneratedRegex("""<!--.*?-->|<Target\s("[^"]*"|'[^']*'|[^>"'])*?(/>|>.*?</Target\s*>)""", RegexOptions.Singleline)]
    private static partial Regex CommentOrTarget();

    [GeneratedRegex(@"\[\s*[\w.]+\s*\]\s*::\s*\w+|\(Registry:|\b(Modified|Created|Accessed)Time\b|->\s*Exists\b", RegexOptions.IgnoreCase)]
    private static partial Regex Call();

    [GeneratedRegex(
        """
        ^\[( MSBuild\]::(?!GetRegistry|FileExists|DirectoryExists)
           | System\.IO\.Path\]::(?!GetTemp|GetRandom|Exists)
           | System\.Environment\]::(NewLine|Is64Bit)
           | System\.Guid\]::(Parse|Empty)
           | System\.(String|Char|Boolean|U?Int\d+|Double|Decimal|Math|Convert|Version|Uri|TimeSpan|StringComparison|OperatingSystem
                     |Text\.RegularExpressions\.\w+|Runtime\.InteropServices\.\w+)\] )
        """,
        RegexOptions.IgnoreCase | RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex PureCall();
}
