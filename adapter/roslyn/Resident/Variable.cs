using System;
using System.Runtime.CompilerServices;

namespace Sharpstep.Resident;

/// <summary>
/// The very storage of one of the frame's variables. The collector may move it at any time, so it is known as a distance
/// from something that the collector keeps up to date: an object, or a <c>ref</c> on the stack.
/// </summary>
public sealed unsafe class Variable
{
    private object? owner;
    private void* interior;
    private nint offset;
#pragma warning disable CS0649 // The debugger sets it, for as long as it evaluates in the frame that a detached variable is from.
    private readonly nint lent;
#pragma warning restore CS0649

    internal Variable(in VariableEntry entry)
    {
        offset = entry.Offset;
        if (entry.Anchor == Anchor.Handle)
        {
            owner = Unsafe.AsRef<object>((void*)entry.Slot);
        }
        else if (entry.Anchor == Anchor.Interior)
        {
            interior = (void*)entry.Slot;
        }
    }

    public ref byte Data => ref lent != 0 ? ref *(byte*)lent : ref Unsafe.Add(ref Origin, offset);

    private ref byte Origin
    {
        get
        {
            if (owner is not null)
            {
                // The debugger counts from the object's first word, which comes before its fields.
                return ref Unsafe.Subtract(ref Unsafe.As<StrongBox<byte>>(owner).Value, sizeof(nint));
            }
            if (interior is not null)
            {
#pragma warning disable CS8500 // The pointer is to a slot on the stack, which the collector already knows of.
                return ref ((Interior*)interior)->Target;
#pragma warning restore CS8500
            }
            return ref offset != 0 ? ref Unsafe.NullRef<byte>() : ref Gone();
        }
    }

    /// <summary>A lambda can outlive the frame. From now on it sees a copy of what was on the stack.</summary>
    public void Detach<T>()
    {
        if (owner is not null || (interior is null && offset == 0))
        {
            return;
        }
        var copy = new StrongBox<T>(Unsafe.As<byte, T>(ref Data));
        Forget();
        owner = copy;
        offset = Unsafe.ByteOffset(ref Origin, ref Unsafe.As<T, byte>(ref copy.Value!));
    }

    /// <summary>For what cannot be copied to the heap.</summary>
    public void Forget()
    {
        interior = null;
        offset = 0;
    }

    private static ref byte Gone() => throw new InvalidOperationException("The variable lasted only as long as its frame.");

    private readonly ref struct Interior(ref byte target)
    {
        public readonly ref byte Target = ref target;
    }
}
