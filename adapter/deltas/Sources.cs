using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;
using Sharpstep.Roslyn;

namespace Sharpstep.Deltas;

/// <summary>The program's projects as a Roslyn solution: first as they were built, and then as their files are now.</summary>
internal sealed class Sources(string sdk, string scratch, DesignTimeBuild build)
{
    private static readonly StringComparer PathComparer = OperatingSystem.IsWindows() ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal;

    /// <summary>What the debugger has sent, with null for a file that is gone. Any other input is read from disk.</summary>
    private readonly Dictionary<string, byte[]?> sent = new(PathComparer);
    private readonly Dictionary<string, byte[]?> built = new(PathComparer);
    private readonly Dictionary<string, byte[]> read = new(PathComparer);
    private readonly Dictionary<ProjectId, CompiledProject> projects = [];
    private readonly List<Problem> lasting = [];
    private Solution solution = new AdhocWorkspace().CurrentSolution;

    /// <summary>Whether MSBuild has been asked since the last file came.</summary>
    private bool isListed = true;

    public Solution Load(LoadRequest request, List<CompilerInputs> inputs)
    {
        foreach (var (path, bytes) in request.Sources)
        {
            built[path] = sent[path] = bytes;
        }
        var outputs = request.Assemblies.ToDictionary(each => each.Name, each => BuiltOutput.Keep(each, scratch), PathComparer);
        Dictionary<string, ProjectId> ids = new(PathComparer);
        // A library that is built for two frameworks runs as the one that lies beside the program.
        foreach (var each in inputs.Where(each => outputs.ContainsKey(Path.GetFileName(each.Assembly))).OrderByDescending(each => IsReferenced(each, inputs)).DistinctBy(each => each.Project))
        {
            var id = ids[each.Assembly] = ids[each.ReferenceAssembly] = ProjectId.CreateNewId();
            projects[id] = new(each);
        }

        var loader = new GeneratorLoader(sdk);
        var open = Memoized(path => MetadataReference.CreateFromFile(path));
        var generators = Memoized<AnalyzerReference>(path => GeneratorsIn(path, loader));
        foreach (var (id, project) in projects)
        {
            if (project.MapsPaths)
            {
                throw new RefusalException($"{Path.GetFileName(project.Inputs.Project)} is built with PathMap, which Roslyn cannot make changes for.");
            }
            solution = solution.AddProject(project.Describe(id, outputs[Path.GetFileName(project.Inputs.Assembly)], ids, open, generators));
        }
        foreach (var (id, project) in projects)
        {
            var output = outputs[Path.GetFileName(project.Inputs.Assembly)];
            solution = project.WithFiles(solution.GetProject(id)!, BuiltFiles(project, output, DateTimeOffset.FromUnixTimeMilliseconds(request.BuiltAt)));
        }
        return solution;
    }

    /// <summary>Gives the solution as it is now, and the changes that no delta can carry.</summary>
    public (Solution Solution, List<Problem> Obstacles) Change(SourceFile[] changes)
    {
        var listed = projects.Values.SelectMany(project => project.Files).Select(file => file.Path).ToHashSet(PathComparer);
        foreach (var (path, bytes) in changes)
        {
            isListed &= bytes is null || sent.GetValueOrDefault(path) is not null || listed.Contains(path);
            sent[path] = bytes;
        }
        if (!isListed)
        {
            ListAgain();
        }
        foreach (var (id, project) in projects)
        {
            var files = project.Files.Select(file => (file.Path, file.Kind, Bytes: BytesOf(file.Path))).Where(file => file.Bytes is not null);
            solution = project.WithFiles(solution.GetProject(id)!, files!);
        }
        return (solution, [.. Obstacles()]);
    }

    private static bool IsProjectFile(string path) => Path.GetExtension(path) is ".csproj" or ".props" or ".targets";

    private static bool IsReferenced(CompilerInputs library, List<CompilerInputs> all) =>
        all.Exists(each => each.Arguments.Any(argument => argument.Contains(library.ReferenceAssembly, StringComparison.Ordinal)));

    private static Func<string, T> Memoized<T>(Func<string, T> make)
    {
        Dictionary<string, T> known = [];
        return path => known.TryGetValue(path, out var made) ? made : known[path] = make(path);
    }

    private AnalyzerFileReference GeneratorsIn(string path, GeneratorLoader loader)
    {
        var reference = new AnalyzerFileReference(path, loader);
        // Roslyn would go on without the generator, and take all its code for deleted.
        reference.AnalyzerLoadFailed += (_, failure) =>
        {
            lock (lasting)
            {
                if (failure.ErrorCode != AnalyzerLoadFailureEventArgs.FailureErrorCode.NoAnalyzers)
                {
                    lasting.Add(new("generator", "error", $"The source generators of {path} could not be loaded ({failure.ErrorCode}). {failure.Message}"));
                }
            }
        };
        return reference;
    }

    /// <summary>MSBuild lists the files of today. The symbols tell which sources the build had.</summary>
    private IEnumerable<(string, InputKind, byte[])> BuiltFiles(CompiledProject project, BuiltOutput output, DateTimeOffset builtAt)
    {
        var deleted = output.Sources.Where(path => Path.GetExtension(path) == ".cs" && built.ContainsKey(path) && !File.Exists(path));
        var compiled = output.Sources.Where(Path.IsPathFullyQualified).Select(Path.GetFullPath).ToHashSet(PathComparer);
        foreach (var (path, kind) in project.Files.Concat(deleted.Select(path => (path, InputKind.Source))))
        {
            var isUnseen = !built.ContainsKey(path) && !project.IsIntermediate(path) && File.GetLastWriteTimeUtc(path) > builtAt;
            var isNew = isUnseen && !compiled.Contains(path) && (kind == InputKind.Source || Path.GetExtension(path) is ".cshtml" or ".razor");
            if (isUnseen && !isNew)
            {
                lasting.Add(new("unknownText", "error", "This file has changed since the build, and its old text is not known.", path, new(1, 1, 1, 1)));
            }
            if (!isNew && BytesOf(path) is { } bytes)
            {
                yield return (path, kind, bytes);
            }
        }
    }

    private byte[]? BytesOf(string path) =>
        sent.TryGetValue(path, out var bytes) || read.TryGetValue(path, out bytes) ? bytes : File.Exists(path) ? read[path] = File.ReadAllBytes(path) : null;

    private void ListAgain()
    {
        var inputs = build.Run();
        foreach (var (id, project) in projects.ToList())
        {
            projects[id] = inputs.Find(each => each.Assembly == project.Inputs.Assembly) is { } now ? new(now) : project;
        }
        read.Clear();
        isListed = true;
    }

    private IEnumerable<Problem> Obstacles()
    {
        static Problem At(string path, string code, string message) => new(code, "error", message, path, new(1, 1, 1, 1));
        var changed = sent.Keys.Where(path => !(built.GetValueOrDefault(path) ?? []).AsSpan().SequenceEqual(sent[path])).ToList();
        return [
            .. lasting,
            .. changed.Where(IsProjectFile).Select(path => At(path, "project", "A change to a project file takes effect only after a restart.")),
            .. changed.Where(path => Path.GetExtension(path) is ".fs" or ".fsi" or ".vb").Select(path => At(path, "language", "Only C# can be changed in a running program.")),
        ];
    }
}
