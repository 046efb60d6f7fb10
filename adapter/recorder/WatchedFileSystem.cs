using System.Collections.Concurrent;
using Microsoft.Build.FileSystem;

namespace Sharpstep.Recorder;

/// <summary>Notes what an evaluation asks of the disk: each <c>Exists</c>, each search upwards, and each wildcard's folders.</summary>
internal sealed class WatchedFileSystem : MSBuildFileSystemBase
{
    /// <summary>What was at each path: <c>file</c>, <c>folder</c> or nothing.</summary>
    public ConcurrentDictionary<string, string> Probes { get; } = new();

    public ConcurrentDictionary<string, string[]> Folders { get; } = new();

    public override bool FileExists(string path) => Probe(path) == "file";

    public override bool DirectoryExists(string path) => Probe(path) == "folder";

    public override bool FileOrDirectoryExists(string path) => Probe(path) != "";

    public override IEnumerable<string> EnumerateFiles(string path, string searchPattern = "*", SearchOption searchOption = SearchOption.TopDirectoryOnly) =>
        Directory.EnumerateFiles(List(path, searchOption), searchPattern, searchOption);

    public override IEnumerable<string> EnumerateDirectories(string path, string searchPattern = "*", SearchOption searchOption = SearchOption.TopDirectoryOnly) =>
        Directory.EnumerateDirectories(List(path, searchOption), searchPattern, searchOption);

    public override IEnumerable<string> EnumerateFileSystemEntries(string path, string searchPattern = "*", SearchOption searchOption = SearchOption.TopDirectoryOnly) =>
        Directory.EnumerateFileSystemEntries(List(path, searchOption), searchPattern, searchOption);

    public string Probe(string path) =>
        string.IsNullOrWhiteSpace(path) || path.Contains('\0')
            ? ""
            : Probes.GetOrAdd(Normalized(path), full => File.Exists(full) ? "file" : Directory.Exists(full) ? "folder" : "");

    public string List(string path, SearchOption depth = SearchOption.TopDirectoryOnly)
    {
        if (Probe(path) != "folder") return path;
        Folders.GetOrAdd(Normalized(path), full => [.. Directory.EnumerateFileSystemEntries(full).Select(entry => Path.GetFileName(entry))]);
        if (depth == SearchOption.AllDirectories)
            foreach (var folder in Directory.EnumerateDirectories(path)) List(folder, depth);
        return path;
    }

    public static string Normalized(string path) => Path.TrimEndingDirectorySeparator(Path.GetFullPath(path));
}
