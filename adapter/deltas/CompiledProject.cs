using System.Runtime.CompilerServices;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Deltas;

internal enum InputKind
{
    Source,
    Additional,
    AnalyzerConfig,
}

/// <summary>One project, as the compiler's command line describes it.</summary>
internal sealed class CompiledProject
{
    private static readonly ConditionalWeakTable<byte[], SourceText> Texts = [];
    private static readonly Dictionary<(ProjectId, string, InputKind), DocumentId> Ids = [];

    private readonly CSharpCommandLineArguments arguments;
    private readonly string folder;

    public CompiledProject(CompilerInputs inputs)
    {
        Inputs = inputs;
        folder = Path.GetDirectoryName(inputs.Project)!;
        arguments = CSharpCommandLineParser.Default.Parse(inputs.Arguments, folder, sdkDirectory: null);
        Files =
        [
            .. arguments.SourceFiles.Select(file => (Path.GetFullPath(file.Path), InputKind.Source)),
            .. arguments.AdditionalFiles.Select(file => (Path.GetFullPath(file.Path), InputKind.Additional)),
            .. arguments.AnalyzerConfigPaths.Select(file => (Path.GetFullPath(file), InputKind.AnalyzerConfig)),
        ];
    }

    public CompilerInputs Inputs { get; }

    public List<(string Path, InputKind Kind)> Files { get; }

    /// <summary>Whether its symbols name the sources by other paths than they have here.</summary>
    public bool MapsPaths => arguments.PathMap.Any(entry => Files.Exists(file => file.Path.StartsWith(entry.Key, StringComparison.Ordinal)));

    /// <summary>Whether it lies in the folder of intermediate files, where MSBuild writes some sources.</summary>
    public bool IsIntermediate(string file) => file.StartsWith(arguments.OutputDirectory, StringComparison.OrdinalIgnoreCase);

    public SourceText Decode(byte[] bytes)
    {
        // As the compiler does, which takes what is not UTF-8 for the system's code page.
        try
        {
            return SourceText.From(bytes, bytes.Length, arguments.Encoding ?? new UTF8Encoding(false, throwOnInvalidBytes: true), arguments.ChecksumAlgorithm);
        }
        catch (DecoderFallbackException)
        {
            return SourceText.From(bytes, bytes.Length, CodePagesEncodingProvider.Instance.GetEncoding(0) ?? Encoding.UTF8, arguments.ChecksumAlgorithm);
        }
    }

    /// <param name="projects">By the files that stand for them among references.</param>
    /// <param name="open">Gives the same metadata for a file to every project, so that it is read once.</param>
    public ProjectInfo Describe(
        ProjectId id, BuiltOutput output, Dictionary<string, ProjectId> projects,
        Func<string, PortableExecutableReference> open, Func<string, AnalyzerReference> generators)
    {
        var references = arguments.MetadataReferences
            .Select(reference => (Path: Path.GetFullPath(reference.Reference, folder), reference.Properties))
            .DistinctBy(reference => reference.Path)
            .ToLookup(reference => projects.ContainsKey(reference.Path));
        var options = arguments.CompilationOptions
            .WithAssemblyIdentityComparer(DesktopAssemblyIdentityComparer.Default)
            .WithStrongNameProvider(new DesktopStrongNameProvider(arguments.KeyFileSearchPaths))
            .WithXmlReferenceResolver(new XmlFileResolver(folder))
            .WithSourceReferenceResolver(new SourceFileResolver([], folder));
        var info = ProjectInfo.Create(
            id, VersionStamp.Create(), arguments.CompilationName!, arguments.CompilationName!, LanguageNames.CSharp,
            Inputs.Project, Inputs.Assembly, options, arguments.ParseOptions,
            projectReferences: references[true].Select(each => new ProjectReference(projects[each.Path], each.Properties.Aliases, each.Properties.EmbedInteropTypes)),
            metadataReferences: references[false].Select(each => open(each.Path).WithProperties(each.Properties)),
            analyzerReferences: arguments.AnalyzerReferences.Select(each => Path.GetFullPath(each.FilePath, folder)).Distinct().Select(generators));
        object outputs = info.CompilationOutputInfo.WithAssemblyPath(output.Assembly);
        // The name of a file-local type that a generator writes has a hash of its path, which begins with this folder.
        if (outputs.GetType().GetMethod("WithGeneratedFilesOutputDirectory") is { } withFolder)
        {
            outputs = withFolder.Invoke(outputs, [arguments.GeneratedFilesOutputDirectory ?? arguments.OutputDirectory])!;
        }
        return info.WithCompilationOutputInfo((CompilationOutputInfo)outputs);
    }

    /// <summary>Gives the project exactly these files. One whose text is the same stays as it is, with all that Roslyn knows of it.</summary>
    public Solution WithFiles(Project project, IEnumerable<(string Path, InputKind Kind, byte[] Bytes)> files)
    {
        var solution = project.Solution;
        var unseen = project.Documents.Select(each => (Document: (TextDocument)each, Kind: InputKind.Source))
            .Concat(project.AdditionalDocuments.Select(each => (Document: each, Kind: InputKind.Additional)))
            .Concat(project.AnalyzerConfigDocuments.Select(each => (Document: (TextDocument)each, Kind: InputKind.AnalyzerConfig)))
            .ToDictionary(each => (each.Document.FilePath!, each.Kind), each => each.Document);
        List<(InputKind Kind, DocumentInfo Info)> added = [];
        foreach (var (path, kind, bytes) in files.DistinctBy(file => (file.Path, file.Kind)))
        {
            var text = TextOf(bytes);
            if (!unseen.Remove((path, kind), out var known))
            {
                var loader = TextLoader.From(TextAndVersion.Create(text, VersionStamp.Create(), path));
                added.Add((kind, DocumentInfo.Create(IdOf(project, path, kind), Path.GetFileName(path), loader: loader, filePath: path)));
            }
            else if (!known.GetTextAsync().Result.ContentEquals(text))
            {
                solution = kind switch
                {
                    InputKind.Source => solution.WithDocumentText(known.Id, text),
                    InputKind.Additional => solution.WithAdditionalDocumentText(known.Id, text),
                    _ => solution.WithAnalyzerConfigDocumentText(known.Id, text),
                };
            }
        }
        var (gone, come) = (unseen.ToLookup(each => each.Key.Kind, each => each.Value.Id), added.ToLookup(each => each.Kind, each => each.Info));
        return solution
            .RemoveDocuments([.. gone[InputKind.Source]]).AddDocuments([.. come[InputKind.Source]])
            .RemoveAdditionalDocuments([.. gone[InputKind.Additional]]).AddAdditionalDocuments([.. come[InputKind.Additional]])
            .RemoveAnalyzerConfigDocuments([.. gone[InputKind.AnalyzerConfig]]).AddAnalyzerConfigDocuments([.. come[InputKind.AnalyzerConfig]]);
    }

    private SourceText TextOf(byte[] bytes) => Texts.GetValue(bytes, Decode);

    /// <summary>A file that is deleted and then restored must be the document that Roslyn knows.</summary>
    private static DocumentId IdOf(Project project, string path, InputKind kind)
    {
        Ids.TryAdd((project.Id, path, kind), DocumentId.CreateNewId(project.Id));
        return Ids[(project.Id, path, kind)];
    }
}
