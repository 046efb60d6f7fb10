using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>What a line of the console declares, and the lines after it can use.</summary>
internal sealed class LastingNames
{
    /// <param name="locals">The variables and the functions that the line declares outside any braces.</param>
    public LastingNames(Draft draft, List<ISymbol> locals)
    {
        if (locals.Count == 0)
        {
            return;
        }
        var flow = draft.Model.AnalyzeDataFlow(draft.Block.Statements[0], draft.Block.Statements[^1])!;
        // A pattern's variable has a value only where the pattern matched.
        foreach (var local in locals.Where(local => local is not ILocalSymbol { IsConst: false } || flow.DefinitelyAssignedOnExit.Contains(local, SymbolEqualityComparer.Default)))
        {
            var variable = local as ILocalSymbol;
            if (variable is not null && (variable.IsRef || !Symbols.FitsOnHeap(variable.Type)))
            {
                throw new RefusalException(
                    $"'{local.Name}' cannot last for the run, as a {(variable.IsRef ? "ref" : variable.Type)} lives on the stack. Put the statements in braces.");
            }
            Statements += HandingOut(local, flow.Captured.Contains(local, SymbolEqualityComparer.Default));
            Declarations.Add(new(Snippet.AsTyped(local.Name), NamesIn(variable?.Type), variable?.IsConst == true, variable?.Type is IDynamicTypeSymbol));
        }
    }

    /// <summary>They end the line, and give the debugger each of the <see cref="Declarations"/>.</summary>
    public string Statements { get; } = "";

    public List<Declaration> Declarations { get; } = [];

    /// <summary>
    /// A variable that a lambda has captured goes on living in its closure, so that later lines share it with the lambda.
    /// So does a function pointer, as only a field's type tells the debugger its signature.
    /// </summary>
    public static string HandingOut(ISymbol local, bool isCaptured) => local switch
    {
        IMethodSymbol => $"{{ var __function = @{local.Name}; __results.Add(new[] {{ __function }}); }}",
        ILocalSymbol { IsConst: false } variable when isCaptured || variable.Type is IFunctionPointerTypeSymbol =>
            $"__results.AddClosure(() => {{ var __named = @{local.Name}; }});",
        _ => $"__results.Add(new[] {{ @{local.Name} }});",
    };

    /// <summary>No delegate can hold a generic function, so it lasts as text, and is declared again by each line that names it.</summary>
    public static Dictionary<string, string> FunctionsIn(Snippet snippet, CSharpParseOptions options) =>
        ((BlockSyntax)SyntaxFactory.ParseStatement($"{{{snippet.Statements}\n}}", options: options)).Statements
            .OfType<LocalFunctionStatementSyntax>()
            .Where(function => function.TypeParameterList is not null)
            .DistinctBy(function => function.Identifier.ValueText)
            .ToDictionary(function => function.Identifier.ValueText, function => function.ToString());

    /// <summary>The names in lambdas, local functions and queries, whose code may run when the line is over.</summary>
    public static HashSet<string> InFunctions(BlockSyntax block) =>
    [
        .. block.DescendantNodes(node => !IsDeferred(node)).Where(IsDeferred)
            .SelectMany(function => function.DescendantNodes().OfType<IdentifierNameSyntax>())
            .Select(name => name.Identifier.ValueText),
    ];

    public static TupleNames? NamesIn(ITypeSymbol? type)
    {
        var named = type as INamedTypeSymbol;
        var inner = type is IArrayTypeSymbol array ? [array.ElementType] : Symbols.Enclosing(named).Reverse().SelectMany(each => each.TypeArguments);
        var elements = named?.IsTupleType == true ? named.TupleElements : [];
        var names = new TupleNames(
            [.. elements.Select(element => element.Name == element.CorrespondingTupleField?.Name ? null : element.Name)],
            [.. inner.Select(NamesIn)]);
        return names.Elements.Any(name => name is not null) || names.Inner.Any(each => each is not null) ? names : null;
    }

    private static bool IsDeferred(SyntaxNode node) => Snippet.IsFunction(node) || node is QueryExpressionSyntax;
}
