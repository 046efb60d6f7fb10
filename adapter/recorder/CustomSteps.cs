using System.Text.RegularExpressions;
using Microsoft.Build.Construction;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Execution;

namespace Sharpstep.Recorder;

/// <summary>Finds a step of the build that may read something which no evaluation shows.</summary>
internal sealed partial class CustomSteps(ProjectWork work, Project project)
{
    /// <summary>The SDK's own targets use these for build events and for what is registered with Windows.</summary>
    private static readonly string[] OpenEndedTasks = ["Exec", "ResolveComReference", "LC"];

    private static readonly string[] Reports = ["Message", "Warning", "Error", "NETSdkWarning", "NETSdkError"];

    private readonly string[] sdkFolders =
    [
        AsFolder(project.GetPropertyValue("MSBuildToolsPath")),
        AsFolder(Path.Combine(project.GetPropertyValue("MSBuildToolsPath"), "..", "..", "sdk-manifests")),
    ];

    private readonly string[] packageFolders =
        [.. project.GetPropertyValue("NuGetPackageFolders").Split(';', StringSplitOptions.RemoveEmptyEntries).Select(AsFolder)];

    public bool IsOfSdk(string file) => sdkFolders.Any(folder => file.StartsWith(folder, StringComparison.OrdinalIgnoreCase));

    /// <summary>Its name in a sentence, such as "the task Exec".</summary>
    public string? Find(IEnumerable<ProjectRootElement> files)
    {
        var reached = new Lazy<HashSet<string>>(ReachedTargets);
        var triggered = project.GetPropertyValue("TargetsTriggeredByCompilation").Split(';', StringSplitOptions.TrimEntries);
        foreach (var target in project.Targets.Values.Where(target => !IsKnown(target.FullPath)))
        {
            var isStarted = work.StartedTargets.Contains(target.Name) || triggered.Contains(target.Name, StringComparer.OrdinalIgnoreCase);
            var mayStart = LooksAround(target.Condition, target) && reached.Value.Contains(target.Name);
            if ((isStarted || mayStart) && !OnlyRearranges(target)) return $"the target {target.Name} of {Path.GetFileName(target.FullPath)}";
        }
        if (OpenEndedTasks.FirstOrDefault(work.Tasks.Contains) is { } task) return $"the task {task}";
        foreach (var file in files.Where(file => !IsKnown(file.FullPath)))
        {
            var name = Path.GetFileName(file.FullPath);
            if (file.UsingTasks.FirstOrDefault(own => work.Tasks.Contains(own.TaskName.Split('.')[^1])) is { } custom)
                return $"the task {custom.TaskName} of {name}";
            if (ProjectTexts.UnpredictableCallIn(file.FullPath) is { } call) return $"{call} in {name}";
        }
        return null;
    }

    /// <summary>Those that the build has come to, whether or not their condition let them start. MSBuild reports only the latter.</summary>
    private HashSet<string> ReachedTargets()
    {
        string[] NamesIn(string list) => project.ExpandString(list).Split(';', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        var needed = project.Targets.Values.Where(target => work.StartedTargets.Contains(target.Name)).Select(target => target.DependsOnTargets);
        var initial = project.Imports.Select(import => import.ImportedProject).Append(project.Xml).Select(file => file.InitialTargets);
        var reached = needed.Concat(initial).SelectMany(NamesIn).Concat(work.StartedTargets).ToHashSet(StringComparer.OrdinalIgnoreCase);
        var hooks = project.Targets.Values.Select(target => (target.Name, On: NamesIn($"{target.BeforeTargets};{target.AfterTargets}"))).ToList();
        for (var count = 0; count != reached.Count;)
        {
            count = reached.Count;
            foreach (var (name, on) in hooks)
                if (on.Any(reached.Contains)) reached.Add(name);
        }
        return reached;
    }

    private bool IsKnown(string file) => IsOfSdk(file) || (PackageOf(file) is { } package && KnownPackage().IsMatch(package));

    private string? PackageOf(string file) =>
        packageFolders.FirstOrDefault(folder => file.StartsWith(folder, StringComparison.OrdinalIgnoreCase)) is { } root
            ? file[root.Length..].Split(Path.DirectorySeparatorChar)[0]
            : null;

    /// <summary>Many packages have a target that checks the framework, or chooses among their own analyzers.</summary>
    private bool OnlyRearranges(ProjectTargetInstance target) =>
        PackageOf(target.FullPath) is not null && !LooksAround(target.Condition, target) && target.Children.All(child =>
            !LooksAround(child.Condition, target) && child switch
            {
                ProjectTaskInstance task => Reports.Contains(task.Name),
                ProjectPropertyGroupTaskInstance group => !group.Properties.Any(each => LooksAround($"{each.Condition} {each.Value}", target)),
                ProjectItemGroupTaskInstance group => group.Items.All(item =>
                    !LooksAround(string.Join(' ', [item.Condition, .. item.Metadata.Select(each => $"{each.Condition} {each.Value}")]), target)
                    && (item.ItemType == "AssemblyAttribute" || NoNewFile().IsMatch(item.Include))),
                _ => false,
            });

    private bool LooksAround(string text, ProjectTargetInstance target) =>
        text.Contains("Exists", StringComparison.OrdinalIgnoreCase)
        || (text.Contains("@(", StringComparison.Ordinal) && PackageOf(target.FullPath) is null)
        || ProjectTexts.UnpredictableCall(text) is not null;

    private static string AsFolder(string path) => WatchedFileSystem.Normalized(path) + Path.DirectorySeparatorChar;

    // Their targets read only the project's items and properties, their own files, and the git repository.
    [GeneratedRegex(
        """
        ^( microsoft\.(net\.test\.sdk|codecoverage|testplatform\..+|testing\..+)
         | xunit(\.(core|runner\.visualstudio|v3(\..+)?))? | mstest(\..+)? | nunit(3testadapter)? | tunit(\.(core|engine|assertions))?
         | coverlet\.collector
         | microsoft\.(sourcelink\..+|build\.tasks\.git)
         | microsoft\.net\.(illink\.tasks|compilers\.toolset)
         | microsoft\.(codeanalysis\.\w*|(codequality|netcore|netframework)\.)analyzers?
         | microsoft\.aspnetcore\.(app\.internal\.assets|mvc\.testing) )$
        """,
        RegexOptions.IgnoreCase | RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex KnownPackage();

    [GeneratedRegex(@"^(\s*(@\(\w+\)|\$\(MSBuildThisFileDirectory\)[^;$@]*)?\s*(;|$))*$")]
    private static partial Regex NoNewFile();
}
