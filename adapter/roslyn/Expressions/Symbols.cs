using Microsoft.CodeAnalysis;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Questions about Roslyn's symbols that need no frame.</summary>
internal static class Symbols
{
    /// <summary>The type and those around it, innermost first.</summary>
    public static IEnumerable<INamedTypeSymbol> Enclosing(INamedTypeSymbol? type)
    {
        for (; type is not null; type = type.ContainingType)
        {
            yield return type;
        }
    }

    /// <summary>The type, and those that it has members from.</summary>
    public static IEnumerable<INamedTypeSymbol> Lineage(INamedTypeSymbol? type)
    {
        var interfaces = type?.TypeKind == TypeKind.Interface ? type.AllInterfaces : [];
        for (; type is not null; type = type.BaseType)
        {
            yield return type;
        }
        foreach (var inherited in interfaces)
        {
            yield return inherited;
        }
    }

    /// <summary>What the frame's class may use has been made public by <see cref="OpenedMetadata"/>, or is protected.</summary>
    public static bool IsInReach(ISymbol member) => member.DeclaredAccessibility is not (Accessibility.Private or Accessibility.Internal);

    public static bool FitsOnHeap(ITypeSymbol type) =>
        type is not ({ IsRefLikeType: true } or ITypeParameterSymbol { AllowsRefLikeType: true });

    /// <summary>At any depth.</summary>
    public static IEnumerable<INamedTypeSymbol> TypesIn(INamespaceOrTypeSymbol container) =>
        (container is INamespaceSymbol space ? space.GetNamespaceMembers().SelectMany(TypesIn) : [])
            .Concat(container.GetTypeMembers().SelectMany(type => TypesIn(type).Prepend(type)));

    public static INamespaceSymbol? NamespaceIn(INamespaceSymbol root, string name) =>
        name.Split('.', StringSplitOptions.RemoveEmptyEntries)
            .Aggregate((INamespaceSymbol?)root, (outer, part) => outer?.GetMembers(part).OfType<INamespaceSymbol>().FirstOrDefault());
}
