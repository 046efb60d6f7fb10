using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>The code of the Resident folder, compiled for one program's core library.</summary>
internal static class ResidentAssembly
{
    public const string Name = "Sharpstep.Resident";

    public static byte[] Compile(MetadataReference coreLibrary, CSharpCompilationOptions options)
    {
        var self = typeof(ResidentAssembly).Assembly;
        var trees = self.GetManifestResourceNames()
            .Select(name => CSharpSyntaxTree.ParseText(SourceText.From(self.GetManifestResourceStream(name)!)));
        using var image = new MemoryStream();
        var emitted = CSharpCompilation.Create(Name, trees, [coreLibrary], options).Emit(image);
        return emitted.Success
            ? image.ToArray()
            : throw new RefusalException(
                $"The program's core library lacks what compiled expressions need, as when it is trimmed: {Mistakes.Describe(emitted.Diagnostics)}");
    }
}
