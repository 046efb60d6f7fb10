using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Deltas;

/// <summary>Most of a first edit's time goes into loading Roslyn's code. An edit to a toy does that while MSBuild is still at work.</summary>
internal static class WarmUp
{
    public static void Run(string scratch)
    {
        static SourceText Text(int number) =>
            SourceText.From($$"""public class Toy { public string Of(int count) { var sum = count + {{number}}; return $"{sum}"; } }""", Encoding.UTF8);
        var assembly = Path.Combine(scratch, "Sharpstep.Toy.dll");
        var info = ProjectInfo.Create(
            ProjectId.CreateNewId(), VersionStamp.Create(), "Toy", "Toy", LanguageNames.CSharp, Path.ChangeExtension(assembly, "csproj"), assembly,
            new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary),
            metadataReferences: [MetadataReference.CreateFromFile(typeof(object).Assembly.Location)]);
        using var workspace = new AdhocWorkspace();
        var document = workspace.AddProject(info.WithCompilationOutputInfo(info.CompilationOutputInfo.WithAssemblyPath(assembly)))
            .AddDocument("Toy.cs", Text(1), filePath: Path.ChangeExtension(assembly, "cs"));
        File.WriteAllText(document.FilePath!, Text(1).ToString(), Encoding.UTF8);
        using (var image = File.Create(assembly))
        {
            document.Project.GetCompilationAsync().Result!.Emit(image, options: new(debugInformationFormat: DebugInformationFormat.Embedded));
        }
        new EditAndContinue(document.Project.Solution).Emit(document.WithText(Text(2)).Project.Solution, ["Baseline"], []);
    }
}
