using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Sharpstep.Resident;

/// <summary>A plain box would lose the static type, and with it the difference between <c>int?</c> and <c>int</c>.</summary>
public sealed class Results
{
    private readonly List<object?> boxes = [null];

    /// <summary>Gives a type to a collection expression that has none.</summary>
    public static T[] ArrayOf<T>(T[] items) => items;

    public void Give<T>(T value) => boxes[0] = new StrongBox<T>(value);

    public void Declare<T>(T value) => boxes.Add(new StrongBox<T>(value));

    internal object?[] ToArray() => boxes.ToArray();
}
