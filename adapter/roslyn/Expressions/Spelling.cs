using System.Reflection.Metadata;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Writes symbols as C# that means them anywhere: each type is named through the extern alias of its assembly.</summary>
internal static partial class Spelling
{
    public static string AliasOf(string assemblyName) => $"__in_{NotInIdentifier().Replace(assemblyName, "_")}";

    public static IEnumerable<string> AliasesIn(string source) => Alias().Matches(source).Select(match => match.Value).Distinct();

    public static string Of(ITypeSymbol type) => type switch
    {
        IArrayTypeSymbol array => Of(Innermost(array)) + Ranks(array),
        IPointerTypeSymbol pointer => $"{Of(pointer.PointedAtType)}*",
        IFunctionPointerTypeSymbol { Signature: var signature } => $"delegate*{Convention(signature)}<"
            + string.Concat(signature.Parameters.Select(each => $"{Modifier(each.RefKind)}{Of(each.Type)}, "))
            + $"{(signature.ReturnsByRefReadonly ? "ref readonly " : Modifier(signature.RefKind))}{Of(signature.ReturnType)}>",
        IDynamicTypeSymbol => "dynamic",
        { SpecialType: SpecialType.System_Void } => "void",
        INamedTypeSymbol { IsTupleType: true, TupleElements: { Length: > 1 } elements } =>
            $"({List(elements, element => element.IsExplicitlyNamedTupleElement ? $"{Of(element.Type)} @{element.Name}" : Of(element.Type))})",
        INamedTypeSymbol named => NameOf(named) + Arguments(named.TypeArguments),
        _ => $"@{type.Name}",
    };

    /// <summary>Without its own type arguments.</summary>
    public static string NameOf(INamedTypeSymbol type) => type.ContainingType is { } outer
        ? $"{Of(outer)}.@{type.Name}"
        : $"{AliasOf(type.ContainingAssembly.Name)}::{string.Concat(Parts(type.ContainingNamespace).Select(part => $"{part}."))}@{type.Name}";

    public static string Of(INamespaceSymbol space) => string.Join('.', Parts(space));

    public static bool IsSpeakable(ITypeSymbol type) => type switch
    {
        IArrayTypeSymbol array => IsSpeakable(array.ElementType),
        IPointerTypeSymbol pointer => IsSpeakable(pointer.PointedAtType),
        IFunctionPointerTypeSymbol { Signature: var signature } => IsSpeakable(signature.ReturnType) && signature.Parameters.All(each => IsSpeakable(each.Type)),
        IErrorTypeSymbol => false,
        INamedTypeSymbol named => Symbols.Enclosing(named)
            .All(each => SyntaxFacts.IsValidIdentifier(each.Name) && each.TypeArguments.All(IsSpeakable)),
        _ => true,
    };

    public static string Arguments(IEnumerable<ITypeSymbol> types) => types.Any() ? $"<{List(types, Of)}>" : "";

    public static string Constraints(IEnumerable<ITypeParameterSymbol> parameters) => string.Concat(
        from parameter in parameters
        let constraints = ConstraintsOf(parameter).ToList()
        where constraints.Count > 0
        select $" where @{parameter.Name} : {string.Join(", ", constraints)}");

    public static string Declaration(IParameterSymbol parameter) =>
        $"{(parameter.IsParams ? "params " : "")}{Modifier(parameter.RefKind)}{Of(parameter.Type)} @{parameter.Name}{Default(parameter)}";

    public static string Passing(IParameterSymbol parameter) => $"{Modifier(parameter.RefKind)}@{parameter.Name}";

    public static string List<T>(IEnumerable<T> items, Func<T, string> spell) => string.Join(", ", items.Select(spell));

    [GeneratedRegex(@"\W")]
    private static partial Regex NotInIdentifier();

    [GeneratedRegex(@"\b__in_\w+(?=::)")]
    private static partial Regex Alias();

    private static IEnumerable<string> Parts(INamespaceSymbol space) =>
        space.IsGlobalNamespace ? [] : Parts(space.ContainingNamespace).Append($"@{space.Name}");

    private static ITypeSymbol Innermost(ITypeSymbol type) => type is IArrayTypeSymbol array ? Innermost(array.ElementType) : type;

    private static string Ranks(ITypeSymbol type) =>
        type is IArrayTypeSymbol array ? $"[{new string(',', array.Rank - 1)}]{Ranks(array.ElementType)}" : "";

    private static string Convention(IMethodSymbol signature) => signature.CallingConvention switch
    {
        SignatureCallingConvention.Default => "",
        SignatureCallingConvention.CDecl => " unmanaged[Cdecl]",
        SignatureCallingConvention.StdCall => " unmanaged[Stdcall]",
        SignatureCallingConvention.ThisCall => " unmanaged[Thiscall]",
        SignatureCallingConvention.FastCall => " unmanaged[Fastcall]",
        _ => " unmanaged",
    };

    private static string Modifier(RefKind kind) => kind switch
    {
        RefKind.None => "",
        RefKind.Ref => "ref ",
        RefKind.Out => "out ",
        _ => "in ",
    };

    private static string Default(IParameterSymbol parameter)
    {
        if (!parameter.HasExplicitDefaultValue)
        {
            return "";
        }
        return parameter.ExplicitDefaultValue is { } value
            ? $" = ({Of(parameter.Type)})({SymbolDisplay.FormatPrimitive(value, quoteStrings: true, useHexadecimalNumbers: false)}{(value is decimal ? "m" : "")})"
            : " = default";
    }

    private static IEnumerable<string> ConstraintsOf(ITypeParameterSymbol parameter)
    {
        if (parameter.HasReferenceTypeConstraint)
        {
            yield return "class";
        }
        else if (parameter.HasValueTypeConstraint)
        {
            yield return parameter.HasUnmanagedTypeConstraint ? "unmanaged" : "struct";
        }
        foreach (var type in parameter.ConstraintTypes.OrderBy(type => type.TypeKind != TypeKind.Class))
        {
            yield return Of(type);
        }
        if (parameter.HasConstructorConstraint && !parameter.HasValueTypeConstraint)
        {
            yield return "new()";
        }
        if (parameter.AllowsRefLikeType)
        {
            yield return "allows ref struct";
        }
    }
}
