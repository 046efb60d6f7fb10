using System.Reflection;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>
/// Code is first bound just as the frame's own would be. Each of these could change what good code means, so it is
/// granted only after an error that it answers.
/// </summary>
[Flags]
internal enum Leniency
{
    None = 0,
    /// <summary>Every private member is in reach.</summary>
    Access = 1,
    Usings = 2,
    /// <summary>An unsafe context allows no <c>await</c>.</summary>
    Unsafe = 4,
    /// <summary>Variables are properties with a getter and a setter, as an expression tree can hold no <c>ref</c>.</summary>
    PlainProperties = 8,
    /// <summary>Of two types with one full name, the frame's own assembly's is meant.</summary>
    OwnTypes = 16,
    ReadOnlyFields = 32,
    /// <summary>A variable has a type that the frame cannot see, as one that was declared in the console elsewhere may.</summary>
    ForeignTypes = 64,
}

internal static class Leniencies
{
    public static Leniency For(IEnumerable<Diagnostic> errors) => errors.Aggregate(Leniency.None, (all, error) => all | error.Id switch
    {
        "CS0122" or "CS0271" or "CS0272" or "CS1540" or "CS1729" => Leniency.Access,
        "CS0103" or "CS0246" or "CS0305" or "CS1061" or "CS1929" or "CS1935" or "CS1936" or "CS1955" or "CS7036" => Leniency.Usings,
        "CS0214" or "CS0233" => Leniency.Unsafe,
        "CS8153" => Leniency.PlainProperties,
        "CS0053" => Leniency.ForeignTypes,
        "CS0433" => Leniency.OwnTypes,
        "CS0191" or "CS0198" => Leniency.ReadOnlyFields,
        _ => Leniency.None,
    });

    /// <summary>Roslyn has this switch for debuggers, but not in public.</summary>
    public static CSharpCompilationOptions IgnoringAccess(CSharpCompilationOptions options)
    {
        var with = typeof(CSharpCompilationOptions).GetMethod("WithTopLevelBinderFlags", BindingFlags.Instance | BindingFlags.NonPublic)!;
        return (CSharpCompilationOptions)with.Invoke(options, [Enum.Parse(with.GetParameters()[0].ParameterType, "IgnoreAccessibility")])!;
    }

    /// <summary>The code, changed so that what has been bound keeps its meaning under more leniency.</summary>
    public static string Pinned(FrameContext frame, Draft draft, IEnumerable<Diagnostic> errors)
    {
        var (_, model, block) = draft;
        var assignments = errors.Where(error => For([error]) == Leniency.ReadOnlyFields)
            .SelectMany(error => Edits.Around(block.FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true), $"{FrameSource.Unsafe}.AsRef(in ", ")"));
        var casts = block.DescendantNodes().OfType<ArgumentSyntax>().SelectMany(argument => PinOverload(model, argument));
        var types = OuterNames.In(block).SelectMany(name => PinType(frame, model, name));
        return Edits.Apply(block.ToString(), [.. assignments, .. casts, .. types], block.SpanStart);
    }

    private static TextChange[] PinType(FrameContext frame, SemanticModel model, SimpleNameSyntax name)
    {
        var found = model.GetSymbolInfo(name);
        var own = found.CandidateSymbols.FirstOrDefault(each => frame.Home.Equals(each.ContainingAssembly, SymbolEqualityComparer.Default));
        var symbol = found.Symbol ?? (found.CandidateReason == CandidateReason.Ambiguous ? own : null);
        return symbol is INamedTypeSymbol type && type.Name == name.Identifier.ValueText && Spelling.IsSpeakable(type.OriginalDefinition)
            ? [new(name.Identifier.Span, Spelling.NameOf(type))]
            : [];
    }

    /// <summary>With arguments of just its parameters' types, a method beats any private overload.</summary>
    private static TextChange[] PinOverload(SemanticModel model, ArgumentSyntax argument)
    {
        if (argument.Parent?.Parent is not { } call || model.GetSymbolInfo(call).Symbol is not IMethodSymbol method)
        {
            return [];
        }
        var hasRival = method.ContainingType.GetMembers(method.Name).Any(each => each.DeclaredAccessibility != Accessibility.Public);
        var conversion = model.GetConversion(argument.Expression);
        var isPlain = conversion is { Exists: true, IsIdentity: false, IsInterpolatedStringHandler: false } && argument.RefKindKeyword == default;
        return hasRival && isPlain && model.GetTypeInfo(argument.Expression).ConvertedType is { } type && Spelling.IsSpeakable(type)
            ? Edits.Around(argument.Expression, $"({Spelling.Of(type)})(", ")")
            : [];
    }
}
