using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Generated members that reach what no name in our class could: local functions, and members through <c>base</c>.</summary>
internal static partial class Forwarders
{
    public static string BaseReceiver(string self) => $"{FrameSource.Unsafe}.As<__Base>({self})";

    /// <summary>Those that were written in the same member as the frame's code, by their names there.</summary>
    public static IEnumerable<(string Name, IMethodSymbol Method)> LocalFunctions(FrameContext frame) =>
        from type in frame.ContainingType.GetTypeMembers().Where(IsClosure).Prepend(frame.ContainingType)
        from method in type.GetMembers().OfType<IMethodSymbol>()
        let match = LocalFunctionName().Match(frame.OriginalName(method.Name) ?? "")
        where match.Success && match.Groups["member"].Value == frame.Description.Member
        select (match.Groups["name"].Value, method);

    public static IEnumerable<IMethodSymbol> LocalFunctionsNamed(FrameContext frame, string name) =>
        LocalFunctions(frame).Where(each => each.Name == name).Select(each => each.Method);

    /// <summary>
    /// A local function that captures is a method of the closure, or takes its closures as further parameters. Those
    /// that the forwarders use are added to <paramref name="variables"/>.
    /// </summary>
    public static IEnumerable<string> ForLocalFunction(FrameContext frame, string name, HashSet<string> variables)
    {
        FrameVariable? Holding(ITypeSymbol type) => frame.Variables.FirstOrDefault(variable =>
            variable.Name.StartsWith("__", StringComparison.Ordinal) && variable.Type.OriginalDefinition.Equals(type.OriginalDefinition, SymbolEqualityComparer.Default));
        string Use(ITypeSymbol type)
        {
            var variable = Holding(type)!.Name;
            variables.Add(variable);
            return variable;
        }

        var reachable = LocalFunctionsNamed(frame, name)
            .Where(method => method.Parameters.Select(each => each.Type).Where(IsClosure)
                .Concat(method.IsStatic ? [] : [method.ContainingType]).All(type => Holding(type) is not null))
            .ToList();
        if (reachable.Count == 0)
        {
            throw new RefusalException($"The local function '{name}' uses variables that this frame did not capture. Select the frame of the method around it.");
        }
        return reachable.ConvertAll(method =>
        {
            // It repeats the type parameters of the methods around it before its own.
            var own = method.TypeParameters.Where(each => frame.TypeParameters.All(outer => outer.Name != each.Name)).ToList();
            var receiver = method.IsStatic ? Spelling.Of(method.ContainingType) : Use(method.ContainingType);
            var arguments = Spelling.List(method.Parameters, each => IsClosure(each.Type) ? $"ref {Use(each.Type)}" : Spelling.Passing(each));
            var call = $"{receiver}.@{method.Name}{Spelling.Arguments(method.TypeArguments)}({arguments})";
            return Method(method, name, own, method.Parameters.Where(each => !IsClosure(each.Type)), call);
        });
    }

    /// <summary>
    /// Only a derived class can make a call that is not virtual. This one is never instantiated: the frame's object is
    /// passed off as one of it, and its members hide the base's of the same names.
    /// </summary>
    public static string ForBase(INamedTypeSymbol baseType, IEnumerable<string> names)
    {
        var constructor = baseType.InstanceConstructors.Where(Symbols.IsInReach).MinBy(each => each.Parameters.Length);
        var members = Symbols.Lineage(baseType).SelectMany(type => names.SelectMany(name => type.GetMembers(name)))
            .Where(member => Symbols.IsInReach(member) && (member.IsVirtual || member.IsOverride || member.IsAbstract))
            .DistinctBy(SignatureOf)
            .Where(member => !member.IsAbstract);
        return $$"""
            abstract {{(baseType.IsRecord ? "record" : "class")}} __Base : {{Spelling.Of(baseType)}} {
            __Base() : base({{Spelling.List(constructor?.Parameters ?? [], each => $"default({Spelling.Of(each.Type)})")}}) { }
            {{string.Join('\n', members.Select(BaseMember))}}
            }
            """;
    }

    [GeneratedRegex(@"^<(?<member>.+)>g__(?<name>[^|]+)\|")]
    private static partial Regex LocalFunctionName();

    private static bool IsClosure(ITypeSymbol type) => type.Name.StartsWith("__c__DisplayClass", StringComparison.Ordinal);

    private static string SignatureOf(ISymbol member)
    {
        var parameters = (member as IMethodSymbol)?.Parameters ?? (member as IPropertySymbol)?.Parameters ?? [];
        return $"{member.Name}({Spelling.List(parameters, each => $"{each.RefKind} {each.Type}")})";
    }

    private static string BaseMember(ISymbol member) => member switch
    {
        IMethodSymbol method => Method(method, method.Name, method.TypeParameters, method.Parameters,
            $"base.@{method.Name}{Spelling.Arguments(method.TypeArguments)}({Spelling.List(method.Parameters, Spelling.Passing)})"),
        IPropertySymbol { IsIndexer: true } indexer =>
            $"public {Spelling.Of(indexer.Type)} this[{Spelling.List(indexer.Parameters, Spelling.Declaration)}] => base[{Spelling.List(indexer.Parameters, Spelling.Passing)}];",
        IPropertySymbol property => $"public {Spelling.Of(property.Type)} @{property.Name} => base.@{property.Name};",
        _ => "",
    };

    private static string Method(IMethodSymbol method, string name, IReadOnlyList<ITypeParameterSymbol> typeParameters, IEnumerable<IParameterSymbol> parameters, string call)
    {
        var byRef = method.ReturnsByRef ? "ref " : "";
        return $"public unsafe {byRef}{Spelling.Of(method.ReturnType)} @{name}{Spelling.Arguments(typeParameters)}"
            + $"({Spelling.List(parameters, Spelling.Declaration)}){Spelling.Constraints(typeParameters)} => {byRef}{call};";
    }
}
