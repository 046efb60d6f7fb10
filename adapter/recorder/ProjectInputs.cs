using System.Buffers;
using System.Text.Json;
using Microsoft.Build.Definition;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Evaluation.Context;

namespace Sharpstep.Recorder;

/// <summary>Evaluates a built project once more, to see all that it reads. The build's own events tell only what it found.</summary>
internal sealed class ProjectInputs
{
    /// <summary>MSBuild compares the dates of these with those of the outputs.</summary>
    private static readonly HashSet<string> SourceTypes = new(StringComparer.OrdinalIgnoreCase)
    {
        "Compile", "CompileBefore", "CompileAfter", "EmbeddedResource", "AdditionalFiles", "Content", "None", "Page", "ApplicationDefinition", "Resource",
    };

    /// <summary>The SDK's targets look among the <c>None</c> items for scoped styles, scripts and App.config.</summary>
    private static readonly string[] UsedEndings = [".css", ".js", ".config", ".razor", ".cshtml", ".template.json"];

    private static readonly string[] WrittenFolders = ["BaseIntermediateOutputPath", "IntermediateOutputPath", "MSBuildProjectExtensionsPath", "OutDir", "NuGetPackageFolders"];

    private static readonly SearchValues<char> NotInPaths = SearchValues.Create("\0\n;*?<>|\"");

    private readonly BuiltProject built;
    private readonly Project project;
    private readonly ProjectTexts texts;
    private readonly CustomSteps steps;
    private readonly WatchedFileSystem disk = new();
    private readonly HashSet<string> sources = [];
    private readonly HashSet<string> otherFiles = [];
    private readonly HashSet<string> references = [];
    private readonly List<(string Source, string Name)> copies = [];

    public ProjectInputs(BuiltProject built, ProjectWork work, ProjectCollection collection, ProjectTexts texts)
    {
        (this.built, this.texts) = (built, texts);
        project = Project.FromFile(built.File, new ProjectOptions
        {
            ProjectCollection = collection,
            GlobalProperties = built.GlobalProperties.ToDictionary(each => each.Key, each => ProjectCollection.Escape(each.Value)),
            EvaluationContext = EvaluationContext.Create(EvaluationContext.SharingPolicy.Shared, disk),
        });
        steps = new CustomSteps(work, project);
        // The SDK's targets look here too, whether or not a wildcard does.
        disk.List(project.DirectoryPath);
        foreach (var item in project.Items) Add(item);
        // Such as a key, an icon or a rule set.
        foreach (var property in project.Properties)
            if (!property.IsEnvironmentProperty && !property.IsReservedProperty) AddIfFile(property.EvaluatedValue);
    }

    public void WriteTo(Utf8JsonWriter json, FolderChanges changes)
    {
        var files = project.Imports.Select(import => import.ImportedProject).Prepend(project.Xml).Distinct().ToList();
        var imports = files.Select(file => WatchedFileSystem.Normalized(file.FullPath)).ToList();
        json.WriteString("file", built.File);
        json.WriteString("assembly", PathIn("TargetPath"));
        json.WriteString("outputFolder", PathIn("OutDir"));
        json.WriteString("intermediateFolder", PathIn("IntermediateOutputPath"));
        json.WriteString("listOfOutputs", FullPath(project.GetPropertyValue("IntermediateOutputPath") + project.GetPropertyValue("CleanFile")));
        json.WriteString("assetsFile", PathIn("ProjectAssetsFile"));
        json.WriteString("sdkFolder", PathIn("MSBuildToolsPath"));
        json.WriteString("customStep", steps.Find(files));
        json.WriteString("unsettledPath", UnsettledPath(changes));
        json.WriteString("variables", string.Join(' ', imports.SelectMany(texts.NamesReadBy).Select(name => name.ToUpperInvariant()).Distinct().Order(StringComparer.Ordinal)));
        WriteList(json, "imports", imports);
        WriteList(json, "sources", sources);
        WriteList(json, "otherFiles", otherFiles.Except(sources).Except(imports));
        WriteList(json, "references", references);
        WriteList(json, "copied", copies.Select(copy => copy.Source));
        WriteList(json, "copyNames", copies.Select(copy => copy.Name));
        json.WriteStartObject("probes");
        foreach (var (path, kind) in disk.Probes) json.WriteString(path, kind);
        json.WriteEndObject();
        json.WriteStartObject("folders");
        foreach (var (path, names) in disk.Folders) WriteList(json, path, names);
        json.WriteEndObject();
    }

