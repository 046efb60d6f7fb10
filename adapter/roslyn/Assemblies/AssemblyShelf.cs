using Microsoft.CodeAnalysis;

namespace Sharpstep.Roslyn.Assemblies;

/// <summary>
/// An assembly that the program has loaded: a file, or else metadata under an <paramref name="Id"/>. The metadata is
/// sent only the first time.
/// </summary>
internal sealed record LoadedAssembly(string Name, string? Path, string? Id, byte[]? Metadata);

/// <summary>Opens each of the program's assemblies once. Roslyn keeps what it has read of one with its metadata.</summary>
internal sealed class AssemblyShelf
{
    private readonly Dictionary<string, AssemblyMetadata?> files = [];
    private readonly Dictionary<string, string[]> folders = [];
    private readonly Dictionary<string, byte[]> sent = [];

    /// <summary>Null for a file that is gone, or is not the managed assembly of this name.</summary>
    public AssemblyMetadata? Open(string path, string name)
    {
        if (!files.TryGetValue(path, out var metadata))
        {
            files[path] = metadata = TryOpen(path);
        }
        var reader = metadata?.GetModules()[0].GetMetadataReader();
        return reader?.StringComparer.Equals(reader.GetAssemblyDefinition().Name, name, ignoreCase: true) == true ? metadata : null;
    }

    public string[] FilesIn(string folder)
    {
        if (!folders.TryGetValue(folder, out var paths))
        {
            folders[folder] = paths = Directory.Exists(folder) ? Directory.GetFiles(folder, "*.dll") : [];
        }
        return paths;
    }

    public void Receive(IEnumerable<LoadedAssembly> assemblies)
    {
        foreach (var assembly in assemblies)
        {
            if (assembly is { Id: { } id, Metadata: { } metadata })
            {
                sent[id] = metadata;
            }
        }
    }

    public byte[] Received(string id) => sent[id];

    private static AssemblyMetadata? TryOpen(string path)
    {
        try
        {
            var module = ModuleMetadata.CreateFromFile(path);
            return module.GetMetadataReader().IsAssembly ? AssemblyMetadata.Create(module) : null;
        }
        catch (Exception error) when (error is IOException or BadImageFormatException or UnauthorizedAccessException)
        {
            return null;
        }
    }
}
