using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>The names that can come next.</summary>
internal static class Completions
{
    /// <summary>Stands where the name is to go, so that the text parses.</summary>
    private const string Here = "__here";

    /// <param name="text">All that comes before the name.</param>
    public static Completion[] For(FrameContext frame, string text)
    {
        var snippet = Snippet.Parse(Closed(text + Here, frame.ParseOptions), frame.ParseOptions, takesStatements: true);
        var code = new Relocation(frame, snippet.AsBlock("var"));
        var (_, model, block) = new FrameSource(frame, code).Around(code.Block, Leniency.Usings | Leniency.Unsafe);
        if (block.DescendantNodes().OfType<SimpleNameSyntax>().FirstOrDefault(each => each.Identifier.Text == Here) is not { } name)
        {
            return [];
        }
        var completions = Receiver(name) is { } receiver
            ? Members(model, receiver, name).Select(Describe)
            : FrameNames(frame, model, name);
        return [.. completions.OfType<Completion>().Where(each => !each.Label.StartsWith("__", StringComparison.Ordinal)).DistinctBy(each => each.Label)];
    }

    private static string Closed(string text, CSharpParseOptions options)
    {
        Stack<string> closers = [];
        foreach (var token in SyntaxFactory.ParseTokens(text, options: options))
        {
            if (token.Text is "(" or "[" or "{")
            {
                closers.Push(token.Text switch { "(" => ")", "[" => "]", _ => "}" });
            }
            else if (closers.TryPeek(out var closer) && token.Text == closer)
            {
                closers.Pop();
            }
            else if (token.IsKind(SyntaxKind.InterpolatedStringToken) && token.ContainsDiagnostics)
            {
                closers.Push("}\"");
            }
        }
        return text + string.Concat(closers);
    }

    private static ExpressionSyntax? Receiver(SimpleNameSyntax name) => name.Parent switch
    {
        MemberAccessExpressionSyntax access when access.Name == name => access.Expression,
        QualifiedNameSyntax qualified when qualified.Right == name => qualified.Left,
        MemberBindingExpressionSyntax => name.Ancestors().OfType<ConditionalAccessExpressionSyntax>().First(each => each.WhenNotNull.Contains(name)).Expression,
        _ => null,
    };

    private static IEnumerable<ISymbol> Members(SemanticModel model, ExpressionSyntax receiver, SimpleNameSyntax name)
    {
        var position = name.SpanStart;
        if (receiver.ToString() != FrameContext.This && model.GetSymbolInfo(receiver).Symbol is INamespaceOrTypeSymbol container)
        {
            return model.LookupStaticMembers(position, container);
        }
        var type = model.GetTypeInfo(receiver).Type;
        if (name.Parent is MemberBindingExpressionSyntax && type is INamedTypeSymbol { ConstructedFrom.SpecialType: SpecialType.System_Nullable_T } nullable)
        {
            type = nullable.TypeArguments[0];
        }
        return type is null
            ? []
            : model.LookupSymbols(position, type, includeReducedExtensionMethods: true).Where(member => member is not ({ IsStatic: true } or ITypeSymbol));
    }

    /// <summary>Nearest first.</summary>
    private static IEnumerable<Completion?> FrameNames(FrameContext frame, SemanticModel model, SimpleNameSyntax name)
    {
        var visible = model.LookupSymbols(name.SpanStart).ToLookup(symbol => symbol is ILocalSymbol or IParameterSymbol or IRangeVariableSymbol);
        var members = Symbols.Enclosing(frame.ContainingType).SelectMany((type, depth) => Symbols.Lineage(type)
            .SelectMany(each => each.GetMembers())
            .Where(Symbols.IsInReach)
            .Where(member => member.IsStatic || member is ITypeSymbol || (depth == 0 && frame.HasThis)));
        return [
            .. visible[true].Select(Describe),
            .. frame.Variables.Select(variable => new Completion(variable.Description.Name, "variable", Detail(variable.Type))),
            .. Forwarders.LocalFunctions(frame).Select(function => new Completion(function.Name, "function", Detail(function.Method.ReturnType))),
            .. members.Select(Describe),
            .. visible[false].Where(symbol => symbol.IsStatic || symbol is INamespaceOrTypeSymbol).Select(Describe),
        ];
    }

    private static Completion? Describe(ISymbol symbol)
    {
        (string Kind, ITypeSymbol? Type) described = symbol switch
        {
            IMethodSymbol method => ("method", method.ReturnType),
            IPropertySymbol property => ("property", property.Type),
            IFieldSymbol field => ("field", field.Type),
            IEventSymbol raised => ("field", raised.Type),
            INamespaceSymbol or IAliasSymbol { Target: INamespaceSymbol } => ("module", null),
            ITypeSymbol { TypeKind: TypeKind.Interface } => ("interface", null),
            ITypeSymbol { TypeKind: TypeKind.Enum } => ("enum", null),
            ITypeSymbol or IAliasSymbol => ("class", null),
            _ => ("variable", (symbol as ILocalSymbol)?.Type ?? (symbol as IParameterSymbol)?.Type),
        };
        var isNameable = symbol.CanBeReferencedByName && Mistakes.AsWritten(symbol.Name) == symbol.Name && symbol.Name != "Finalize";
        return isNameable ? new(symbol.Name, described.Kind, Detail(described.Type)) : null;
    }

    private static string? Detail(ITypeSymbol? type) =>
        type is null ? null : Mistakes.AsWritten(type.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat));
}
