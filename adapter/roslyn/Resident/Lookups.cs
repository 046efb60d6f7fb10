using System;
using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Sharpstep.Resident;

/// <summary>How compiled code gets at what the debugger's reader can name, and C# cannot. Each can follow a <c>?.</c>.</summary>
#pragma warning disable CA1707 // The underscores keep these apart from the user's names.
public static class Lookups
{
    public static T __As<T>(this object value) => (T)value;

    /// <summary>The struct in its box, so that a change to it lasts.</summary>
    public static ref T __Unbox<T>(this object box) where T : struct => ref Unsafe.Unbox<T>(box);

    /// <summary>A field or a property that has no name in C#, or whose type has none.</summary>
    public static T __Member<T>(this object owner, string name)
    {
        const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        for (var type = owner.GetType(); type is not null; type = type.BaseType)
        {
            if (type.GetProperty(name, Declared) is { } property)
            {
                return (T)property.GetValue(owner, BindingFlags.DoNotWrapExceptions, null, null, null)!;
            }
            if (type.GetField(name, Declared) is { } field)
            {
                return (T)field.GetValue(owner)!;
            }
        }
        throw new MissingMemberException(owner.GetType().Name, name);
    }

    /// <summary>The variables view names the items of an untyped collection so too.</summary>
    public static object? ElementAt(this IEnumerable items, int index)
    {
        foreach (var item in items)
        {
            if (index-- == 0)
            {
                return item;
            }
        }
        throw new ArgumentOutOfRangeException(nameof(index));
    }
}
