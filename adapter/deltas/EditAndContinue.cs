using System.Collections.Immutable;
using System.Reflection;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Host;

namespace Sharpstep.Deltas;

/// <summary>
/// One session of Roslyn's Edit and Continue service, which is internal. What Roslyn offers to dotnet-watch knows no active
/// statements, and tells nothing of the lines that have moved.
/// </summary>
internal sealed class EditAndContinue
{
    private static readonly Assembly Features = Assembly.Load("Microsoft.CodeAnalysis.Features");

    private readonly object service;
    private readonly object session;
    private string[] capabilities = [];
    private ActiveStatement[] activeStatements = [];
    private bool hasPendingUpdate;

    public EditAndContinue(Solution built)
    {
        var getService = typeof(HostWorkspaceServices).GetMethod(nameof(HostWorkspaceServices.GetRequiredService))!;
        service = getService.MakeGenericMethod(Own("IEditAndContinueWorkspaceService")).Invoke(built.Workspace.Services, null)!.Get("Service");
        session = service.Call("StartDebuggingSession", new()
        {
            ["solution"] = built,
            ["debuggerService"] = Proxy.For(Contract("IManagedHotReloadService"), Answer),
            ["sourceTextProvider"] = Proxy.For(Own("IPdbMatchingSourceTextProvider"), _ => null),
        })!;
    }

    /// <summary>Compares with the solution that was last committed. An update that has not been is dropped.</summary>
    public (List<Diagnostic> Diagnostics, Update[] Updates) Emit(Solution edited, string[] capabilities, ActiveStatement[] activeStatements)
    {
        End("DiscardSolutionUpdate");
        (this.capabilities, this.activeStatements) = (capabilities, activeStatements);
        service.Call("BreakStateOrCapabilitiesChanged", new() { ["sessionId"] = session, ["inBreakState"] = true });
        var results = service.Call("EmitSolutionUpdate", new()
        {
            ["sessionId"] = session,
            ["solution"] = edited,
            ["activeStatementSpanProvider"] = Internals.GivingNothing(Own("ActiveStatementSpanProvider")),
        })!;
        var updates = results.Get("ModuleUpdates");
        hasPendingUpdate = updates.Get("Status").ToString() == "Ready";
        return (DiagnosticsOf(results, edited), [.. updates.Items("Updates").Select(UpdateOf)]);
    }

    public void Commit() => End("CommitSolutionUpdate");

    private static Type Own(string name) => Features.GetType($"Microsoft.CodeAnalysis.EditAndContinue.{name}", throwOnError: true)!;

    private static Type Contract(string name) => Features.GetType($"Microsoft.CodeAnalysis.Contracts.EditAndContinue.{name}", throwOnError: true)!;

    private static List<Diagnostic> DiagnosticsOf(object results, Solution solution)
    {
        var diagnostics = results.Items("Diagnostics").SelectMany(project => project.Items("Diagnostics")).Cast<Diagnostic>().ToList();
        // Before SDK 10 the rude edits are listed apart: by project in SDK 9, and by document before that.
        foreach (var group in results.Optional("RudeEdits") is null ? [] : results.Items("RudeEdits"))
        {
            if (group.Optional("Item1") is DocumentId id)
            {
                var tree = solution.GetDocument(id)?.GetSyntaxTreeAsync().Result;
                var arguments = tree is null ? [] : new Dictionary<string, object> { ["tree"] = tree };
                diagnostics.AddRange(group.Items("Item2").Select(edit => (Diagnostic)edit.Call("ToDiagnostic", arguments)!));
            }
            else
            {
                diagnostics.AddRange(group.Items("Diagnostics").Cast<Diagnostic>());
            }
        }
        return results.Optional("SyntaxError") is Diagnostic error ? [error, .. diagnostics] : diagnostics;
    }

    private static Update UpdateOf(object update)
    {
        byte[] Bytes(string name) => [.. update.Get<ImmutableArray<byte>>(name)];
        var shifts =
            from file in update.Items("SequencePoints")
            from shift in file.Items("LineUpdates")
            select new LineShift(file.Get<string>("FileName"), shift.Get<int>("OldLine") + 1, shift.Get<int>("NewLine") - shift.Get<int>("OldLine"));
        var moved = update.Items("ActiveStatements").Select(each => new MovedStatement(each.Get<int>("ILOffset"), SpanOf(each.Get("NewSpan"))));
        return new(
            update.Get<Guid>("Module"), Bytes("MetadataDelta"), Bytes("ILDelta"), Bytes("PdbDelta"),
            [.. update.Get<ImmutableArray<int>>("UpdatedTypes")], [.. shifts], [.. moved]);
    }

    private static Span SpanOf(object span) =>
        new(span.Get<int>("StartLine") + 1, span.Get<int>("StartColumn") + 1, span.Get<int>("EndLine") + 1, span.Get<int>("EndColumn") + 1);

    /// <summary>The debugger gives each statement's place in the latest text, so each method counts as up to date.</summary>
    /// <param name="index">Stands in for the IL offset, which Roslyn only hands back.</param>
    private static object DebugInfoOf(ActiveStatement statement, int index)
    {
        var (line, column, endLine, endColumn) = statement.Span;
        var method = Internals.Create(Contract("ManagedMethodId"), statement.Mvid, statement.Method, 1);
        var flags = statement.Progress switch
        {
            "notBegun" => "LeafFrame",
            "begun" => "LeafFrame, PartiallyExecuted",
            _ => "NonLeafFrame",
        };
        return Internals.Create(
            Contract("ManagedActiveStatementDebugInfo"),
            Internals.Create(Contract("ManagedInstructionId"), method, index),
            statement.Path,
            Internals.Create(Contract("SourceSpan"), line - 1, column - 1, endLine - 1, endColumn - 1),
            Enum.Parse(Contract("ActiveStatementFlags"), $"{flags}, MethodUpToDate"));
    }

    private object? Answer(string question) => question switch
    {
        "GetCapabilitiesAsync" => capabilities.ToImmutableArray(),
        "GetActiveStatementsAsync" => Internals.ImmutableArrayOf(Contract("ManagedActiveStatementDebugInfo"), activeStatements.Select(DebugInfoOf)),
        "GetAvailabilityAsync" => Internals.Create(Contract("ManagedHotReloadAvailability"), Enum.Parse(Contract("ManagedHotReloadAvailabilityStatus"), "Available"), null),
        _ => null,
    };

    private void End(string how)
    {
        if (hasPendingUpdate)
        {
            hasPendingUpdate = false;
            service.Call(how, new() { ["sessionId"] = session });
        }
    }
}
