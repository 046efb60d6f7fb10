using System.Reflection.PortableExecutable;
using ICSharpCode.Decompiler.Metadata;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>Opens each assembly once, and finds those that it refers to in the folders that the program loads from.</summary>
internal sealed class AssemblyFiles : IAssemblyResolver
{
    private readonly Dictionary<string, PEFile?> byPath = [];
    private readonly Dictionary<Guid, PEFile> byMvid = [];
    private string[] folders = [];

    public PEFile Open(DecompileRequest request)
    {
        folders = request.Folders;
        if (!byMvid.TryGetValue(request.Mvid, out var file))
        {
            byMvid[request.Mvid] = file = request.Image is { } image ? FromMemory(image, request.IsMapped) : FromFile(request);
        }
        return file;
    }

    public MetadataFile? Resolve(IAssemblyReference reference) =>
        folders.Select(folder => At(Path.Combine(folder, $"{reference.Name}.dll"))).FirstOrDefault(file => file is not null);

    public Task<MetadataFile?> ResolveAsync(IAssemblyReference reference) => Task.FromResult(Resolve(reference));

    public IDisposable? BeginSnapshot() => null;

    // The runtime loads no assembly of several modules.
    public MetadataFile? ResolveModule(MetadataFile mainModule, string moduleName) => null;

    public Task<MetadataFile?> ResolveModuleAsync(MetadataFile mainModule, string moduleName) => Task.FromResult<MetadataFile?>(null);

    private static PEFile FromMemory(byte[] image, bool isMapped) =>
        new("", new MemoryStream(image), isMapped ? PEStreamOptions.IsLoadedImage : PEStreamOptions.Default);

    private PEFile FromFile(DecompileRequest request)
    {
        var file = request.Path is null ? null : At(request.Path);
        var mvid = file?.Metadata.GetGuid(file.Metadata.GetModuleDefinition().Mvid);
        return file is not null && mvid == request.Mvid
            ? file
            : throw new RefusalException($"{request.Path} has been changed or removed since the program loaded it. Start the program again.");
    }

    private PEFile? At(string path)
    {
        lock (byPath)
        {
            if (!byPath.TryGetValue(path, out var file))
            {
                byPath[path] = file = TryOpen(path);
            }
            return file;
        }
    }

    private static PEFile? TryOpen(string path)
    {
        try
        {
            return File.Exists(path) ? new PEFile(path) : null;
        }
        catch (Exception error) when (error is IOException or BadImageFormatException or UnauthorizedAccessException or MetadataFileNotSupportedException)
        {
            return null;
        }
    }
}
