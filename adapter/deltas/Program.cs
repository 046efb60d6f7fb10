// The process that makes Hot Reload's deltas. Its arguments are the SDK's folder, and the command that builds the project.
// It ships no Roslyn: that must be the compiler that built the program, or the SDK's source generators refuse to load.
using System.Collections.Concurrent;
using System.Runtime.Loader;
using Sharpstep.Deltas;
using Sharpstep.Roslyn;

var sdk = args[0];
var watch = Path.Combine(sdk, "DotnetTools", "dotnet-watch");
var features = Directory.Exists(watch)
    ? Directory.EnumerateFiles(watch, "Microsoft.CodeAnalysis.Features.dll", SearchOption.AllDirectories).FirstOrDefault()
    : null;
string[] folders = [Path.Combine(sdk, "Roslyn", "bincore"), Path.GetDirectoryName(features) ?? sdk];
AssemblyLoadContext.Default.Resolving += (context, name) =>
    folders.Select(folder => Path.Combine(folder, $"{name.Name}.dll")).FirstOrDefault(File.Exists) is { } file
        ? context.LoadFromAssemblyPath(file)
        : null;

var scratch = Directory.CreateTempSubdirectory("sharpstep-deltas-");
var build = new DesignTimeBuild(args[1..], scratch.FullName);
var firstInputs = Task.Run(build.Run);
var compiler = Task.Run(() => features is null
    ? throw new RefusalException("The SDK has no dotnet-watch, whose Edit and Continue service makes the changes.")
    : new DeltaCompiler(sdk, scratch.FullName, build));
// If it fails, so will the real edit, which says why.
_ = Task.Run(() => WarmUp.Run(scratch.FullName));
DeltaCompiler Compiler() => compiler.GetAwaiter().GetResult();

var hook = new HookStarter();
var server = new Server()
    .On("load", (LoadRequest request) => Compiler().Load(request, firstInputs))
    .On("emit", (EmitRequest request) => Compiler().Emit(request))
    .On("commit", (NoBody _) => Compiler().Commit())
    .On("startHook", (HookRequest request) => hook.Start(request))
    .On("hookState", (NoBody _) => hook.State);

// The input ends when the adapter does, and that must be noticed in the middle of a request too.
using var lines = new BlockingCollection<string>();
const int StackSize = 64 << 20;
var output = Console.OpenStandardOutput();
// What a source generator prints is no answer.
Console.SetOut(TextWriter.Null);
new Thread(() => server.Serve(lines.GetConsumingEnumerable(), output), StackSize) { IsBackground = true }.Start();
using var input = new StreamReader(Console.OpenStandardInput());
while (input.ReadLine() is { } line)
{
    lines.Add(line);
}
build.End();
try
{
    scratch.Delete(recursive: true);
}
finally
{
    Environment.Exit(0);
}
