namespace Sharpstep.Recorder;

/// <summary>Tells whether a file or a folder has come or gone while the build ran, which the times of the sources do not show.</summary>
internal sealed class FolderChanges
{
    private static readonly StringComparer Names = OperatingSystem.IsWindows() ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal;

    private readonly DateTime start = DateTime.UtcNow;
    private readonly Dictionary<string, string[]> earlier = new(Names);

    /// <summary>The build itself changes a project's folder, and other programs those above it, so their times tell nothing.</summary>
    public void NoteFoldersAbove(string file)
    {
        try
        {
            for (var folder = Path.GetDirectoryName(file); folder is not null && !earlier.ContainsKey(folder); folder = Path.GetDirectoryName(folder))
                if (Directory.Exists(folder)) earlier[folder] = Directory.GetFileSystemEntries(folder);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // Such a folder is judged by its time.
        }
    }

    public bool MayHaveLostEntries(string folder) =>
        earlier.TryGetValue(folder, out var entries)
            ? entries.Except(Directory.EnumerateFileSystemEntries(folder)).Any()
            : HasChanged(folder);

    public bool MayHaveComeOrGone(string path, bool isThere) =>
        Path.GetDirectoryName(path) is { } folder && (earlier.TryGetValue(folder, out var entries)
            ? entries.Contains(path, Names) != isThere
            : Directory.Exists(folder) ? HasChanged(folder) : MayHaveComeOrGone(folder, false));

    private bool HasChanged(string folder)
    {
        var time = Directory.GetLastWriteTimeUtc(folder);
        // Some file systems keep only every other second.
        return time.AddSeconds(time.Ticks % TimeSpan.TicksPerSecond == 0 ? 2 : 0) >= start;
    }
}
