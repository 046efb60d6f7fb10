using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Sharpstep.Roslyn.Assemblies;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>The program's assemblies as one class sees them, in a compilation that has no code yet.</summary>
internal sealed record ProgramView(CSharpCompilation Compilation, IReadOnlyDictionary<string, OpenedMetadata> Opened, byte[] Resident);

/// <summary>Binding references takes longer than compiling an expression, so the views of the latest classes are kept.</summary>
internal sealed class ProgramViews(AssemblyShelf shelf)
{
    public const string AssemblyPrefix = "Sharpstep.Expression.";

    /// <summary>Every expression is compiled under this name, as another name makes Roslyn bind the references again.</summary>
    public const string AssemblyName = AssemblyPrefix + "0000000000000000";

    public const string CoreLibrary = "System.Private.CoreLib";

    private const int MostViews = 8;

    private static readonly CSharpCompilationOptions Options = new(
        OutputKind.DynamicallyLinkedLibrary,
        allowUnsafe: true,
        concurrentBuild: false,
        warningLevel: 0,
        metadataImportOptions: MetadataImportOptions.All);

    private readonly List<(string Key, ProgramView View)> views = [];
    private readonly Dictionary<string, OpenedMetadata> opened = [];
    private readonly Dictionary<AssemblyMetadata, byte[]> residents = [];

    public FrameContext FrameOf(FrameDescription frame)
    {
        shelf.Receive(frame.Assemblies);
        return new FrameContext(View(frame.Assemblies, frame.Folders, frame.Home, frame.ContainingType, frame.Aliases), frame);
    }

    /// <summary>What the folders hold counts too, or a program that never used LINQ would have none.</summary>
    public ProgramView View(LoadedAssembly[] loaded, string[] folders, string? home, int containingType, Dictionary<string, string[]> aliases)
    {
        var unloaded = folders.SelectMany(shelf.FilesIn)
            .Select(path => new LoadedAssembly(Path.GetFileNameWithoutExtension(path), path, null, null));
        var assemblies = loaded.Concat(unloaded)
            .DistinctBy(assembly => assembly.Name, StringComparer.OrdinalIgnoreCase)
            .OrderBy(assembly => assembly.Name, StringComparer.Ordinal)
            .ToList();
        var key = $"{home} {containingType} {aliases.Count} {string.Join('\n', assemblies.Select(assembly => assembly.Id ?? assembly.Path))}";
        var view = views.Find(each => each.Key == key).View ?? Create(assemblies, home, containingType, aliases);
        views.RemoveAll(each => each.Key == key);
        views.Add((key, view));
        if (views.Count > MostViews)
        {
            views.RemoveAt(0);
        }
        return view;
    }

    private ProgramView Create(List<LoadedAssembly> assemblies, string? home, int containingType, Dictionary<string, string[]> aliases)
    {
        Dictionary<string, OpenedMetadata> edited = [];
        Dictionary<string, AssemblyMetadata> all = [];
        foreach (var (name, path, id, _) in assemblies)
        {
            if (id is not null)
            {
                all[name] = (edited[name] = name == home ? new(shelf.Received(id), containingType) : Opened(id)).Metadata;
            }
            else if (path is not null && shelf.Open(path, name) is { } metadata)
            {
                all[name] = metadata;
            }
        }
        var core = all.GetValueOrDefault(CoreLibrary) ?? throw new RefusalException($"The program's {CoreLibrary}.dll cannot be read.");
        if (!residents.TryGetValue(core, out var resident))
        {
            residents[core] = resident = ResidentAssembly.Compile(core.GetReference(), Options);
        }
        var references = all
            .Select(each => each.Value.GetReference(aliases: [.. aliases.GetValueOrDefault(each.Key) ?? ["global"], Spelling.AliasOf(each.Key)]))
            .Append(MetadataReference.CreateFromImage(resident).WithAliases([Spelling.AliasOf(ResidentAssembly.Name)]));
        return new(CSharpCompilation.Create(AssemblyName, references: references, options: Options), edited, resident);
    }

    private OpenedMetadata Opened(string id)
    {
        if (!opened.TryGetValue(id, out var metadata))
        {
            opened[id] = metadata = new OpenedMetadata(shelf.Received(id), 0);
        }
        return metadata;
    }
}
