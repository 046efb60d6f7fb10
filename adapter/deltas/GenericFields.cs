using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Sharpstep.Deltas;

/// <summary>
/// The runtime does not find a field that was added to a generic class through an instantiation that shares its code, as
/// <c>Box&lt;string&gt;</c> does, and throws. Roslyn does not know of that.
/// </summary>
internal static class GenericFields
{
    public static IEnumerable<Location> UnreachableUses(Solution built, Solution edited)
    {
        var documents = edited.GetChanges(built).GetProjectChanges()
            .SelectMany(changes => changes.GetChangedDocuments().Concat(changes.GetAddedDocuments()))
            .Select(id => edited.GetDocument(id)!)
            .ToList();
        var added = documents.SelectMany(document => FieldsIn(document).Except(FieldsIn(built.GetDocument(document.Id)))).ToHashSet();
        return
            from document in added.Count == 0 ? [] : documents
            from name in document.GetSyntaxRootAsync().Result!.DescendantNodes().OfType<IdentifierNameSyntax>()
            where added.Any(field => field.Name == name.Identifier.ValueText)
            let field = document.GetSemanticModelAsync().Result!.GetSymbolInfo(name).Symbol as IFieldSymbol
            where field is { IsStatic: false } && added.Contains((field.ContainingType.Name, field.Name)) && IsShared(field.ContainingType) && WasBuilt(built, field.ContainingType)
            select name.GetLocation();
    }

    private static IEnumerable<(string Type, string Name)> FieldsIn(Document? document) =>
        from field in document?.GetSyntaxRootAsync().Result!.DescendantNodes(node => node is not BlockSyntax).OfType<FieldDeclarationSyntax>() ?? []
        let types = field.Ancestors().OfType<TypeDeclarationSyntax>()
        where types.Any(type => type.Arity > 0)
        from variable in field.Declaration.Variables
        select (types.First().Identifier.ValueText, variable.Identifier.ValueText);

    private static bool IsShared(INamedTypeSymbol? type) =>
        type is not null && (IsShared(type.ContainingType) || type.TypeArguments.Any(each => each is not ITypeParameterSymbol && (each.IsReferenceType || IsShared(each as INamedTypeSymbol))));

    private static bool WasBuilt(Solution built, INamedTypeSymbol type) =>
        built.Projects.Any(project => project.AssemblyName == type.ContainingAssembly.Name && project.GetCompilationAsync().Result!.ContainsSymbolsWithName(type.Name, SymbolFilter.Type));
}
