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
    private readonly Dictionary<int, BuiltProject> byEvaluation = [];
    private readonly Dictionary<int, BuiltProject> byContext = [];
    private readonly Removals removals = new();
    private bool hasSucceeded;

    public LoggerVerbosity Verbosity { get; set; } = LoggerVerbosity.Quiet;

    public string? Parameters { get; set; }

    public void Initialize(IEventSource eventSource)
    {
        // Only then do the global properties of a project in another process arrive.
        (eventSource as IEventSource4)?.IncludeEvaluationPropertiesAndItems();
        eventSource.StatusEventRaised += (_, status) =>
        {
            if (status is ProjectEvaluationStartedEventArgs { ProjectFile: { } next }) removals.NoteFoldersAbove(next);
            if (status is ProjectEvaluationFinishedEventArgs { BuildEventContext: { } context, ProjectFile: { } file } evaluation)
                byEvaluation[context.EvaluationId] = new BuiltProject(file, evaluation.GlobalProperties);
        };
        eventSource.ProjectStarted += (_, started) =>
        {
            if (started.BuildEventContext is not { } context) return;
            // A project whose results are at hand is not evaluated again.
            if (byEvaluation.TryGetValue(context.EvaluationId, out var project)) byContext[context.ProjectContextId] = project;
        };
        eventSource.TargetStarted += (_, target) => ProjectOf(target)?.StartedTargets.Add(target.TargetName);
        eventSource.TaskStarted += (_, task) => ProjectOf(task)?.Tasks.Add(task.TaskName);
        eventSource.MessageRaised += (_, message) =>
        {
            if (message is TargetSkippedEventArgs { TargetName: { } name }) ProjectOf(message)?.SkippedTargets.Add(name);
        };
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

    private BuiltProject? ProjectOf(BuildEventArgs raised) =>
        raised.BuildEventContext is { } context ? byContext.GetValueOrDefault(context.ProjectContextId) : null;

    private void Describe(HashSet<string> known, Utf8JsonWriter json)
    {
        using var collection = new ProjectCollection();
        var files = new ProjectTexts();
        // WPF compiles a copy of the project, which it then removes.
        var projects = byEvaluation.Values.Where(project => !project.File.Contains("_wpftmp.", StringComparison.Ordinal)).ToList();
        json.WriteStartArray();
        foreach (var instances in projects.Where(project => !project.IsRestore).GroupBy(project => project.Key))
        {
            var project = instances.First();
            json.WriteStartObject();
            json.WriteString("key", project.Key);
            if (!known.Contains(project.Key))
            {
                // Some are only asked for their frameworks, or for the path of an assembly that must be there already.
                json.WriteBoolean("isBuilt", instances.Any(each => each.StartedTargets.Contains("CoreBuild")));
                foreach (var other in projects.Where(other => other != project && other.File == project.File)) project.AddWorkOf(other);
                new ProjectInputs(project, collection, files).WriteTo(json, removals);
            }
            json.WriteEndObject();
        }
        json.WriteEndArray();
    }
}
