using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Changes code so that what has been bound keeps its meaning under more <see cref="Leniency"/>.</summary>
internal static class Pinning
{
    public static string Apply(FrameContext frame, Draft draft, IEnumerable<Diagnostic> errors)
    {
        var (_, model, block) = draft;
        var assignments = errors.Where(error => Leniencies.For([error]) == Leniency.ReadOnlyFields)
            .SelectMany(error => Edits.Around(block.FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true), $"{FrameSource.Unsafe}.AsRef(in ", ")"));
        var casts = block.DescendantNodes().OfType<ArgumentSyntax>().SelectMany(argument => PinOverload(model, argument));
        var types = OuterNames.In(block).SelectMany(name => PinType(frame, model, name));
        var twins = block.DescendantNodes().OfType<SimpleNameSyntax>().SelectMany(name => PinQualifiedTwin(frame, model, name));
        return Edits.Apply(block.ToString(), [.. assignments, .. casts, .. types, .. twins], block.SpanStart);
    }

    /// <summary>Several assemblies of the framework have internal copies of one type, such as a collection's debug view.</summary>
    private static INamedTypeSymbol? MeantTwin(FrameContext frame, SymbolInfo found)
    {
        var twins = found.CandidateReason is CandidateReason.Ambiguous or CandidateReason.Inaccessible ? found.CandidateSymbols.OfType<INamedTypeSymbol>().ToList() : [];
        var areCopies = twins.Count > 1 && twins.TrueForAll(each => each.DeclaredAccessibility == Accessibility.Internal && each.ToDisplayString() == twins[0].ToDisplayString());
        return twins.Find(each => twins.Count > 1 && frame.Home.Equals(each.ContainingAssembly, SymbolEqualityComparer.Default)) ?? (areCopies ? twins[0] : null);
    }

    private static TextChange[] PinQualifiedTwin(FrameContext frame, SemanticModel model, SimpleNameSyntax name) =>
        name.Parent is QualifiedNameSyntax or MemberAccessExpressionSyntax && name.Parent.SpanStart < name.SpanStart
        && MeantTwin(frame, model.GetSymbolInfo(name)) is { ContainingType: null } type
            ? [new(TextSpan.FromBounds(name.Parent.SpanStart, name.Identifier.Span.End), Spelling.NameOf(type))]
            : [];

    private static TextChange[] PinType(FrameContext frame, SemanticModel model, SimpleNameSyntax name)
    {
        var found = model.GetSymbolInfo(name);
        var symbol = found.Symbol ?? MeantTwin(frame, found);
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
