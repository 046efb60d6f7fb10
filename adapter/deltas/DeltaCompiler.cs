using System.Globalization;
using System.Text;
using Microsoft.CodeAnalysis;
using Sharpstep.Roslyn;

namespace Sharpstep.Deltas;

/// <summary>Turns the changes to a program's sources into deltas, or into the reasons why there can be none.</summary>
internal sealed class DeltaCompiler(string sdk, string scratch, DesignTimeBuild build)
{
    /// <summary>The warnings that a file is not the one that was built. Roslyn then leaves its whole project out, from there on.</summary>
    private static readonly string[] StaleCodes = ["ENC1005", "ENC1006", "ENC1008"];

    private static readonly DiagnosticDescriptor UnreachableField = new(
        "ENC", "", "The runtime cannot reach a new field of a generic class from here. Use a property, or restart.", "", DiagnosticSeverity.Error, true);

    private readonly Sources sources = new(sdk, scratch, build);
    private EditAndContinue session = null!;
    private Solution built = null!;
    private Solution committed = null!;
    private Solution emitted = null!;
    private Problem[] stale = [];

    public NoBody Load(LoadRequest request, Task<List<CompilerInputs>> inputs)
    {
        committed = built = sources.Load(request, inputs.GetAwaiter().GetResult());
        try
        {
            session = new(committed);
        }
        catch (Exception error) when (error is TypeLoadException or MissingMemberException or IOException or ArgumentException)
        {
            throw new RefusalException($"The SDK's Edit and Continue service is not one that Sharpstep knows ({error.Message}).");
        }
        return new();
    }

    public Emitted Emit(EmitRequest request)
    {
        var (edited, obstacles) = sources.Change(request.Changes);
        if (obstacles.Concat(stale).ToArray() is [_, ..] problems)
        {
            return Emitted.RestartNeeded(problems);
        }
        emitted = StaleOffsets.Touch(committed, StaleCalls.Touch(committed, edited));
        var (diagnostics, updates) = session.Emit(emitted, request.Capabilities, request.ActiveStatements);
        stale = [.. diagnostics.Where(each => StaleCodes.Contains(each.Id)).Select(each => ProblemOf(each) with { Severity = "error" })];
        if (stale.Length > 0)
        {
            return Emitted.RestartNeeded(stale);
        }
        diagnostics.AddRange(GenericFields.UnreachableUses(built, emitted).Select(use => Diagnostic.Create(UnreachableField, use)));
        if (!diagnostics.Exists(IsError))
        {
            return new("ready", ProblemsOf(diagnostics.Where(IsOfEditing)), updates, [.. ChangedGeneratedFiles()]);
        }
        // Roslyn compiles nothing where an edit is rude, and tells only the first syntax error. A restart would not build either.
        var errors = ChangedDocuments().SelectMany(each => each.GetSemanticModelAsync().Result!.GetDiagnostics()).Concat(diagnostics)
            .Where(each => IsError(each) && !IsOfEditing(each)).ToList();
        return errors.Count > 0 ? new("failed", ProblemsOf(errors), [], []) : Emitted.RestartNeeded(ProblemsOf(diagnostics.Where(IsError)));
    }

    /// <summary>The program has been given the updates that were last emitted.</summary>
    public NoBody Commit()
    {
        session.Commit();
        committed = emitted;
        return new();
    }

    private static bool IsError(Diagnostic diagnostic) => diagnostic.Severity == DiagnosticSeverity.Error;

    /// <summary>The compiler has a few codes of its own for what it cannot put into a delta.</summary>
    private static bool IsOfEditing(Diagnostic diagnostic) =>
        diagnostic.Id.StartsWith("ENC", StringComparison.Ordinal) || diagnostic.Id is "CS7038" or "CS7043" or "CS7096" or "CS7101" or "CS8984" or "CS9346";

    private static Problem[] ProblemsOf(IEnumerable<Diagnostic> diagnostics) => [.. diagnostics.Select(ProblemOf).Distinct()];

    private static Problem ProblemOf(Diagnostic diagnostic)
    {
        var place = diagnostic.Location.GetMappedLineSpan();
        var (start, end) = (place.StartLinePosition, place.EndLinePosition);
        var problem = new Problem(diagnostic.Id, IsError(diagnostic) ? "error" : "warning", diagnostic.GetMessage(CultureInfo.InvariantCulture));
        return place.IsValid ? problem with { Path = place.Path, Span = new(start.Line + 1, start.Character + 1, end.Line + 1, end.Character + 1) } : problem;
    }

    private IEnumerable<Document> ChangedDocuments() =>
        emitted.GetChanges(committed).GetProjectChanges()
            .SelectMany(changes => changes.GetChangedDocuments().Concat(changes.GetAddedDocuments()).Select(id => changes.NewProject.GetDocument(id)!));

    private IEnumerable<SourceFile> ChangedGeneratedFiles()
    {
        static IEnumerable<SourceGeneratedDocument> GeneratedIn(Project project) => project.GetSourceGeneratedDocumentsAsync().AsTask().Result;
        foreach (var changes in emitted.GetChanges(committed).GetProjectChanges())
        {
            var before = GeneratedIn(changes.OldProject).ToDictionary(each => each.Id, each => each.GetTextAsync().Result);
            foreach (var document in GeneratedIn(changes.NewProject))
            {
                var text = document.GetTextAsync().Result;
                if (before.GetValueOrDefault(document.Id)?.ContentEquals(text) != true)
                {
                    yield return new(document.FilePath!, Encoding.UTF8.GetBytes(text.ToString()));
                }
            }
        }
    }
}
