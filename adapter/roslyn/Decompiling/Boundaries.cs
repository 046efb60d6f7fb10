using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using ICSharpCode.Decompiler.Disassembler;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>
/// The offsets that the JIT maps to its code: where the evaluation stack is empty, and after a call. Only there can a thread
/// stop, or a frame be said to stand. A PDB's statements all start at one; a decompiler's need not.
/// </summary>
internal sealed class Boundaries
{
    private static readonly Dictionary<ILOpCode, OpCode> Traits = typeof(OpCodes).GetFields()
        .Select(field => field.GetValue(null)).OfType<OpCode>().ToDictionary(code => (ILOpCode)(ushort)code.Value);

    /// <summary>By each offset that has a boundary at it, or before it with nothing between that does any work.</summary>
    private readonly Dictionary<int, int> starts = [];
    private readonly List<int> emptyStacks = [];

    public Boundaries(MetadataReader metadata, MethodBodyBlock body, bool isOptimized)
    {
        var depths = new Dictionary<int, int>();
        var il = body.GetILReader();
        var depth = 0;
        int? start = null;
        while (il.RemainingBytes > 0)
        {
            var offset = il.Offset;
            var isTarget = depths.TryGetValue(offset, out var depthThere);
            depth = isTarget ? depthThere : depth;
            start = depth == 0 ? offset : isTarget ? null : start;
            emptyStacks.AddRange(depth == 0 ? [offset] : []);
            if (start is { } boundary)
            {
                starts[offset] = boundary;
            }

            var code = il.DecodeOpCode();
            var traits = Traits.GetValueOrDefault(code, OpCodes.Nop);
            var operand = il;
            il.SkipOperand(code);
            var isCall = traits.FlowControl == FlowControl.Call;
            var (popped, pushed) = isCall ? EffectOfCall(metadata, code, operand) : EffectOf(traits);
            // A handler starts with the exception on the stack, which is not counted.
            depth = code is ILOpCode.Leave or ILOpCode.Leave_s ? 0 : Math.Max(0, depth - popped) + pushed;
            foreach (var target in TargetsOf(code, operand))
            {
                depths[target] = depth;
            }
            depth = traits.FlowControl is FlowControl.Branch or FlowControl.Return or FlowControl.Throw ? 0 : depth;
            var endsAtBoundary = code == ILOpCode.Nop || (isCall && (pushed == 0 || !isOptimized));
            start = endsAtBoundary ? il.Offset : code is ILOpCode.Pop or ILOpCode.Dup ? start : null;
        }
    }

    /// <summary>Where a statement that starts at this offset can be stopped at, if anywhere.</summary>
    public int? StartFor(int offset) => starts.TryGetValue(offset, out var start) ? start : null;

    /// <summary>Where the code begins to load what the instruction at this offset has on the stack.</summary>
    public int EmptyStackBefore(int offset) => emptyStacks.FindLast(each => each <= offset);

    public int? EmptyStackFrom(int offset) => emptyStacks.Cast<int?>().FirstOrDefault(each => each >= offset);

    private static int[] TargetsOf(ILOpCode code, BlobReader operand) =>
        code == ILOpCode.Switch ? operand.DecodeSwitchTargets() : code.IsBranch() ? [operand.DecodeBranchTarget(code)] : [];

    // The names list the items, as in Popref_popi_pop1.
    private static (int Popped, int Pushed) EffectOf(OpCode code) => (
        code.StackBehaviourPop == StackBehaviour.Pop0 ? 0 : code.StackBehaviourPop.ToString().Split('_').Length,
        code.StackBehaviourPush == StackBehaviour.Push0 ? 0 : code.StackBehaviourPush.ToString().Split('_').Length);

    private static (int Popped, int Pushed) EffectOfCall(MetadataReader metadata, ILOpCode code, BlobReader operand)
    {
        var signature = metadata.GetBlobReader(SignatureOf(metadata, MetadataTokens.EntityHandle(operand.ReadInt32())));
        var header = signature.ReadSignatureHeader();
        if (header.IsGeneric)
        {
            signature.ReadCompressedInteger();
        }
        var parameters = signature.ReadCompressedInteger();
        if (code == ILOpCode.Newobj)
        {
            return (parameters, 1);
        }
        SignatureTypeCode result;
        while ((result = signature.ReadSignatureTypeCode()) is SignatureTypeCode.RequiredModifier or SignatureTypeCode.OptionalModifier)
        {
            signature.ReadTypeHandle();
        }
        return (parameters + (header.IsInstance ? 1 : 0) + (code == ILOpCode.Calli ? 1 : 0), result == SignatureTypeCode.Void ? 0 : 1);
    }

    private static BlobHandle SignatureOf(MetadataReader metadata, EntityHandle method) => method.Kind switch
    {
        HandleKind.MethodDefinition => metadata.GetMethodDefinition((MethodDefinitionHandle)method).Signature,
        HandleKind.MemberReference => metadata.GetMemberReference((MemberReferenceHandle)method).Signature,
        HandleKind.MethodSpecification => SignatureOf(metadata, metadata.GetMethodSpecification((MethodSpecificationHandle)method).Method),
        _ => metadata.GetStandaloneSignature((StandaloneSignatureHandle)method).Signature,
    };
}
