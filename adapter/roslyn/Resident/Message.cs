using System;

namespace Sharpstep.Resident;

internal enum Anchor : long
{
    /// <summary>The offset is the address, which does not change during the call.</summary>
    None,
    /// <summary>The slot is a handle of the debugger's.</summary>
    Handle,
    /// <summary>The slot is a <c>ref</c> on the stack.</summary>
    Interior,
}

internal readonly record struct VariableEntry(Anchor Anchor, nint Slot, nint Offset);

/// <summary>What adapter/engine/evaluation/compiled/message.ts writes into the mailbox. Its first word is always 0.</summary>
internal readonly unsafe struct Message(nint* words)
{
    private const int HeaderWords = 6;

    /// <summary>The same for the same image.</summary>
    public long Id => words[1];

    /// <summary>The handle of a type in the frame's assembly, or 0.</summary>
    public nint Home => words[2];

    public ReadOnlySpan<nint> TypeArguments => new(words + HeaderWords, (int)words[3]);

    public ReadOnlySpan<VariableEntry> Variables => new(FirstVariable, (int)words[4]);

    public ReadOnlySpan<byte> Image => new(FirstVariable + words[4], (int)words[5]);

    private VariableEntry* FirstVariable => (VariableEntry*)(words + HeaderWords + words[3]);
}
