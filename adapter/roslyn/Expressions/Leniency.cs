using System.Reflection;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>
/// Code is first bound just as the frame's own would be. Each of these could change what good code means, so it is
/// granted only after an error that it answers.
/// </summary>
[Flags]
internal enum Leniency
{
    None = 0,
    /// <summary>Every private member is in reach.</summary>
    Access = 1,
    Usings = 2,
    /// <summary>An unsafe context allows no <c>await</c>.</summary>
    Unsafe = 4,
    /// <summary>Variables are properties with a getter and a setter, as an expression tree can hold no <c>ref</c>.</summary>
    PlainProperties = 8,
    /// <summary>Of two types with one full name, the frame's own assembly's is meant.</summary>
    OwnTypes = 16,
    ReadOnlyFields = 32,
    /// <summary>A variable has a type that the frame cannot see, as one that was declared in the console elsewhere may.</summary>
    ForeignTypes = 64,
}

internal static class Leniencies
{
    public static Leniency For(IEnumerable<Diagnostic> errors) => errors.Aggregate(Leniency.None, (all, error) => all | error.Id switch
    {
        "CS0122" or "CS0271" or "CS0272" or "CS1540" or "CS1729" => Leniency.Access,
        "CS0103" or "CS0246" or "CS0305" or "CS0411" or "CS1061" or "CS1929" or "CS1935" or "CS1936" or "CS1955" or "CS7036" => Leniency.Usings,
        "CS0214" or "CS0233" => Leniency.Unsafe,
        "CS8153" => Leniency.PlainProperties,
        "CS0053" => Leniency.ForeignTypes,
        "CS0433" => Leniency.OwnTypes,
        "CS0191" or "CS0198" => Leniency.ReadOnlyFields,
        _ => Leniency.None,
    });

    /// <summary>Roslyn has this switch for debuggers, but not in public.</summary>
    public static CSharpCompilationOptions IgnoringAccess(CSharpCompilationOptions options)
    {
        var with = typeof(CSharpCompilationOptions).GetMethod("WithTopLevelBinderFlags", BindingFlags.Instance | BindingFlags.NonPublic)!;
        return (CSharpCompilationOptions)with.Invoke(options, [Enum.Parse(with.GetParameters()[0].ParameterType, "IgnoreAccessibility")])!;
    }
}
