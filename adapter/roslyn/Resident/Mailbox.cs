// This folder is the assembly that stays in the debugged program. It uses nothing but the core library, so that it
// makes the program load nothing.
using System;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Sharpstep.Resident;

/// <summary>What each compiled expression implements.</summary>
public interface IEvaluation
{
    /// <summary>One for another run, since a lambda of the last may still use this one's variables.</summary>
    IEvaluation Another();

    void Run(Variable[] variables, Results results);
}

/// <summary>
/// The debugger writes a message straight into this memory, so that an expression takes a call with no arguments,
/// whatever it uses.
/// </summary>
public static unsafe class Mailbox
{
    private static nint memory;
    private static IEvaluation? loaded;

    public static long Reserve(int size) => memory = (nint)NativeMemory.Realloc((void*)memory, (nuint)size);

    public static void Sweep() => Sweeper.Sweep();

    /// <summary>Does all that needs reflection, so that the debugger's interpreter can rehearse <see cref="Run"/>.</summary>
    public static object Load() => loaded = Evaluation(new Message((nint*)memory));

    /// <summary>Gives what holds the result, if there is one, and each variable that was declared; and last the variables that it was given.</summary>
    public static object?[] Run()
    {
        var message = new Message((nint*)memory);
        var variables = new Variable[message.Variables.Length];
        for (var index = 0; index < variables.Length; index++)
        {
            variables[index] = new Variable(in message.Variables[index]);
        }
        var results = new Results();
        (loaded?.Another() ?? Evaluation(message)).Run(variables, results);
        results.Add(variables);
        return results.ToArray();
    }

    internal static void Forget() => loaded = null;

    private static IEvaluation Evaluation(Message message)
    {
        var home = message.Home == 0 ? null : AssemblyLoadContext.GetLoadContext(TypeOf(message.Home).Assembly);
        var type = Generation.Evaluation(home ?? AssemblyLoadContext.Default, message.Id, message.Image);
        var arguments = Array.ConvertAll(message.TypeArguments.ToArray(), TypeOf);
        return (IEvaluation)Activator.CreateInstance(arguments.Length == 0 ? type : type.MakeGenericType(arguments))!;
    }

    private static Type TypeOf(nint handle) => Type.GetTypeFromHandle(RuntimeTypeHandle.FromIntPtr(handle))!;
}
