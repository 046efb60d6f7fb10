using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Sharpstep.Deltas;

/// <summary>A copy of an assembly that the program runs. Roslyn reads it at each edit, and another build may replace the original.</summary>
/// <param name="Sources">The paths that its symbols list.</param>
internal sealed record BuiltOutput(string Assembly, HashSet<string> Sources)
{
    /// <summary>After a signature, an id and an age.</summary>
    private const int PdbPathOffset = 24;

    public static BuiltOutput Keep(BuiltAssembly built, string folder)
    {
        using var image = new PEReader([.. built.Image]);
        var entries = image.ReadDebugDirectory();
        using var symbols = built.Pdb is { } bytes
            ? MetadataReaderProvider.FromPortablePdbImage([.. bytes])
            : image.ReadEmbeddedPortablePdbDebugDirectoryData(entries.First(entry => entry.Type == DebugDirectoryEntryType.EmbeddedPortablePdb));
        var reader = symbols.GetMetadataReader();

        var assembly = Path.Combine(folder, built.Name);
        if (built.Pdb is not null)
        {
            // The copy must name its symbols without a folder, or Roslyn would look in the build's folder first.
            var codeView = entries.First(entry => entry.Type == DebugDirectoryEntryType.CodeView);
            var name = Path.GetFileName(image.ReadCodeViewDebugDirectoryData(codeView).Path);
            System.Text.Encoding.UTF8.GetBytes($"{name}\0").CopyTo(built.Image, codeView.DataPointer + PdbPathOffset);
            File.WriteAllBytes(Path.Combine(folder, name), built.Pdb);
        }
        File.WriteAllBytes(assembly, built.Image);
        return new(assembly, [.. reader.Documents.Select(document => reader.GetString(reader.GetDocument(document).Name))]);
    }
}