    private void Add(ProjectItem item)
    {
        if (!SourceTypes.Contains(item.ItemType))
        {
            // Another project has a description of its own.
            if (item.ItemType == "ProjectReference") disk.Probe(FullPath(item.EvaluatedInclude));
            else AddIfFile(item.EvaluatedInclude);
            foreach (var metadata in item.DirectMetadata) AddIfFile(metadata.EvaluatedValue);
            if (item.ItemType == "Reference") AddNeighbours(item.HasMetadata("HintPath") ? item.GetMetadataValue("HintPath") : item.EvaluatedInclude);
            return;
        }
        var file = FullPath(item.EvaluatedInclude);
        var isCopied = item.GetMetadataValue("CopyToOutputDirectory").ToUpperInvariant() is not ("" or "NEVER");
        if (isCopied) copies.Add((file, NameOfCopy(item, file)));
        // Any file in the project's folder is a `None`: also a log or a database that the program writes.
        if (item.ItemType != "None" || isCopied || UsedEndings.Any(ending => file.EndsWith(ending, StringComparison.OrdinalIgnoreCase))) sources.Add(file);
    }

    private string NameOfCopy(ProjectItem item, string file)
    {
        var name = item.GetMetadataValue("TargetPath") is { Length: > 0 } chosen ? chosen : item.GetMetadataValue("Link");
        if (name != "") return name.Replace('\\', '/');
        var relative = Path.GetRelativePath(project.DirectoryPath, file);
        return relative.StartsWith("..", StringComparison.Ordinal) || Path.IsPathRooted(relative) ? Path.GetFileName(file) : relative;
    }

    private void AddIfFile(string value)
    {
        if (value.Length is 0 or > 1024 || value.AsSpan().ContainsAny(NotInPaths) || value.Contains("://", StringComparison.Ordinal)) return;
        var path = FullPath(value);
        if (File.Exists(path)) otherFiles.Add(path);
        // The compiler looks for these above each source, by a way that passes the watched file system by.
        else if (Path.GetFileName(path) is ".editorconfig" or ".globalconfig") disk.Probe(path);
    }

    /// <summary>What a referenced assembly needs is looked for beside it.</summary>
    private void AddNeighbours(string reference)
    {
        var file = FullPath(reference);
        if (disk.Probe(file) != "file" || steps.IsOfSdk(file)) return;
        references.Add(file);
        var neighbours = Directory.EnumerateFiles(disk.List(Path.GetDirectoryName(file)!));
        otherFiles.UnionWith(neighbours.Where(each => Path.GetExtension(each).ToUpperInvariant() is ".DLL" or ".EXE" or ".PDB" or ".XML"));
    }

    /// <summary>One by which this description may be of other files than were built.</summary>
    private string? UnsettledPath(FolderChanges changes)
    {
        var written = WrittenFolders.SelectMany(name => project.GetPropertyValue(name).Split(';', StringSplitOptions.RemoveEmptyEntries)).Select(FullPath).ToList();
        static bool IsIn(string folder, string path) => $"{path}{Path.DirectorySeparatorChar}".StartsWith(folder + Path.DirectorySeparatorChar, StringComparison.Ordinal);
        bool IsInput(string path) => !written.Any(folder => IsIn(folder, path));
        return disk.Folders.Keys.Where(IsInput).FirstOrDefault(changes.MayHaveLostEntries)
            ?? disk.Probes.FirstOrDefault(probe => IsInput(probe.Key) && !written.Any(folder => IsIn(probe.Key, folder)) && changes.MayHaveComeOrGone(probe.Key, probe.Value != "")).Key;
    }

    private string PathIn(string property) => project.GetPropertyValue(property) is { Length: > 0 } path ? FullPath(path) : "";

    private string FullPath(string path) => WatchedFileSystem.Normalized(Path.Combine(project.DirectoryPath, path.Replace('\\', '/')));

    private static void WriteList(Utf8JsonWriter json, string name, IEnumerable<string> values)
    {
        json.WriteStartArray(name);
        foreach (var value in values) json.WriteStringValue(value);
        json.WriteEndArray();
    }
}
