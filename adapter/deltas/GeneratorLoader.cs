using System.Reflection;
using System.Runtime.Loader;
using Microsoft.CodeAnalysis;

namespace Sharpstep.Deltas;

/// <summary>Loads source generators. As in the compiler, each folder has its own context, and shares the compiler's assemblies.</summary>
internal sealed class GeneratorLoader(string sdk) : IAnalyzerAssemblyLoader
{
    private readonly Dictionary<string, Folder> folders = [];
    private readonly List<string> dependencies = [];

    public void AddDependencyLocation(string fullPath)
    {
        lock (dependencies)
        {
            dependencies.Add(fullPath);
        }
    }

    public Assembly LoadFromPath(string fullPath)
    {
        lock (dependencies)
        {
            var folder = Path.GetDirectoryName(fullPath)!;
            if (!folders.TryGetValue(folder, out var context))
            {
                folders[folder] = context = new Folder(this, folder);
            }
            return context.Open(fullPath);
        }
    }

    /// <summary>A file that is mapped cannot be rebuilt on Windows. Only a mapped file's precompiled code is used.</summary>
    private bool MayMap(string file) => file.StartsWith(Path.GetFullPath(Path.Combine(sdk, "..", "..")), StringComparison.OrdinalIgnoreCase);

    private string? DependencyNamed(string file)
    {
        lock (dependencies)
        {
            return dependencies.Find(each => Path.GetFileName(each) == file);
        }
    }

    private sealed class Folder(GeneratorLoader loader, string folder) : AssemblyLoadContext
    {
        private readonly Dictionary<string, Assembly> opened = [];

        public Assembly Open(string file)
        {
            if (!opened.TryGetValue(file, out var assembly))
            {
                opened[file] = assembly = loader.MayMap(file) ? LoadFromAssemblyPath(file) : LoadFromStream(new MemoryStream(File.ReadAllBytes(file)));
            }
            return assembly;
        }

        protected override Assembly? Load(AssemblyName assemblyName)
        {
            var name = $"{assemblyName.Name}.dll";
            var isCompilers = assemblyName.Name is "Microsoft.CodeAnalysis" or "Microsoft.CodeAnalysis.CSharp"
                || File.Exists(Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location)!, name));
            var beside = Path.Combine(folder, name);
            var file = isCompilers ? null : File.Exists(beside) ? beside : loader.DependencyNamed(name);
            return file is null ? null : loader.LoadFromPath(file);
        }
    }
}
