namespace System.Runtime.CompilerServices;

/// <summary>The runtime knows this attribute by name, and lets an assembly that has it use another's private members.</summary>
[AttributeUsage(AttributeTargets.Assembly, AllowMultiple = true)]
public sealed class IgnoresAccessChecksToAttribute(string assemblyName) : Attribute
{
    public string AssemblyName => assemblyName;
}
