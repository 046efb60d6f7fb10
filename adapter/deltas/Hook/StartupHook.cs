// Runs in the debugged program after each edit, as the runtime calls no update handler by itself. It talks to the
// debugger through Debugger.Log, during which the program stands still. engine/hot-reload/update-handlers.ts is the other side.
using System.Diagnostics;
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.InteropServices;

internal static class StartupHook
{
    private const string Category = "Sharpstep.Hook";
    private const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    /// <summary>A module's id and a type's token.</summary>
    private const int EntrySize = 20;

    public static void Initialize()
    {
        try
        {
            var assemblies = InDependencyOrder(AppDomain.CurrentDomain.GetAssemblies());
            var types = UpdatedTypes(assemblies);
            var handlers = assemblies.ConvertAll(HandlersOf);
            foreach (var name in (string[])["ClearCache", "UpdateApplication"])
            {
                handlers.ForEach(each => each.ForEach(handler => Call(handler, name, types)));
            }
        }
        finally
        {
            Debugger.Log(0, Category, "done");
        }
    }

    private static Type[] UpdatedTypes(List<Assembly> assemblies)
    {
        var count = BitConverter.ToInt32(Receive("count", sizeof(int)));
        var entries = Receive("types", count * EntrySize);
        List<Type> types = [];
        for (var start = 0; start < entries.Length; start += EntrySize)
        {
            var id = new Guid(entries.AsSpan(start, 16));
            var token = BitConverter.ToInt32(entries, start + 16);
            foreach (var assembly in assemblies.FindAll(each => !each.IsDynamic && each.ManifestModule.ModuleVersionId == id))
            {
                try
                {
                    types.Add(assembly.ManifestModule.ResolveType(token));
                }
                catch (Exception error) when (error is TypeLoadException or IOException or ArgumentException)
                {
                    // Nothing has cached a type that cannot be loaded.
                }
            }
        }
        return [.. types];
    }

    private static byte[] Receive(string what, int size)
    {
        var bytes = GC.AllocateArray<byte>(size, pinned: true);
        Debugger.Log(0, Category, $"{what} {Marshal.UnsafeAddrOfPinnedArrayElement(bytes, 0)} {size}");
        return bytes;
    }

    /// <summary>A library's cache must be cleared before those that are filled from it.</summary>
    private static List<Assembly> InDependencyOrder(Assembly[] loaded)
    {
        List<Assembly> ordered = [];
        HashSet<Assembly> seen = [];
        var names = Array.ConvertAll(loaded, assembly => assembly.GetName().Name);
        void Visit(Assembly assembly)
        {
            if (!seen.Add(assembly))
            {
                return;
            }
            foreach (var reference in assembly.GetReferencedAssemblies())
            {
                if (Array.IndexOf(names, reference.Name) is >= 0 and var index)
                {
                    Visit(loaded[index]);
                }
            }
            ordered.Add(assembly);
        }
        Array.ForEach(loaded, Visit);
        return ordered;
    }

    private static List<Type> HandlersOf(Assembly assembly)
    {
        List<Type> handlers = [];
        try
        {
            // By name, as a library for an older framework declares the attribute itself.
            foreach (var attribute in assembly.GetCustomAttributesData())
            {
                if (attribute.AttributeType.FullName == typeof(MetadataUpdateHandlerAttribute).FullName
                    && attribute.ConstructorArguments is [{ Value: Type handler }])
                {
                    handlers.Add(handler);
                }
            }
        }
        catch (Exception error) when (error is TypeLoadException or IOException)
        {
            // One of its attributes is from an assembly that is not deployed.
        }
        return handlers;
    }

    private static void Call(Type handler, string name, Type[] types)
    {
        try
        {
            handler.GetMethod(name, AnyStatic, [typeof(Type[])])?.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [types], null);
        }
        catch (Exception error)
        {
            Debugger.Log(0, Category, $"threw {handler.FullName}.{name} {error.GetType().FullName}: {error.Message}");
        }
    }
}
