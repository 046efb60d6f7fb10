using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Sharpstep.Resident;

/// <summary>
/// Holds the latest expressions for the frames of one load context, and gives them that context's assemblies. Once it is
/// full it is unloaded, so the program does not grow with the number of expressions.
/// </summary>
internal sealed class Generation : AssemblyLoadContext
{
    private const int Capacity = 32;

    private static readonly Dictionary<AssemblyLoadContext, Generation> Current = [];

    private readonly Dictionary<long, Type> evaluations = [];
    private readonly AssemblyLoadContext home;

    private Generation(AssemblyLoadContext home) : base("Sharpstep", isCollectible: true)
    {
        this.home = home;
        // Our assemblies refer to a plug-in's, and would keep them loaded.
        home.Unloading += Retire;
    }

    public static Type Evaluation(AssemblyLoadContext home, long id, ReadOnlySpan<byte> image)
    {
        lock (Current)
        {
            if (Current.TryGetValue(home, out var generation) && generation.evaluations.TryGetValue(id, out var known))
            {
                return known;
            }
            if (generation?.evaluations.Count == Capacity)
            {
                generation.Retire(home);
                generation = null;
            }
            Current[home] = generation ??= new Generation(home);
            var assembly = generation.LoadFromStream(new MemoryStream(image.ToArray()));
            // The interpreter can follow only code that is loaded.
            Array.ForEach(assembly.GetReferencedAssemblies(), name => generation.LoadFromAssemblyName(name));
            return generation.evaluations[id] = assembly.GetExportedTypes()[0];
        }
    }

    protected override Assembly? Load(AssemblyName assemblyName)
    {
        if (assemblyName.Name?.StartsWith("Sharpstep.", StringComparison.Ordinal) == true && Loaded(assemblyName) is { } ours)
        {
            return ours;
        }
        try
        {
            return home.LoadFromAssemblyName(assemblyName);
        }
        catch (FileNotFoundException)
        {
            // The user may name a type of any assembly that the program has, in whatever context.
            return Loaded(assemblyName);
        }
    }

    private static Assembly? Loaded(AssemblyName name) =>
        Array.Find(AppDomain.CurrentDomain.GetAssemblies(), assembly => assembly.GetName().Name == name.Name);

    private void Retire(AssemblyLoadContext _)
    {
        lock (Current)
        {
            Current.Remove(home);
        }
        home.Unloading -= Retire;
        evaluations.Clear();
        Mailbox.Forget();
        Unload();
    }
}
