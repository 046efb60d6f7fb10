using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>What the user typed: statements, an expression whose value is wanted, or the one after the other.</summary>
internal sealed partial record Snippet(string Statements, string? Value)
{
    public const string ValueVariable = "__value";

    /// <summary>A letter that stands for the <c>$</c> of a pseudo-variable.</summary>
    private const char Dollar = '\u01c2';

    public static string Respell(string name) => name.Replace('$', Dollar);

    public static string AsTyped(string text) => text.Replace(Dollar, '$');

    /// <summary>An <c>await</c> or a <c>return</c> inside one is its own, and not the snippet's.</summary>
    public static bool IsFunction(SyntaxNode node) => node is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax;

    /// <summary>An initializer assigns only to the object that it makes, and <c>out var</c> to a variable of its own.</summary>
    public static bool Assigns(SyntaxNode code) => code.DescendantNodes().Any(node => node switch
    {
        AssignmentExpressionSyntax => node.Parent is not InitializerExpressionSyntax,
        ArgumentSyntax argument => argument.RefKindKeyword.Kind() is SyntaxKind.RefKeyword or SyntaxKind.OutKeyword
            && argument.Expression is not (DeclarationExpressionSyntax or IdentifierNameSyntax { Identifier.Text: "_" }),
        _ => node.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PostIncrementExpression
            or SyntaxKind.PreDecrementExpression or SyntaxKind.PostDecrementExpression,
    });

    public static Snippet Parse(string typed, CSharpParseOptions options, bool takesStatements)
    {
        var text = WithPseudoVariables(typed, options);
        var bare = text.TrimEnd().TrimEnd(';');
        var expression = SyntaxFactory.ParseExpression(bare, options: options);
        // `List<Pet> pets = …` also reads as an assignment to a comparison.
        var isExpression = !Mistakes.In(expression) && expression is not AssignmentExpressionSyntax { Left: BinaryExpressionSyntax } && !Deconstructs(expression);
        if (isExpression || !takesStatements)
        {
            return expression is ThrowExpressionSyntax ? new($"{bare}\n;", null) : new("", bare);
        }
        var block = (BlockSyntax)SyntaxFactory.ParseStatement($"{{{text}\n;}}", options: options);
        if (Mistakes.In(block))
        {
            var first = block.Statements.FirstOrDefault();
            var isDeclaration = first is LocalDeclarationStatementSyntax { Declaration.Variables: [{ Initializer: not null }, ..] };
            return isDeclaration || first is not (ExpressionStatementSyntax or LocalDeclarationStatementSyntax) || bare.Contains(';')
                ? new($"{text}\n;", null)
                : new("", bare);
        }
        var last = block.Statements.LastOrDefault(statement => statement is not EmptyStatementSyntax);
        var value = (last as ExpressionStatementSyntax)?.Expression ?? (last as ReturnStatementSyntax)?.Expression;
        return last is not null && value is not null && !Deconstructs(value) ? new(text[..(last.SpanStart - 1)], value.ToString()) : new($"{text}\n;", null);
    }

    /// <summary>Its last statement puts the value, if there is one, into a variable of this type.</summary>
    public string AsBlock(string type) => $"{{{Statements}\n{(Value is null ? "" : $"{type} {ValueVariable} = ({Value}\n);")}}}";

    /// <summary>What can stand for its value in another expression.</summary>
    public ExpressionText? AsExpression(CSharpParseOptions options)
    {
        var syntax = Value is null || Statements.Length > 0 ? null : SyntaxFactory.ParseExpression(Value, options: options);
        var isPrimary = syntax is InvocationExpressionSyntax or MemberAccessExpressionSyntax or ElementAccessExpressionSyntax
            or ParenthesizedExpressionSyntax or TupleExpressionSyntax or SimpleNameSyntax;
        return syntax is null or AssignmentExpressionSyntax ? null : new(AsTyped(syntax.ToString()), isPrimary);
    }

    /// <summary>The syntax errors in it, which the code around it would only blur.</summary>
    public IEnumerable<Diagnostic> SyntaxErrors(CSharpParseOptions options) =>
        SyntaxFactory.ParseStatement($"{{{Statements}\n}}", options: options).GetDiagnostics()
            .Concat(Value is null ? [] : SyntaxFactory.ParseExpression(Value, options: options).GetDiagnostics())
            .Where(Mistakes.IsError);

    /// <summary>Such as <c>var (a, b) = pair</c>, which parses as an expression but is allowed only as a statement.</summary>
    private static bool Deconstructs(ExpressionSyntax expression) =>
        expression is AssignmentExpressionSyntax { Left: DeclarationExpressionSyntax or TupleExpressionSyntax } assignment
        && assignment.Left.DescendantNodesAndSelf().Any(node => node is DeclarationExpressionSyntax);

    [GeneratedRegex(@"\$(?=\p{L})")]
    private static partial Regex PseudoVariable();

    /// <summary>Only the parser knows which dollar signs are inside strings.</summary>
    private static string WithPseudoVariables(string text, CSharpParseOptions options)
    {
        if (!PseudoVariable().IsMatch(text))
        {
            return text;
        }
        var trial = SyntaxFactory.ParseStatement($"{{{PseudoVariable().Replace(text, $"{Dollar}")}\n;}}", options: options);
        return PseudoVariable().Replace(text, match =>
            trial.FindToken(match.Index + 1, findInsideTrivia: true).IsKind(SyntaxKind.IdentifierToken) ? $"{Dollar}" : "$");
    }
}
