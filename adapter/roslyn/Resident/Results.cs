using System;
using System.Collections.Generic;

namespace Sharpstep.Resident;

/// <summary>
/// Each value leaves in an array of one item, or in the closure that it is a field of. A box would lose the static type,
/// and with it the difference between <c>int?</c> and <c>int</c>; and not every type can be a type argument.
/// </summary>
public sealed class Results
{
    private readonly List<object?> holders = [];

    /// <summary>Gives a type to a collection expression that has none.</summary>
    public static T[] ArrayOf<T>(T[] items) => items;

    public void Add(Array holder) => holders.Add(holder);

    /// <summary>The lambda is never called. It names a variable, so its target is that variable's closure.</summary>
    public void AddClosure(Action capturing) => holders.Add(capturing.Target);

    internal object?[] ToArray() => holders.ToArray();
}
