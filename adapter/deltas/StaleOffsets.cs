using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Deltas;

/// <summary>
/// Roslyn knows a body's locals, lambdas and awaits by their offsets in its text. It does not compile a body that has only gained or
/// lost comments or blank lines, and at the next edit would take them all for new ones. So such a body is changed a little more.
/// </summary>
internal static class StaleOffsets
{
    public static Solution Touch(Solution before, Solution after)
    {
        var touched = after;
        foreach (var id in after.GetChanges(before).GetProjectChanges().SelectMany(changes => changes.GetChangedDocuments()))
        {
            var document = after.GetDocument(id)!;
            var old = BodiesIn(before.GetDocument(id)!).ToLookup(body => body.Tokens);
            // One with stackalloc can never be compiled again.
            var changes = BodiesIn(document)
                .Where(body => !body.HasStackalloc && old[body.Tokens].Any() && !old[body.Tokens].Any(body.IsLaidOutLike))
                .SelectMany(body => ChangesFor(body, old[body.Tokens]))
                .OrderBy(change => change.Span)
                .ToList();
            touched = changes.Count == 0 ? touched : touched.WithDocumentText(id, document.GetTextAsync().Result.WithChanges(changes));
        }
        return touched;
    }

    /// <summary>Roslyn compiles a body whose columns have moved. But in top-level code it then loses the closure, unless a token has changed too.</summary>
    private static IEnumerable<TextChange> ChangesFor(Body body, IEnumerable<Body> old) =>
        body.IsTopLevel ? [new(new(body.LastToken.End, 0), ";")]
        : old.Any(each => each.Columns.SequenceEqual(body.Columns)) ? [new(new(body.LastToken.Start, 0), " ")]
        : [];

    private static IEnumerable<Body> BodiesIn(Document document)
    {
        static bool IsBody(SyntaxNode node) => node is BlockSyntax or ArrowExpressionClauseSyntax or EqualsValueClauseSyntax;
        var (root, lines) = (document.GetSyntaxRootAsync().Result!, document.GetTextAsync().Result.Lines);
        List<SyntaxToken> topLevel = [.. root.ChildNodes().OfType<GlobalStatementSyntax>().SelectMany(statement => statement.DescendantTokens())];
        return root.DescendantNodes(node => node is not GlobalStatementSyntax && !IsBody(node))
            .Where(IsBody)
            .Select(body => body.DescendantTokens().ToList())
            .Append(topLevel)
            .Where(tokens => tokens.Count > 0)
            .Select(tokens => new Body(
                string.Join(' ', tokens),
                [.. tokens.Select(token => lines.GetLinePosition(token.SpanStart).Character)],
                [.. tokens.Select(token => token.SpanStart - (tokens == topLevel ? 0 : tokens[0].SpanStart))],
                tokens[^1].Span,
                tokens == topLevel,
                tokens.Exists(token => token.IsKind(SyntaxKind.StackAllocKeyword))));
    }

    private sealed record Body(string Tokens, int[] Columns, int[] Offsets, TextSpan LastToken, bool IsTopLevel, bool HasStackalloc)
    {
        public bool IsLaidOutLike(Body other) => Offsets.SequenceEqual(other.Offsets) && Columns.SequenceEqual(other.Columns);
    }
}
