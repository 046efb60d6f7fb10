using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Code is rewritten as text: a qualified name is another kind of node in a type than in an expression.</summary>
internal static class Edits
{
    public static TextChange Insert(int position, string text) => new(new TextSpan(position, 0), text);

    public static TextChange[] Around(SyntaxNode node, string before, string after) =>
        [Insert(node.SpanStart, before), Insert(node.Span.End, after)];

    /// <summary>The changes are listed outermost node first, and <paramref name="text"/> starts at <paramref name="origin"/>.</summary>
    public static string Apply(string text, IEnumerable<TextChange> changes, int origin = 0)
    {
        // What closes an inner node must come before what closes the outer one.
        var ordered = changes.Select((change, index) => (change, index))
            .OrderBy(each => each.change.Span.Start)
            .ThenBy(each => each.change.Span.Length)
            .ThenBy(each => each.change.NewText?.StartsWith(')') == true ? -each.index - 1 : each.index)
            .Select(each => new TextChange(new TextSpan(each.change.Span.Start - origin, each.change.Span.Length), each.change.NewText ?? ""));
        return SourceText.From(text).WithChanges(ordered).ToString();
    }
}
