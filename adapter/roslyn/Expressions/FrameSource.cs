using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>The user's code in the generated class, ready to be asked about or emitted.</summary>
internal sealed record Draft(CSharpCompilation Compilation, SemanticModel Model, BlockSyntax Block);

/// <summary>
/// Writes the class that an expression runs in: in the frame's namespace, under its usings, with its type parameters, and
/// with a property for each variable that the code names. The property refers to the variable itself, so an assignment
/// needs no copying back, and a lambda can use a <c>ref</c> variable.
/// </summary>
internal sealed class FrameSource
{
    public static readonly string Unsafe = $"{Spelling.AliasOf(ProgramViews.CoreLibrary)}::System.Runtime.CompilerServices.Unsafe";

    /// <summary>Someone who types LINQ into a watch wants it, whether or not the file has the using.</summary>
    private static readonly string[] UsualUsings = ["System", "System.Collections.Generic", "System.Linq"];

    private static readonly string Resident = Spelling.AliasOf(ResidentAssembly.Name);

    public static string Results => $"{Resident}::Sharpstep.Resident.Results";

    private readonly FrameContext frame;
    private readonly string forwarders;
    private readonly List<FrameVariable> constants;

    public FrameSource(FrameContext frame, Relocation code)
    {
        this.frame = frame;
        HashSet<string> used = [.. code.Variables];
        forwarders = string.Join('\n', code.LocalFunctions.SelectMany(name => Forwarders.ForLocalFunction(frame, name, used)));
        if (code.BaseMembers.Count > 0 && frame.ContainingType.BaseType is { } baseType)
        {
            forwarders += Forwarders.ForBase(baseType, code.BaseMembers);
        }
        var named = frame.Variables.Where(variable => used.Contains(variable.Name)).ToList();
        constants = named.FindAll(variable => variable.Description.Constant is not null);
        Variables = [.. named.Except(constants)];
    }

    /// <summary>Those that the debugger has to pass, in order.</summary>
    public IReadOnlyList<FrameVariable> Variables { get; }

    public Draft Around(string block, Leniency leniency)
    {
        var tree = CSharpSyntaxTree.ParseText(Text(block, leniency), frame.ParseOptions);
        var compilation = frame.View.Compilation.AddSyntaxTrees(tree);
        if (leniency.HasFlag(Leniency.Access))
        {
            compilation = compilation.WithOptions(Leniencies.IgnoringAccess(compilation.Options));
        }
        var body = tree.GetRoot().DescendantNodes().OfType<TryStatementSyntax>().First().Block;
        return new(compilation, compilation.GetSemanticModel(tree), body);
    }

    private string Text(string block, Leniency leniency)
    {
        var space = Symbols.Enclosing(frame.ContainingType).Last().ContainingNamespace;
        var trusting = leniency.HasFlag(Leniency.Access) ? frame.AssemblyNames : frame.View.Opened.Keys;
        var slots = Variables.Select((variable, index) => (variable, index))
            .ToLookup(slot => leniency.HasFlag(Leniency.ForeignTypes) && IsForeign(slot.variable.Type));
        var prefix = space.IsGlobalNamespace ? "global::" : $"global::{Spelling.Of(space)}.";
        string HolderOf((FrameVariable Variable, int Index) slot) => $"{prefix}__Holder{slot.Index}<{Spelling.Of(slot.Variable.Type)}>";
        var source = $$"""
            {{Lines(Usings(leniency))}}
            {{Lines(slots[true].Select(slot => $"using static {HolderOf(slot)};"))}}
            {{Lines(trusting.Select(name => $"[assembly: {Resident}::System.Runtime.CompilerServices.IgnoresAccessChecksTo({SymbolDisplay.FormatLiteral(name, quote: true)})]"))}}
            {{(space.IsGlobalNamespace ? "" : $"namespace {Spelling.Of(space)};")}}
            public sealed class __Frame{{Spelling.Arguments(frame.TypeParameters)}} : {{Resident}}::Sharpstep.Resident.IEvaluation{{Spelling.Constraints(frame.TypeParameters)}} {
            {{Resident}}::Sharpstep.Resident.Variable[] __variables;
            {{Lines(constants.Select(Constant))}}
            {{Lines(slots[false].Select(slot => Property(slot.variable, slot.index, leniency)))}}
            {{forwarders}}
            {{Resident}}::Sharpstep.Resident.IEvaluation {{Resident}}::Sharpstep.Resident.IEvaluation.Another() => new __Frame{{Spelling.Arguments(frame.TypeParameters)}}();
            {{(leniency.HasFlag(Leniency.Unsafe) ? "unsafe " : "")}}void {{Resident}}::Sharpstep.Resident.IEvaluation.Run({{Resident}}::Sharpstep.Resident.Variable[] __given, {{Results}} __results) {
            __variables = __given;
            {{Lines(slots[true].Select(slot => $"{HolderOf(slot)}.__variable = __given[{slot.index}];"))}}
            try {{block}} finally { {{Lines(Variables.Select(Release))}} }
            } }
            {{Lines(slots[true].Select(slot => Holder(slot.variable, slot.index)))}}
            """;
        return Lines(Spelling.AliasesIn(source).Concat(frame.ExternAliases).Select(alias => $"extern alias @{alias};")) + source;
    }

