using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>
/// The user's code as it must read in a class of ours: <c>this</c>, <c>base</c> and the bare names of the frame's members
/// are spelled out. Variables and local functions keep their names, as that class gets a member for each.
/// </summary>
internal sealed class Relocation
{
    private readonly FrameContext frame;
    private readonly List<TextChange> changes = [];

    /// <param name="block">The code, in braces.</param>
    public Relocation(FrameContext frame, string block)
    {
        this.frame = frame;
        var syntax = (BlockSyntax)SyntaxFactory.ParseStatement(block, options: frame.ParseOptions);
        foreach (var node in syntax.DescendantNodes())
        {
            Relocate(node, syntax);
        }
        foreach (var name in OuterNames.In(syntax))
        {
            Qualify(name);
        }
        MarkReceivers(syntax, block);
        Block = Edits.Apply(block, changes);
    }

    public string Block { get; }

    public HashSet<string> Variables { get; } = [];

    public HashSet<string> LocalFunctions { get; } = [];

    public HashSet<string> BaseMembers { get; } = [];

    /// <summary>What comes before each dot and index, as it was typed. Null where it has a name that the code itself declares.</summary>
    public List<string?> Receivers { get; } = [];

    /// <summary>The <c>?.</c> or <c>?[</c> that goes on at <paramref name="position"/>.</summary>
    public static ConditionalAccessExpressionSyntax? ConditionalAround(SyntaxNode node, int position) =>
        node.Ancestors().OfType<ConditionalAccessExpressionSyntax>().FirstOrDefault(each => each.WhenNotNull.SpanStart == position);

    private void MarkReceivers(BlockSyntax syntax, string block)
    {
        var ownNames = OuterNames.Own(syntax).Select(name => name.SpanStart).ToList();
        foreach (var access in syntax.DescendantNodes().Where(node => node is MemberBindingExpressionSyntax or ElementBindingExpressionSyntax
            or ElementAccessExpressionSyntax or MemberAccessExpressionSyntax { RawKind: (int)SyntaxKind.SimpleMemberAccessExpression }))
        {
            var start = access.SpanStart;
            var end = (access as MemberAccessExpressionSyntax)?.OperatorToken.SpanStart ?? (access as ElementAccessExpressionSyntax)?.ArgumentList.SpanStart ?? start;
            while (block[start] is '.' or '[' && ConditionalAround(access, start) is { } conditional)
            {
                start = conditional.SpanStart;
            }
            changes.Add(Edits.Insert(end, RuntimeTypes.Mark(Receivers.Count)));
            Receivers.Add(ownNames.Exists(at => start <= at && at < end) ? null : Snippet.AsTyped(block[start..end].TrimEnd().TrimEnd('?')));
        }
    }

