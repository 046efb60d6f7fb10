using ICSharpCode.Decompiler.IL;
using ICSharpCode.Decompiler.TypeSystem;
using ICSharpCode.Decompiler.Util;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>
/// A finally block around a <c>yield return</c> is compiled to a method of its own. The decompiler puts it back with that
/// method's offsets, which would pass for those of MoveNext. So the Nth is moved to N times <see cref="Spacing"/>.
/// </summary>
internal static class FinallyMethods
{
    public const int Spacing = 1 << 20;

    public static void SetApart(ILFunction iterator)
    {
        foreach (var (block, index) in BlocksOf(iterator).OrderBy(FirstYield).Select((block, index) => (block, index)))
        {
            var origin = (index + 1) * Spacing;
            foreach (var instruction in (block as TryFinally)?.FinallyBlock.Descendants.Where(each => FunctionOf(each) == iterator) ?? [])
            {
                if (!instruction.ILRangeIsEmpty || instruction is BlockContainer)
                {
                    instruction.SetILRange(new Interval(origin + instruction.StartILOffset, origin + Math.Max(1, instruction.EndILOffset)));
                }
            }
        }
    }

    /// <summary>The compiler numbers them from 1 as their try blocks begin. Null if they are not as the decompiler has them.</summary>
    public static IMethod? Numbered(ILFunction iterator, int number)
    {
        var methods = iterator.MoveNextMethod?.DeclaringTypeDefinition?.Methods
            .Where(method => method.Name.StartsWith("<>m__Finally", StringComparison.Ordinal)).ToList();
        return methods?.Count == BlocksOf(iterator).Count() ? methods.Find(method => method.Name == $"<>m__Finally{number}") : null;
    }

    private static ILFunction? FunctionOf(ILInstruction instruction) => instruction.Ancestors.OfType<ILFunction>().FirstOrDefault();

    /// <summary>Outer before inner.</summary>
    private static IEnumerable<ILInstruction> BlocksOf(ILFunction iterator) => iterator.Body.Descendants
        .Where(each => each is TryFinally or UsingInstruction or LockInstruction && FunctionOf(each) == iterator && FirstYield(each) is not null)
        .OrderBy(each => each.Ancestors.Count());

    private static int? FirstYield(ILInstruction block) =>
        block.Descendants.OfType<YieldReturn>().Where(each => FunctionOf(each) == FunctionOf(block)).Min(each => (int?)each.StartILOffset);
}
