using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Runtime.InteropServices;
using ICSharpCode.Decompiler;
using ICSharpCode.Decompiler.CSharp;
using ICSharpCode.Decompiler.CSharp.OutputVisitor;
using ICSharpCode.Decompiler.CSharp.Syntax;
using ICSharpCode.Decompiler.IL;
using ICSharpCode.Decompiler.Metadata;
using ICSharpCode.Decompiler.TypeSystem;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>Makes the text of one outermost type, and for each method in it what a PDB would have.</summary>
internal sealed class TypeDecompiler
{
    // Queries and switch expressions would fold into one statement what can be stepped through otherwise.
    private readonly DecompilerSettings settings = new()
    {
        QueryExpressions = false,
        SwitchExpressions = false,
        ShowXmlDocumentation = false,
        ThrowOnAssemblyResolveErrors = false,
    };

    private readonly AssemblyFiles files = new();
    private readonly Dictionary<Guid, DecompilerTypeSystem> typeSystems = [];

    public DecompiledType Decompile(DecompileRequest request)
    {
        var file = files.Open(request);
        if (!typeSystems.TryGetValue(request.Mvid, out var types))
        {
            typeSystems[request.Mvid] = types = new DecompilerTypeSystem(file, files, settings);
        }
        var decompiler = new CSharpDecompiler(types, settings);
        var tree = decompiler.DecompileTypes([(TypeDefinitionHandle)MetadataTokens.EntityHandle(request.Type)]);
        // Printing is what gives the nodes their positions.
        var text = Print(tree, Notice(file));
        var instructions = tree.Descendants.SelectMany(node => node.Annotations).OfType<ILInstruction>();
        foreach (var function in instructions.SelectMany(each => each.Ancestors).OfType<ILFunction>().Distinct())
        {
            // With these, a statement is moved back over code that is not its own, such as the test of the loop before it.
            function.SequencePointCandidates = [];
            if (function is { IsIterator: true, IsAsync: false })
            {
                FinallyMethods.SetApart(function);
            }
        }
        var symbols = new MethodSymbols(file, request.IsOptimized, tree);
        var methods = decompiler.CreateSequencePoints(tree).SelectMany(entry => symbols.Of(entry.Key, entry.Value));
        return new(text, [.. tree.Descendants.OfType<UsingDeclaration>().Select(each => each.Namespace)], [.. methods]);
    }

    /// <summary>Has the decompiler's code loaded and compiled, on a type of the helper's own.</summary>
    public NoBody WarmUp()
    {
        var type = typeof(MethodSymbols);
        string[] folders = [RuntimeEnvironment.GetRuntimeDirectory()];
        Decompile(new(type.Module.ModuleVersionId, type.Assembly.Location, null, false, false, folders, type.MetadataToken));
        return new();
    }

    private static string[] Notice(PEFile file) =>
    [
        $" Decompiled by Sharpstep from {file.FullName.ReplaceLineEndings(" ")}.",
        " This is not the original source: it has no comments, and most names of locals are made up.",
    ];

    private string Print(SyntaxTree tree, string[] notice)
    {
        using var text = new StringWriter { NewLine = "\n" };
        var writer = TokenWriter.WrapInWriterThatSetsLocationsInAST(new TextWriterTokenWriter(text) { IndentationString = "    " });
        foreach (var line in notice)
        {
            writer.WriteComment(CommentType.SingleLine, line);
        }
        writer.NewLine();
        tree.AcceptVisitor(new CSharpOutputVisitor(writer, settings.CSharpFormattingOptions));
        return text.ToString();
    }
}
