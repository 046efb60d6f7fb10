using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>To our compilation the program's anonymous types are plain classes. These edits give them back their syntax.</summary>
internal static class AnonymousTypes
{
    public static List<TextChange> Changes(FrameContext frame, Draft draft)
    {
        var (_, model, block) = draft;
        // A query provider reads the members off an anonymous object's creation, and would not know a constructor call.
        bool IsForProvider() => block.DescendantNodes().OfType<ExpressionSyntax>()
            .Any(each => model.GetTypeInfo(each).ConvertedType?.Name is "IQueryable" or "IOrderedQueryable" or "Expression");

        var creations = block.DescendantNodes().OfType<AnonymousObjectCreationExpressionSyntax>().Select(each => Creation(frame, model, each));
        var copies = block.DescendantNodes().OfType<WithExpressionSyntax>().Select(each => Copy(model, each));
        var changes = creations.OfType<TextChange>().Where(_ => !IsForProvider()).Concat(copies.OfType<TextChange>()).ToList();
        // One that lies within another waits for the next round.
        return changes.FindAll(change => !changes.Exists(other => other != change && other.Span.Contains(change.Span)));
    }

    private static bool IsAnonymous(ITypeSymbol? type) => type?.Name.StartsWith("__f__AnonymousType", StringComparison.Ordinal) == true;

    /// <summary>Where the frame's assembly has a type with the same members, code written there would get that very type.</summary>
    private static TextChange? Creation(FrameContext frame, SemanticModel model, AnonymousObjectCreationExpressionSyntax creation)
    {
        var members = model.GetTypeInfo(creation).Type?.GetMembers().OfType<IPropertySymbol>().ToList() ?? [];
        var existing = frame.EarlierExpressions.Prepend(frame.Home).SelectMany(each => each.GlobalNamespace.GetTypeMembers()).FirstOrDefault(type =>
            IsAnonymous(type) && type.InstanceConstructors[0].Parameters.Select(each => each.Name).SequenceEqual(members.Select(each => each.Name)));
        if (existing is null || !members.TrueForAll(member => Spelling.IsSpeakable(member.Type)))
        {
            return null;
        }
        var type = Spelling.NameOf(existing) + Spelling.Arguments(members.Select(member => member.Type));
        return new(creation.Span, $"new {type}({Spelling.List(creation.Initializers, member => member.Expression.ToString())})");
    }

    private static TextChange? Copy(SemanticModel model, WithExpressionSyntax copy)
    {
        if (model.GetTypeInfo(copy.Expression).Type is not INamedTypeSymbol type || !IsAnonymous(type) || !Spelling.IsSpeakable(type))
        {
            return null;
        }
        var old = $"__old{copy.SpanStart}";
        var given = copy.Initializer.Expressions.OfType<AssignmentExpressionSyntax>().ToList();
        var kept = type.InstanceConstructors[0].Parameters.Where(parameter => given.TrueForAll(each => each.Left.ToString().TrimStart('@') != parameter.Name));
        var arguments = given.Select(each => $"{each.Left}: {each.Right}").Concat(kept.Select(each => $"@{each.Name}: {old}.@{each.Name}"));
        return new(copy.Span, $"(({copy.Expression}) switch {{ var {old} => new {Spelling.Of(type)}({string.Join(", ", arguments)}) }})");
    }
}
