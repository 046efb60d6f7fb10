using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using ICSharpCode.Decompiler.CSharp.Syntax;
using ICSharpCode.Decompiler.IL;
using ICSharpCode.Decompiler.Metadata;
using SequencePoint = ICSharpCode.Decompiler.DebugInfo.SequencePoint;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>What a PDB would have for the methods that a function of the text was compiled to.</summary>
internal sealed class MethodSymbols(PEFile file, bool isOptimized, SyntaxTree tree)
{
    private readonly LocalNames names = new(tree);

    private readonly HashSet<TextLocation> braces =
        [.. tree.Descendants.OfType<BlockStatement>().SelectMany(block => new[] { block.StartLocation, Shift(block.EndLocation, -1) })];

    private readonly ILookup<TextLocation, ForeachStatement> loops = tree.Descendants.OfType<ForeachStatement>().ToLookup(loop => loop.StartLocation);

    public IEnumerable<DecompiledMethod> Of(ILFunction function, List<SequencePoint> points)
    {
        foreach (var part in points.GroupBy(point => point.Offset / FinallyMethods.Spacing))
        {
            var method = part.Key == 0 ? function.MoveNextMethod ?? function.Method : FinallyMethods.Numbered(function, part.Key);
            if (method is not { MetadataToken.IsNil: false, HasBody: true })
            {
                continue;
            }
            var body = file.GetMethodBody(file.Metadata.GetMethodDefinition((MethodDefinitionHandle)method.MetadataToken).RelativeVirtualAddress);
            var size = body.GetILReader().Length;
            var own = part.Select(point => ToPoint(function, point)).Where(point => point.Offset < size);
            var placed = AtBoundaries(own, new Boundaries(file.Metadata, body, isOptimized));
            var awaits = function.AsyncDebugInfo.Awaits;
            yield return new(
                MetadataTokens.GetToken(method.MetadataToken),
                [.. placed],
                [.. names.In(function, placed, size).Where(local => part.Key == 0 || local.Field is not null)],
                awaits.IsDefault ? null : new([.. awaits.Select(each => new AwaitSite(each.YieldOffset, each.ResumeOffset))]));
        }
    }

    private static TextLocation Shift(TextLocation location, int columns) => new(location.Line, location.Column + columns);

    private Point ToPoint(ILFunction function, SequencePoint point)
    {
        var start = new TextLocation(point.StartLine, point.StartColumn);
        // A loop over an array comes as one statement with its body.
        var end = loops[start].FirstOrDefault(loop => loop.EndLocation.Line == point.EndLine) is { } whole
            ? Shift(whole.InExpression.EndLocation, 1)
            : new(point.EndLine, point.EndColumn);
        // A state machine's braces get the code that suspends and resumes it.
        var isHidden = point.IsHidden || (function.MoveNextMethod is not null && braces.Contains(start));
        return new(point.Offset % FinallyMethods.Spacing, isHidden, start.Line, start.Column, end.Line, end.Column);
    }

    /// <summary>A statement that the runtime cannot tell from the one before becomes part of that.</summary>
    private static List<Point> AtBoundaries(IEnumerable<Point> points, Boundaries boundaries)
    {
        List<Point> placed = [];
        foreach (var point in points)
        {
            if (point.Hidden)
            {
                // What is left of a statement stays with it.
                placed.AddRange(boundaries.EmptyStackFrom(point.Offset) is { } next ? [point with { Offset = next }] : []);
                continue;
            }
            var before = placed.FindLastIndex(each => !each.Hidden);
            // The decompiler loses the offsets of some operands, which leaves the start of their statement hidden.
            var operands = boundaries.EmptyStackBefore(point.Offset);
            var isOwn = before < 0 || (before + 1 < placed.Count && operands >= placed[before + 1].Offset);
            var start = isOwn ? operands : boundaries.StartFor(point.Offset);
            if (start is { } offset && (before < 0 || offset > placed[before].Offset))
            {
                placed.RemoveAll(each => each.Offset >= offset);
                placed.Add(point with { Offset = offset });
            }
            else if (point.Line >= placed[before].EndLine)
            {
                placed[before] = placed[before] with { EndLine = point.EndLine, EndColumn = point.EndColumn };
            }
        }
        return [.. placed.DistinctBy(point => point.Offset)];
    }
}
