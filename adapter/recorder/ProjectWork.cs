namespace Sharpstep.Recorder;

/// <summary>What the restore and the build have done in one project file, under any global properties.</summary>
internal sealed class ProjectWork
{
    public HashSet<string> StartedTargets { get; } = new(StringComparer.OrdinalIgnoreCase);

    public HashSet<string> Tasks { get; } = new(StringComparer.OrdinalIgnoreCase);
}
