using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Sharpstep.Roslyn.Expressions;

/// <param name="Name">As the generated code has it.</param>
internal sealed record FrameVariable(string Name, ITypeSymbol Type, VariableDescription Description);

/// <summary>One frame, in Roslyn's symbols. Its type parameters stay open, as they are in its source.</summary>
internal sealed class FrameContext
{
    public const string This = "__this";

    private readonly Dictionary<string, IAssemblySymbol> assemblies;

    public FrameContext(ProgramView view, FrameDescription description)
    {
        View = view;
        Description = description;
        assemblies = view.Compilation.SourceModule.ReferencedAssemblySymbols
            .DistinctBy(assembly => assembly.Name, StringComparer.OrdinalIgnoreCase)
            .ToDictionary(assembly => assembly.Name, StringComparer.OrdinalIgnoreCase);
        Home = assemblies[description.Home];
        ContainingType = Definition(Home, description.ContainingType);
        var owner = Definition(Home, description.Owner);
        var method = owner.GetMembers().OfType<IMethodSymbol>().FirstOrDefault(each => each.MetadataToken == description.Method);
        TypeParameters = [.. Symbols.Enclosing(owner).Reverse().SelectMany(type => type.TypeParameters), .. method?.TypeParameters ?? []];
        Variables = [.. description.Variables.Select(VariableFor).OfType<FrameVariable>()];
        // A newer language binds some calls differently: in C# 14, array.Reverse() on .NET 8 is the span's, and gives nothing.
        ParseOptions = new(view.Compilation.ObjectType.ContainingAssembly.Identity.Version.Major switch
        {
            <= 8 => LanguageVersion.CSharp12,
            9 => LanguageVersion.CSharp13,
            10 => LanguageVersion.CSharp14,
            _ => LanguageVersion.Latest,
        });
    }

    public ProgramView View { get; }

    public FrameDescription Description { get; }

    public CSharpParseOptions ParseOptions { get; private set; }

    public IAssemblySymbol Home { get; }

    public INamedTypeSymbol ContainingType { get; }

    public IReadOnlyList<ITypeParameterSymbol> TypeParameters { get; }

    public IReadOnlyList<FrameVariable> Variables { get; }

    public IEnumerable<string> AssemblyNames => assemblies.Keys;

    /// <summary>The same frame in the newest C#. Null if it is in that already.</summary>
    public FrameContext? InNewestLanguage()
    {
        if (ParseOptions.SpecifiedLanguageVersion == LanguageVersion.Latest)
        {
            return null;
        }
        var copy = (FrameContext)MemberwiseClone();
        copy.ParseOptions = new(LanguageVersion.Latest);
        return copy;
    }

    /// <summary>Those of earlier expressions, whose types the console's variables have.</summary>
    public IEnumerable<IAssemblySymbol> EarlierExpressions =>
        assemblies.Values.Where(assembly => assembly.Name.StartsWith(ProgramViews.AssemblyPrefix, StringComparison.Ordinal));

    /// <summary>Those that the frame's assembly was compiled with, and whose assemblies are at hand.</summary>
    public IEnumerable<string> ExternAliases =>
        Description.Aliases.Where(each => assemblies.ContainsKey(each.Key)).SelectMany(each => each.Value).Except(["global"]);

    public bool HasThis => HasVariable(This);

    public bool HasVariable(string name) => Variables.Any(variable => variable.Name == name);

    public string? OriginalName(string name) =>
        View.Opened.Values.Select(metadata => metadata.OriginalName(name)).FirstOrDefault(original => original is not null);

    /// <summary>Null where some part of it is unknown here.</summary>
    public ITypeSymbol? Resolve(TypeDescription type)
    {
        var compilation = View.Compilation;
        var args = (type.Args ?? []).Select(Resolve).OfType<ITypeSymbol>().ToArray();
        if (args.Length < type.Args?.Length)
        {
            return null;
        }
        return type switch
        {
            { Kind: "dynamic" } => compilation.DynamicType,
            { Kind: "array" } => compilation.CreateArrayTypeSymbol(args[0], type.Rank),
            { Kind: "pointer" } => compilation.CreatePointerTypeSymbol(args[0]),
            { Kind: "functionPointer", Refs: { } refs } => compilation.CreateFunctionPointerTypeSymbol(
                args[^1], KindOf(refs[^1]), [.. args[..^1]], [.. refs[..^1].Select(KindOf)], (SignatureCallingConvention)type.Convention),
            { Name: { } name } => (ITypeSymbol?)TypeParameters.LastOrDefault(each => each.Name == name) ?? compilation.GetTypeByMetadataName(name),
            { Assembly: { } name } when assemblies.TryGetValue(name, out var assembly) =>
                WithElementNames(Construct(Definition(assembly, type.Token), args), type.Elements),
            _ => null,
        };
    }

    private static RefKind KindOf(bool isRef) => isRef ? RefKind.Ref : RefKind.None;

    private static INamedTypeSymbol Definition(IAssemblySymbol assembly, int token)
    {
        var reader = assembly.GetMetadata()!.GetModules()[0].GetMetadataReader();
        var row = reader.GetTypeDefinition(MetadataTokens.TypeDefinitionHandle(token & 0xffffff));
        INamespaceOrTypeSymbol? container = row.IsNested
            ? Definition(assembly, MetadataTokens.GetToken(row.GetDeclaringType()))
            : Symbols.NamespaceIn(assembly.GlobalNamespace, reader.GetString(row.Namespace));
        return container?.GetTypeMembers().FirstOrDefault(type => type.MetadataToken == token)
            ?? throw new RefusalException($"{assembly.Name}.dll has changed on disk since the program loaded it. Restart the program.");
    }

    /// <summary>A nested type has the arguments of the types around it first.</summary>
    private static INamedTypeSymbol Construct(INamedTypeSymbol definition, ITypeSymbol[] args)
    {
        var inherited = args.Length - definition.Arity;
        var type = inherited > 0
            ? Construct(definition.ContainingType, args[..inherited]).GetTypeMembers(definition.Name, definition.Arity)[0]
            : definition;
        return definition.Arity > 0 ? type.Construct(args[inherited..]) : type;
    }

    private INamedTypeSymbol WithElementNames(INamedTypeSymbol type, string?[]? names) =>
        type.IsTupleType && names?.Length == type.TupleElements.Length ? View.Compilation.CreateTupleTypeSymbol(type, [.. names]) : type;

    private FrameVariable? VariableFor(VariableDescription variable)
    {
        var name = variable.Name == "this" ? This : Snippet.Respell(variable.Name);
        var type = Resolve(variable.Type);
        return type is not null && Spelling.IsSpeakable(type) && SyntaxFacts.IsValidIdentifier(name) ? new(name, type, variable) : null;
    }
}
