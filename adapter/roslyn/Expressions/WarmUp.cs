using System.Runtime.InteropServices;
using Microsoft.CodeAnalysis.CSharp;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Takes Roslyn through its first compilation before anyone waits for it, on the framework that it runs on.</summary>
internal static class WarmUp
{
    private const string Sample = """
        using System.Linq;
        class Sample { object Of(int[] items) => items.Where(item => item > 1).Select(item => new { Text = $"{item}" }).ToList(); }
        """;

    public static NoBody Run(ProgramViews views)
    {
        var view = views.View([], [Path.TrimEndingDirectorySeparator(RuntimeEnvironment.GetRuntimeDirectory())], null, 0, []);
        view.Compilation.AddSyntaxTrees(CSharpSyntaxTree.ParseText(Sample)).Emit(Stream.Null);
        return new();
    }
}