    private IEnumerable<string> Usings(Leniency leniency)
    {
        var usual = leniency.HasFlag(Leniency.Usings) ? UsualUsings : [];
        var imports = frame.Description.Imports.Concat(usual.Select(name => new ImportDescription(null, name, null)));
        var directives = imports.DistinctBy(import => (object?)import.Alias ?? import).Select(Using);
        if (leniency.HasFlag(Leniency.Usings))
        {
            directives = directives.Append($"using static {Resident}::Sharpstep.Resident.Lookups;");
        }
        // With a type and a variable of one name, `__this.Method()` may call a static overload as well as an instance one.
        return frame.HasThis && !frame.ContainingType.IsGenericType
            ? directives.Append($"using {FrameContext.This} = {Spelling.Of(frame.ContainingType)};")
            : directives;
    }

    /// <summary>Nothing for what none of the assemblies has.</summary>
    private string Using(ImportDescription import)
    {
        var alias = import.Alias is null ? null : $"@{import.Alias} = ";
        if (import.Type is not null)
        {
            return frame.Resolve(import.Type) is { } type and not (IPointerTypeSymbol or IFunctionPointerTypeSymbol) && Spelling.IsSpeakable(type) ? $"using {alias ?? "static "}{Spelling.Of(type)};" : "";
        }
        if (import.Namespace?.Split("::") is [var external, var inner])
        {
            return frame.ExternAliases.Contains(external) ? $"using {alias}@{external}{(inner.Length > 0 ? "::" : "")}{inner};" : "";
        }
        var space = Symbols.NamespaceIn(frame.View.Compilation.GlobalNamespace, import.Namespace ?? "");
        return space is { IsGlobalNamespace: false } ? $"using {alias}global::{Spelling.Of(space)};" : "";
    }

    private static string Constant(FrameVariable constant)
    {
        var type = Spelling.Of(constant.Type);
        return $"const {type} @{constant.Name} = unchecked(({type})({constant.Description.Constant}));";
    }

    private static string Property(FrameVariable variable, int index, Leniency leniency)
    {
        var type = Spelling.Of(variable.Type);
        var pin = $"fixed (byte* __at = &__variables[{index}].Data)";
        var isReadOnly = variable.Description.IsReadOnly;
        if (!leniency.HasFlag(Leniency.PlainProperties))
        {
            return $"unsafe ref {(isReadOnly ? "readonly " : "")}{type} @{variable.Name} {{ get {{ {pin} return ref *({type}*)__at; }} }}";
        }
        var setter = isReadOnly ? "" : $"set {{ {pin} *({type}*)__at = value; }}";
        return $"public unsafe {type} @{variable.Name} {{ get {{ {pin} return *({type}*)__at; }} {setter} }}";
    }

    private bool IsForeign(ITypeSymbol type) => !frame.View.Compilation.IsSymbolAccessibleWithin(type, frame.View.Compilation.Assembly);

    /// <summary>No property may have a type that is out of reach, but a type argument may be one.</summary>
    private static string Holder(FrameVariable variable, int index) => $$"""
        static unsafe class __Holder{{index}}<T> {
        public static {{Resident}}::Sharpstep.Resident.Variable __variable;
        public static ref T @{{variable.Name}} { get { fixed (byte* __at = &__variable.Data) return ref *(T*)__at; } }
        }
        """;

    /// <summary>An interface with a static abstract member cannot be a type argument, and any reference is copied alike.</summary>
    private static string Release(FrameVariable variable, int index) => variable.Type switch
    {
        IPointerTypeSymbol or IFunctionPointerTypeSymbol => $"__given[{index}].Detach<nint>();",
        { IsReferenceType: true } => $"__given[{index}].Detach<object>();",
        var type when Symbols.FitsOnHeap(type) => $"__given[{index}].Detach<{Spelling.Of(type)}>();",
        _ => $"__given[{index}].Forget();",
    };

    private static string Lines(IEnumerable<string> lines) => string.Concat(lines.Select(line => $"{line}\n"));
}
