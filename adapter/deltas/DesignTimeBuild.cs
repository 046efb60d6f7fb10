using System.Diagnostics;
using Sharpstep.Roslyn;

namespace Sharpstep.Deltas;

/// <summary>What MSBuild would give the compiler for one project, and the two files by which other projects refer to it.</summary>
internal sealed record CompilerInputs(string Project, string Assembly, string ReferenceAssembly, string[] Arguments);

/// <summary>Asks MSBuild how the project and all that it references are compiled. Nothing is compiled.</summary>
/// <param name="command">The SDK's <c>dotnet</c>, the project, and the options that it was built with.</param>
internal sealed class DesignTimeBuild(string[] command, string scratch)
{
    private static readonly string[] Options =
    [
        "--no-restore", "--disable-build-servers", "-verbosity:quiet", "-target:SharpstepCompilerInputs",
        // With -maxCpuCount, the SDK would take a single file for a project.
        "-p:BuildInParallel=false",
        "-p:DesignTimeBuild=true", "-p:BuildProjectReferences=false", "-p:SkipCompilerExecution=true", "-p:ProvideCommandLineArgs=true",
        // An output that never exists, so that an assembly which is up to date still gets its arguments.
        "-p:NonExistentFile=__NonExistentSubDir__/__NonExistentFile__",
    ];

    private readonly object gate = new();
    private Process? running;
    private bool hasEnded;

    public List<CompilerInputs> Run()
    {
        var folder = Directory.CreateDirectory(Path.Combine(scratch, Path.GetRandomFileName()));
        var start = new ProcessStartInfo(command[0], ["build", .. command[1..], .. Options])
        {
            WorkingDirectory = Path.GetDirectoryName(command[1]),
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            CreateNoWindow = true,
        };
        // As variables, since a property on the command line cannot hold every path.
        start.Environment["CustomAfterMicrosoftCommonTargets"] = Path.Combine(AppContext.BaseDirectory, "CompilerInputs.targets");
        start.Environment["SharpstepInputsFolder"] = folder.FullName;
        start.Environment["MSBUILDTERMINALLOGGER"] = "off";
        start.Environment["DOTNET_NOLOGO"] = "1";

        var process = Start(start);
        var printed = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        if (process.ExitCode != 0)
        {
            var error = printed.Split('\n').FirstOrDefault(line => line.Contains("error", StringComparison.Ordinal)) ?? printed;
            throw new RefusalException($"MSBuild could not tell how the project is compiled: {error.Trim()}");
        }
        return folder.GetFiles()
            .Select(file => File.ReadAllLines(file.FullName))
            .Select(lines => new CompilerInputs(lines[0], Path.GetFullPath(lines[1]), Path.GetFullPath(lines[2]), lines[3..]))
            .DistinctBy(inputs => inputs.Assembly)
            .OrderBy(inputs => inputs.Assembly, StringComparer.Ordinal)
            .ToList();
    }

    /// <summary>No build may outlive this process.</summary>
    public void End()
    {
        lock (gate)
        {
            hasEnded = true;
            running?.Kill(entireProcessTree: true);
            running?.WaitForExit();
        }
    }

    private Process Start(ProcessStartInfo start)
    {
        lock (gate)
        {
            ObjectDisposedException.ThrowIf(hasEnded, this);
            running?.Dispose();
            return running = Process.Start(start)!;
        }
    }
}
