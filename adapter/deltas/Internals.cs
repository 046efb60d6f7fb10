using System.Collections;
using System.Collections.Immutable;
using System.Reflection;

namespace Sharpstep.Deltas;

/// <summary>Reaches Roslyn's internal types. Their methods gain and lose parameters from SDK to SDK, so arguments go by name.</summary>
internal static class Internals
{
    private const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static object? Optional(this object owner, string name) =>
        owner.GetType().GetProperty(name, Any)?.GetValue(owner) ?? owner.GetType().GetField(name, Any)?.GetValue(owner);

    public static object Get(this object owner, string name) =>
        owner.Optional(name) ?? throw new MissingMemberException(owner.GetType().Name, name);

    public static T Get<T>(this object owner, string name) => (T)owner.Get(name);

    public static IEnumerable<object> Items(this object owner, string name) => owner.Get<IEnumerable>(name).Cast<object>();

    /// <summary>Calls the method that has this name, with or without <c>Async</c>, and waits for its result.</summary>
    /// <param name="arguments">By the names of its parameters. Any other parameter gets an empty value.</param>
    public static object? Call(this object owner, string name, Dictionary<string, object> arguments)
    {
        var method = owner.GetType().GetMethod(name, Any) ?? owner.GetType().GetMethod($"{name}Async", Any)
            ?? throw new MissingMethodException(owner.GetType().Name, name);
        var values = Array.ConvertAll(method.GetParameters(), each => arguments.GetValueOrDefault(each.Name!) ?? Empty(each.ParameterType));
        var result = method.Invoke(owner, BindingFlags.DoNotWrapExceptions, null, values, null);
        if (result?.GetType().GetMethod("AsTask")?.Invoke(result, null) is not Task task)
        {
            return result;
        }
        task.GetAwaiter().GetResult();
        return task.Get("Result");
    }

    public static object Create(Type type, params object?[] arguments) => Activator.CreateInstance(type, Any, null, arguments, null)!;

    public static object ImmutableArrayOf(Type element, IEnumerable<object> items) =>
        typeof(Internals).GetMethod(nameof(Freeze), BindingFlags.Static | BindingFlags.NonPublic)!.MakeGenericMethod(element).Invoke(null, [items])!;

    /// <summary>A delegate of this type, which takes three arguments and gives an empty array in a <c>ValueTask</c>.</summary>
    public static Delegate GivingNothing(Type type)
    {
        var element = type.GetMethod("Invoke")!.ReturnType.GenericTypeArguments[0].GenericTypeArguments[0];
        return typeof(Internals).GetMethod(nameof(Nothing), BindingFlags.Static | BindingFlags.NonPublic)!.MakeGenericMethod(element).CreateDelegate(type);
    }

    private static ImmutableArray<T> Freeze<T>(IEnumerable<object> items) => items.Cast<T>().ToImmutableArray();

    private static ValueTask<ImmutableArray<T>> Nothing<T>(object? _, string __, CancellationToken ___) => new(ImmutableArray<T>.Empty);

    private static object? Empty(Type type)
    {
        var isSet = type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IImmutableSet<>);
        var concrete = isSet ? typeof(ImmutableHashSet<>).MakeGenericType(type.GenericTypeArguments) : type;
        return concrete.GetField("Empty")?.GetValue(null) ?? (type.IsValueType ? Activator.CreateInstance(type) : null);
    }
}

/// <summary>Implements an interface whose methods each return a <c>ValueTask</c>.</summary>
#pragma warning disable CA1852 // DispatchProxy derives a class from it.
internal class Proxy : DispatchProxy
#pragma warning restore CA1852
{
    private Func<string, object?> answer = _ => null;

    /// <param name="answer">The result of the method with this name.</param>
    public static object For(Type contract, Func<string, object?> answer)
    {
        var proxy = (Proxy)Create(contract, typeof(Proxy));
        proxy.answer = answer;
        return proxy;
    }

    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args)
    {
        var task = targetMethod!.ReturnType;
        return answer(targetMethod.Name) is { } result
            ? task.GetConstructor(task.GenericTypeArguments)!.Invoke([result])
            : Activator.CreateInstance(task);
    }
}
