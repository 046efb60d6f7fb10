using System.Globalization;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>The compiler's messages, without the names that only the generated code has.</summary>
internal static partial class Mistakes
{
    private const int MostShown = 3;

    public static bool IsError(Diagnostic diagnostic) => diagnostic.Severity == DiagnosticSeverity.Error;

    public static bool In(SyntaxNode node) => node.GetDiagnostics().Any(IsError);

    public static RefusalException Refusal(IEnumerable<Diagnostic> diagnostics) => new(Describe(diagnostics));

    public static string Describe(IEnumerable<Diagnostic> diagnostics) => string.Join('\n', diagnostics
        .Where(IsError)
        .Select(error => $"error {error.Id}: {AsWritten(error.GetMessage(CultureInfo.InvariantCulture))}")
        .Distinct()
        .Take(MostShown));

    /// <summary>Each version has a number of its own for a feature that it lacks.</summary>
    public static bool WantsNewerLanguage(RefusalException refusal) => FeatureOfLaterVersion().IsMatch(refusal.Message);

    public static string AsWritten(string text) =>
        Snippet.AsTyped(Anonymous().Replace(Generated().Replace(text, ""), "<anonymous type>").Replace(FrameContext.This, "this"));

    [GeneratedRegex(@"^error CS(9202|9260|9327):", RegexOptions.Multiline)]
    private static partial Regex FeatureOfLaterVersion();

    [GeneratedRegex(@"(\w+\.)*__Frame(<[^>]*>)?\.|_\w*_F[0-9A-F]{64}__")]
    private static partial Regex Generated();

    [GeneratedRegex(@"__f__AnonymousType\d+(<((?<open><)|(?<-open>>)|[^<>])*(?(open)(?!))>)?")]
    private static partial Regex Anonymous();
}
