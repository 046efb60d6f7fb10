using System.Text.Json;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Framework;

namespace Sharpstep.Recorder;

/// <summary>
/// A logger that notes which projects a build has reached, and then describes the inputs of each. It changes nothing in
/// the build. adapter/launch/projects/up-to-date/recorder.ts is the other half.
/// </summary>
public sealed class Recorder : ILogger
{
    private const string BuildTarget = "CoreBuild";

    private readonly Dictionary<int, BuiltProject> byEvaluation = [];
    private readonly Dictionary<int, BuiltProject> byContext = [];
    private readonly Dictionary<string, ProjectWork> work = [];
    private readonly FolderChanges changes = new();
    private bool hasSucceeded;

    public LoggerVerbosity Verbosity { get; set; } = LoggerVerbosity.Quiet;

    public string? Parameters { get; set; }

    public void Initialize(IEventSource eventSource)
    {
        // Each evaluation looks for the user's own imports here.
        changes.NoteFoldersAbove(Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData), "Microsoft", "MSBuild"));
        // Only then do the global properties of a project in another process arrive.
        (eventSource as IEventSource4)?.IncludeEvaluationPropertiesAndItems();
        eventSource.StatusEventRaised += (_, status) =>
        {
            if (status is ProjectEvaluationStartedEventArgs { ProjectFile: { } next }) changes.NoteFoldersAbove(next);
            if (status is ProjectEvaluationFinishedEventArgs { BuildEventContext: { } context, ProjectFile: { } file } evaluation)
                byEvaluation[context.EvaluationId] = new BuiltProject(file, evaluation.GlobalProperties);
        };
        eventSource.ProjectStarted += (_, started) =>
        {
            if (started.BuildEventContext is not { } context) return;
            // A project whose results are at hand is not evaluated again.
            if (byEvaluation.TryGetValue(context.EvaluationId, out var project)) byContext[context.ProjectContextId] = project;
        };
        eventSource.TargetStarted += (_, target) =>
        {
            WorkIn(target.ProjectFile).StartedTargets.Add(target.TargetName);
            if (target is { TargetName: BuildTarget, BuildEventContext: { } context } && byContext.TryGetValue(context.ProjectContextId, out var project))
                project.IsBuilt = true;
        };
        eventSource.TaskStarted += (_, task) => WorkIn(task.ProjectFile).Tasks.Add(task.TaskName);
        eventSource.BuildFinished += (_, finished) => hasSucceeded = finished.Succeeded;
    }

    public void Shutdown()
    {
        if (!hasSucceeded || Environment.GetEnvironmentVariable("SHARPSTEP_RECORDER_FOLDER") is not { } folder) return;
        try
        {
            var known = File.ReadAllLines(Path.Combine(folder, "known")).ToHashSet();
            using var output = File.Create(Path.Combine(folder, "projects.json"));
            using var json = new Utf8JsonWriter(output);
            Describe(known, json);
        }
        catch (Exception error)
        {
            // The build itself is good. Without a description, the next launch builds too.
            File.WriteAllText(Path.Combine(folder, "failure"), error.Message);
        }
    }

    private ProjectWork WorkIn(string? file) => work.TryGetValue(file ??= "", out var found) ? found : work[file] = new();

    /// <summary>WPF compiles a copy of the project, which it then removes.</summary>
    private static bool IsTemporary(string file) => file.Contains("_wpftmp.", StringComparison.Ordinal);

    private void Describe(HashSet<string> known, Utf8JsonWriter json)
    {
        using var collection = new ProjectCollection();
        var files = new ProjectTexts();
        var projects = byEvaluation.Values.Where(project => !project.IsRestore && !IsTemporary(project.File)).ToList();
        foreach (var (file, done) in work)
            if (done.StartedTargets.Contains(BuildTarget) && !IsTemporary(file) && !projects.Any(project => project.IsBuilt && project.File == file))
                throw new InvalidOperationException($"MSBuild did not tell how it evaluated {file}.");
        json.WriteStartArray();
        foreach (var instances in projects.GroupBy(project => project.Key))
        {
            var project = instances.First();
            json.WriteStartObject();
            json.WriteString("key", project.Key);
            if (!known.Contains(project.Key))
            {
                json.WriteBoolean("isBuilt", instances.Any(each => each.IsBuilt));
                new ProjectInputs(project, WorkIn(project.File), collection, files).WriteTo(json, changes);
            }
            json.WriteEndObject();
        }
        json.WriteEndArray();
    }
}
