namespace Sharpstep.Recorder;

/// <summary>Tells whether a file has gone while the build ran. One that has come or changed shows that by its own times.</summary>
internal sealed class Removals
{
    private readonly DateTime start = DateTime.UtcNow;
    private readonly Dictionary<string, string[]> earlier = [];

    /// <summary>The build itself changes a project's folder, and other programs those above it, so their times tell nothing.</summary>
    public void NoteFoldersAbove(string file)
    {
        try
        {
            for (var folder = Path.GetDirectoryName(file); folder is not null && !earlier.ContainsKey(folder); folder = Path.GetDirectoryName(folder))
                earlier[folder] = Directory.GetFileSystemEntries(folder);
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

    public bool MayHaveGone(string path) =>
        Path.GetDirectoryName(path) is { } folder && (earlier.TryGetValue(folder, out var entries)
            ? entries.Contains(path)
            : Directory.Exists(folder) ? HasChanged(folder) : MayHaveGone(folder));

    private bool HasChanged(string folder)
    {
        var time = Directory.GetLastWriteTimeUtc(folder);
        // Some file systems keep only every other second.
        return time.AddSeconds(time.Ticks % TimeSpan.TicksPerSecond == 0 ? 2 : 0) >= start;
    }
}
