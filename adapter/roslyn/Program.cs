// The helper process. It reads one request a line, as JSON, and answers each with one line, in order:
//   {"id":1,"kind":"compile","body":{…}}  →  {"id":1,"result":{…}}, {"id":1,"refusal":"…"} or {"id":1,"fault":"…"}
// A refusal is for the user to read. A fault is a bug of ours. adapter/expressions/roslyn/protocol.ts is the other side.
using System.Collections.Concurrent;
using Sharpstep.Roslyn;
using Sharpstep.Roslyn.Assemblies;
using Sharpstep.Roslyn.Decompiling;
using Sharpstep.Roslyn.Expressions;

var views = new ProgramViews(new AssemblyShelf());
var decompiler = new Lazy<TypeDecompiler>();
var server = new Server()
    .On("warmUpDecompiler", (NoBody _) => decompiler.Value.WarmUp())
    .On("decompile", (DecompileRequest request) => decompiler.Value.Decompile(request))
    .On("warmUp", (NoBody _) => WarmUp.Run(views))
    .On("compile", (CompileRequest request) => ExpressionCompiler.Compile(views.FrameOf(request.Frame), request))
    .On("complete", (CompleteRequest request) => Completions.For(views.FrameOf(request.Frame), request.Text));

// The input ends when the adapter does, and that must be noticed in the middle of a request too.
using var lines = new BlockingCollection<string>();
const int StackSize = 64 << 20;
new Thread(() => server.Serve(lines.GetConsumingEnumerable(), Console.OpenStandardOutput()), StackSize) { IsBackground = true }.Start();
using var input = new StreamReader(Console.OpenStandardInput());
while (input.ReadLine() is { } line)
{
    lines.Add(line);
}
Environment.Exit(0);
