using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Tells, from syntax alone, the names that a piece of code takes from around it.</summary>
internal static class OuterNames
{
    public static IEnumerable<SimpleNameSyntax> In(SyntaxNode code) => LookedUp(code, isDeclared: false);

    /// <summary>The others: those that mean what it declares itself.</summary>
    public static IEnumerable<SimpleNameSyntax> Own(SyntaxNode code) => LookedUp(code, isDeclared: true);

    private static IEnumerable<SimpleNameSyntax> LookedUp(SyntaxNode code, bool isDeclared)
    {
        var declared = code.DescendantNodes().SelectMany(Declared).ToLookup(each => each.Name.ValueText, each => each.Scope);
        return code.DescendantNodes().OfType<SimpleNameSyntax>()
            .Where(name => IsLookedUp(name) && declared[name.Identifier.ValueText].Any(scope => scope.Contains(name.Span)) == isDeclared);
    }

    /// <summary>As against one that is sought in a type, or that names a parameter, an element or a label.</summary>
    private static bool IsLookedUp(SimpleNameSyntax name) => name.Parent switch
    {
        MemberAccessExpressionSyntax access => access.Expression == name && !IsInSubpattern(access),
        QualifiedNameSyntax qualified => qualified.Left == name,
        MemberBindingExpressionSyntax or AliasQualifiedNameSyntax or NameEqualsSyntax or BaseExpressionColonSyntax => false,
        GotoStatementSyntax jump => jump.CaseOrDefaultKeyword != default,
        AssignmentExpressionSyntax { Parent: InitializerExpressionSyntax initializer } assignment =>
            assignment.Left != name || initializer.Parent is ArrayCreationExpressionSyntax or ImplicitArrayCreationExpressionSyntax,
        _ => true,
    };

    private static bool IsInSubpattern(SyntaxNode access) =>
        access.Ancestors().First(node => node is not MemberAccessExpressionSyntax) is BaseExpressionColonSyntax;

    private static IEnumerable<(SyntaxToken Name, TextSpan Scope)> Declared(SyntaxNode node) => node switch
    {
        ParameterSyntax parameter => [(parameter.Identifier, ScopeOf(node))],
        TypeParameterSyntax parameter => [(parameter.Identifier, ScopeOf(node))],
        VariableDeclaratorSyntax variable => [(variable.Identifier, ScopeOf(node))],
        SingleVariableDesignationSyntax variable => [(variable.Identifier, ScopeOf(node))],
        LocalFunctionStatementSyntax function => [(function.Identifier, ScopeOf(node))],
        CatchDeclarationSyntax caught => [(caught.Identifier, ScopeOf(node))],
        ForEachStatementSyntax loop => [(loop.Identifier, loop.Statement.Span)],
        FromClauseSyntax from => [(from.Identifier, RestOfQuery(node, from.Span.End))],
        LetClauseSyntax let => [(let.Identifier, RestOfQuery(node, let.Span.End))],
        JoinClauseSyntax join => [(join.Identifier, RestOfQuery(node, join.EqualsKeyword.SpanStart))],
        JoinIntoClauseSyntax into => [(into.Identifier, RestOfQuery(node, into.Span.End))],
        QueryContinuationSyntax continuation => [(continuation.Identifier, continuation.Body.Span)],
        _ => [],
    };

    private static TextSpan ScopeOf(SyntaxNode declaration) => declaration.Ancestors().First(node =>
        node is BlockSyntax or AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or SwitchExpressionArmSyntax
            or SwitchStatementSyntax or ForStatementSyntax or CommonForEachStatementSyntax or WhileStatementSyntax
            or UsingStatementSyntax or FixedStatementSyntax or CatchClauseSyntax or QueryClauseSyntax or SelectOrGroupClauseSyntax).Span;

    /// <summary>A range variable lasts until the query ends, or goes on with <c>into</c>.</summary>
    private static TextSpan RestOfQuery(SyntaxNode clause, int start)
    {
        var body = clause.Parent is QueryExpressionSyntax query ? query.Body : clause.Ancestors().OfType<QueryBodySyntax>().First();
        return TextSpan.FromBounds(start, Math.Max(start, body.SelectOrGroup.Span.End));
    }
}
