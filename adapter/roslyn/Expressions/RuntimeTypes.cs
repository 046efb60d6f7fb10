using System.Globalization;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>
/// Finds a member that the static type lacks in the object's runtime type, as the debugger's reader does, and casts to
/// the type that has it. Only the debugger knows that type, so it is asked, by the receiver's text as the user typed it.
/// </summary>
internal sealed partial class RuntimeTypes(FrameContext frame, Relocation code, IReadOnlyDictionary<string, TypeDescription[]?> answers)
{
    /// <summary>The receivers whose types are still needed.</summary>
    public HashSet<string> Questions { get; } = [];

    /// <summary>A comment that lasts through all edits, and tells which of the <see cref="Relocation.Receivers"/> comes before it.</summary>
    public static string Mark(int index) => $"/*__receiver{index}*/";

    public static string WithoutMarks(string block) => AnyMark().Replace(block, "");

    /// <summary>Those that can be made now. A receiver that itself needs one has no type until the next round.</summary>
    public List<TextChange> Changes(Draft draft, IEnumerable<Diagnostic> errors)
    {
        var (_, model, block) = draft;
        var casts = block.DescendantTrivia()
            .Where(trivia => trivia.IsKind(SyntaxKind.MultiLineCommentTrivia) && AnyMark().IsMatch(trivia.ToString()))
            .SelectMany(mark => AtMark(model, block.FindToken(mark.Span.End).Parent, mark));
        var names = errors.Where(error => block.Span.Contains(error.Location.SourceSpan))
            .SelectMany(error => AtError(model, block.FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true), error.Id));
        var changes = casts.Concat(names).Distinct().ToList();
        return changes.FindAll(change => !changes.Exists(other => other != change && other.Span.Contains(change.Span)));
    }

    [GeneratedRegex(@"/\*__receiver(\d+)\*/")]
    private static partial Regex AnyMark();

    private TextChange[] AtMark(SemanticModel model, SyntaxNode? node, SyntaxTrivia mark)
    {
        var access = (node is BracketedArgumentListSyntax ? node.Parent : node) as ExpressionSyntax;
        var name = (access as MemberAccessExpressionSyntax)?.Name ?? (access as MemberBindingExpressionSyntax)?.Name;
        var member = name?.Identifier.ValueText ?? WellKnownMemberNames.Indexer;
        if (access is null || ReceiverOf(access) is not { } receiver || TypeOfValue(model, receiver) is not { } type || IsFound(model, access, type, member))
        {
            return [];
        }
        var typed = code.Receivers[int.Parse(AnyMark().Match(mark.ToString()).Groups[1].Value, CultureInfo.InvariantCulture)];
        var isStatic = type.IsValueType || type.IsSealed || Supertypes(type).Any(each => Declares(each, member));
        List<ITypeSymbol>? types = [.. Supertypes(type)];
        if (!isStatic && !TryAsk(typed, out types))
        {
            return [];
        }
        var isCalled = IsCalled(access);
        var owner = types?.Find(each => Declares(each, member));
        TextChange[] ByReflection(ITypeSymbol result, string found) =>
            [new(TextSpan.FromBounds(mark.SpanStart, name!.Span.End), $".__Member<{Spelling.Of(result)}>(\"{found}\")")];
        if (owner is not null && CapturedParameter(owner, member) is { } field)
        {
            return ByReflection(field.Type, field.Name);
        }
        if (owner is null && !isStatic && !isCalled && name is not null && types is [_, ..])
        {
            // An iterator or an emitted type may have it.
            if (!TryAsk($"{typed}.{name}", out var results))
            {
                return [];
            }
            if (results is not null)
            {
                return ByReflection(results.FirstOrDefault(model.Compilation.ObjectType), member);
            }
        }
        if (!isStatic && (types is not [_, ..] || MayBeSkipped(access)))
        {
            owner ??= OnlyHeir(type, member);
        }
        // What no type declares may be an extension method.
        owner ??= isCalled ? types?.Find(each => !IsSupertype(each, type)) : null;
        return owner is null || Supertypes(type).Contains(owner, SymbolEqualityComparer.Default) ? [] : [new(mark.Span, Cast(owner))];
    }

    private TextChange[] AtError(SemanticModel model, SyntaxNode node, string error)
    {
        if (error == "CS0176" && node is MemberAccessExpressionSyntax access && model.GetSymbolInfo(access).CandidateSymbols is [{ ContainingType: var type }, ..])
        {
            // A static member, reached through an instance.
            return [new(TextSpan.FromBounds(access.SpanStart, access.OperatorToken.SpanStart), Spelling.Of(type))];
        }
        if (error == "CS0103" && node is SimpleNameSyntax name && frame.HasThis && frame.ContainingType is { IsValueType: false, IsSealed: false })
        {
            var owner = TryAsk("this", out var types) ? types?.Find(each => !each.GetMembers(name.Identifier.ValueText).IsEmpty) : null;
            return owner is null ? [] : [new(name.Identifier.Span, $"{code.This()}{Cast(owner)}.{name.Identifier}")];
        }
        return [];
    }

    private static string Cast(ITypeSymbol type) => $".{(type.IsValueType ? "__Unbox" : "__As")}<{Spelling.Of(type)}>()";

    private static ExpressionSyntax? ReceiverOf(ExpressionSyntax access) => access switch
    {
        MemberAccessExpressionSyntax member => member.Expression,
        ElementAccessExpressionSyntax element => element.Expression,
        _ => Relocation.ConditionalAround(access, access.SpanStart)?.Expression,
    };

    private static ITypeSymbol? TypeOfValue(SemanticModel model, ExpressionSyntax receiver) =>
        (receiver.ToString() == FrameContext.This || model.GetSymbolInfo(receiver).Symbol is not INamespaceOrTypeSymbol)
        && model.GetTypeInfo(receiver).Type is { TypeKind: not (TypeKind.Error or TypeKind.Dynamic or TypeKind.Pointer) } type ? type : null;

    /// <summary>An extension method beats the runtime type's own, even while a mistake in its arguments keeps it from binding.</summary>
    private static bool IsFound(SemanticModel model, ExpressionSyntax access, ITypeSymbol type, string member) =>
        IsCalled(access)
            ? model.GetSymbolInfo(access).Symbol is not null || !model.GetMemberGroup(access).IsEmpty
            : model.GetSymbolInfo(access).Symbol is not (null or IMethodSymbol) || (type is IArrayTypeSymbol && member == WellKnownMemberNames.Indexer);

    private static bool IsCalled(ExpressionSyntax access) => access.Parent is InvocationExpressionSyntax call && call.Expression == access;

    /// <summary>As in <c>pet is Dog &amp;&amp; pet.Breed.Any()</c>, where the object that there is now need not have the member.</summary>
    private static bool MayBeSkipped(ExpressionSyntax access) => access.Ancestors().Any(node =>
        node.Kind() is SyntaxKind.LogicalAndExpression or SyntaxKind.LogicalOrExpression or SyntaxKind.ConditionalExpression or SyntaxKind.IfStatement);

    /// <summary>False until the debugger has answered. The types are those that C# can name, nearest first, or null if it cannot tell.</summary>
    private bool TryAsk(string? expression, out List<ITypeSymbol>? types)
    {
        TypeDescription[]? known = null;
        var isAnswered = expression is null || answers.TryGetValue(expression, out known);
        if (!isAnswered)
        {
            Questions.Add(expression!);
        }
        types = known?.Select(frame.Resolve).OfType<ITypeSymbol>().Where(Spelling.IsSpeakable).ToList();
        return isAnswered;
    }

    /// <summary>Where there is no object to look at, as for a lambda's parameter: the derived type that has the member, if only one has.</summary>
    private ITypeSymbol? OnlyHeir(ITypeSymbol declared, string member)
    {
        var heirs = new[] { frame.Home, declared.ContainingAssembly }.OfType<IAssemblySymbol>()
            .Where(assembly => assembly.Name != ProgramViews.CoreLibrary)
            .SelectMany(assembly => Symbols.TypesIn(assembly.GlobalNamespace))
            .Where(type => !type.IsGenericType && Spelling.IsSpeakable(type) && IsSupertype(declared, type))
            .Select(type => Symbols.Lineage(type).LastOrDefault(each => Declares(each, member)))
            .OfType<ITypeSymbol>()
            .Distinct<ITypeSymbol>(SymbolEqualityComparer.Default)
            .ToList();
        return heirs.Count == 1 ? heirs[0] : null;
    }

    private static bool Declares(ITypeSymbol type, string member) =>
        type is IArrayTypeSymbol ? member == WellKnownMemberNames.Indexer : !type.GetMembers(member).IsEmpty || CapturedParameter(type, member) is not null;

    /// <summary>The field of a primary constructor's parameter, unless a member has its name.</summary>
    private static IFieldSymbol? CapturedParameter(ITypeSymbol type, string name) =>
        type.GetMembers(name).IsEmpty ? type.GetMembers($"<{name}>P").OfType<IFieldSymbol>().FirstOrDefault() : null;

    private static IEnumerable<ITypeSymbol> Supertypes(ITypeSymbol type) => type switch
    {
        ITypeParameterSymbol parameter => parameter.ConstraintTypes.SelectMany(Supertypes),
        INamedTypeSymbol named => Symbols.Lineage(named),
        _ => Symbols.Lineage(type.BaseType).Prepend(type),
    };

    private static bool IsSupertype(ITypeSymbol candidate, ITypeSymbol type) =>
        candidate.SpecialType == SpecialType.System_Object || Supertypes(type).Contains(candidate, SymbolEqualityComparer.Default)
        || (candidate.TypeKind == TypeKind.Interface && type.AllInterfaces.Contains(candidate, SymbolEqualityComparer.Default));
}