    private void Relocate(SyntaxNode node, BlockSyntax top)
    {
        switch (node)
        {
            case ThisExpressionSyntax:
                changes.Add(new(node.Span, This()));
                break;
            case BaseExpressionSyntax when frame.ContainingType is { IsValueType: false, BaseType: not null }:
                changes.Add(new(node.Span, Forwarders.BaseReceiver(This())));
                BaseMembers.Add((node.Parent as MemberAccessExpressionSyntax)?.Name.Identifier.ValueText ?? WellKnownMemberNames.Indexer);
                break;
            case InterpolationSyntax hole:
                // The `::` of a qualified name would start a format.
                changes.AddRange(Edits.Around(hole.Expression, "(", ")"));
                break;
            case AwaitExpressionSyntax wait when !wait.Ancestors().Any(Snippet.IsFunction):
                changes.Add(new(wait.AwaitKeyword.Span, "("));
                changes.Add(Edits.Insert(wait.Span.End, ").GetAwaiter().GetResult()"));
                break;
            case LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 } statement when statement.Parent == top:
                // The variable outlives the line, and so must what it holds.
                changes.Add(new(TextSpan.FromBounds(statement.SpanStart, statement.UsingKeyword.Span.End), ""));
                break;
            case VariableDeclaratorSyntax { Initializer: null } variable when variable.Parent?.Parent is LocalDeclarationStatementSyntax statement && statement.Parent == top:
                changes.Add(Edits.Insert(variable.Span.End, " = default"));
                break;
        }
    }

    public string This()
    {
        if (!frame.HasThis)
        {
            throw new RefusalException("error CS0026: Keyword 'this' is not available here: the code is static, or did not capture it");
        }
        Variables.Add(FrameContext.This);
        return FrameContext.This;
    }

    private void Qualify(SimpleNameSyntax name)
    {
        var text = name.Identifier.ValueText;
        // What follows `is` may be a constant.
        var isType = SyntaxFacts.IsInNamespaceOrTypeContext(name) && !name.Parent.IsKind(SyntaxKind.IsExpression);
        if (!isType && name is IdentifierNameSyntax && frame.HasVariable(text))
        {
            Variables.Add(text);
        }
        else if (!isType && Forwarders.LocalFunctionsNamed(frame, text).Any())
        {
            LocalFunctions.Add(text);
        }
        else if (frame.TypeParameters.All(parameter => parameter.Name != text) && (AsMember(name, isType) ?? AsFileLocalType(name)) is { } spelled)
        {
            changes.Add(new(name.Identifier.Span, spelled));
        }
    }

    private string? AsMember(SimpleNameSyntax name, bool isType)
    {
        foreach (var type in Symbols.Enclosing(frame.ContainingType))
        {
            var members = Symbols.Lineage(type).SelectMany(each => each.GetMembers(name.Identifier.ValueText))
                .Where(member => Symbols.IsInReach(member) && Fits(member, name, isType))
                .ToList();
            if (members.Count == 0)
            {
                continue;
            }
            if (TypeOfSameName(members[0], name) is { } namesake)
            {
                return Spelling.Of(namesake);
            }
            var isOfThis = frame.HasThis && type.Equals(frame.ContainingType, SymbolEqualityComparer.Default) && NeedsThis(members, name);
            return $"{(isOfThis ? This() : Spelling.Of(type))}.{name.Identifier}";
        }
        return null;
    }

    private static bool Fits(ISymbol member, SimpleNameSyntax name, bool isType) => member switch
    {
        INamedTypeSymbol nested => nested.Arity == name.Arity,
        IMethodSymbol method => !isType && (name.Arity == 0 || method.Arity == name.Arity),
        _ => !isType && name.Arity == 0,
    };

    /// <summary>
    /// Among overloads of both sorts only the compiler can choose. It does, where <c>__this</c> is also an alias of its
    /// type. A generic type can have no such alias, and there the number of arguments has to decide.
    /// </summary>
    private static bool NeedsThis(List<ISymbol> members, SimpleNameSyntax name)
    {
        if (members[0] is not IMethodSymbol)
        {
            return members[0] is not (INamedTypeSymbol or { IsStatic: true });
        }
        var methods = members.OfType<IMethodSymbol>().ToList();
        var count = (name.Parent as InvocationExpressionSyntax)?.ArgumentList.Arguments.Count;
        var callable = methods.FindAll(method => method.Parameters.Count(each => each is { IsOptional: false, IsParams: false }) <= count
            && (count <= method.Parameters.Length || method.Parameters.Any(each => each.IsParams)));
        return (callable.Count > 0 ? callable : methods).Exists(method => !method.IsStatic);
    }

    /// <summary>Beside a property <c>Color Color</c>, <c>Color.Red</c> means the type.</summary>
    private static ITypeSymbol? TypeOfSameName(ISymbol member, SimpleNameSyntax name)
    {
        var type = ((member as IFieldSymbol)?.Type ?? (member as IPropertySymbol)?.Type) as INamedTypeSymbol;
        if (type?.Name != member.Name || name.Parent is not MemberAccessExpressionSyntax access)
        {
            return null;
        }
        var used = Symbols.Lineage(type).SelectMany(each => each.GetMembers(access.Name.Identifier.ValueText)).ToList();
        return used.Count > 0 && used.TrueForAll(each => each.IsStatic || each is ITypeSymbol) ? type : null;
    }

    private string? AsFileLocalType(SimpleNameSyntax name)
    {
        var file = Regex.Replace(Path.GetFileNameWithoutExtension(frame.Description.File) ?? "", "[^A-Za-z0-9]", "_");
        return frame.Home.TypeNames.Select(each => each.Split('`')[0]).FirstOrDefault(each =>
            each.StartsWith($"_{file}_F", StringComparison.Ordinal) && each.EndsWith($"__{name.Identifier.ValueText}", StringComparison.Ordinal));
    }
}
