using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Deltas;

/// <summary>
/// Roslyn compiles only the members whose text has changed. One that has not would go on calling a method that is deleted, or
/// has another signature now, and throw; or it would pass over a new overload. It does compile a member whose columns have
/// moved, and so a space is put beside each name that means something else now.
/// </summary>
internal static class StaleCalls
{
    private static readonly SymbolDisplayFormat Signature = SymbolDisplayFormat.CSharpErrorMessageFormat
        .AddMemberOptions(SymbolDisplayMemberOptions.IncludeType | SymbolDisplayMemberOptions.IncludeRef | SymbolDisplayMemberOptions.IncludeModifiers);

    public static Solution Touch(Solution before, Solution after)
    {
        var touched = after;
        var graph = after.GetProjectDependencyGraph();
        var names = after.GetChanges(before).GetProjectChanges()
            .SelectMany(changes => RedeclaredNames(changes).SelectMany(name =>
                graph.GetProjectsThatTransitivelyDependOnThisProject(changes.ProjectId).Append(changes.ProjectId).Select(project => (project, name))))
            .ToLookup(each => each.project, each => each.name);
        foreach (var group in names)
        {
            foreach (var document in after.GetProject(group.Key)!.Documents)
            {
                var text = document.GetTextAsync().Result;
                var plain = text.ToString();
                var mentioned = group.Where(name => plain.Contains(name, StringComparison.Ordinal)).ToHashSet();
                var spaces = mentioned.Count > 0 && before.GetDocument(document.Id) is { } old ? SpacesIn(old, document, mentioned) : [];
                touched = spaces.Count == 0 ? touched : touched.WithDocumentText(document.Id, text.WithChanges(spaces));
            }
        }
        return touched;
    }

    private static SyntaxNode? RootOf(Document? document) => document?.GetSyntaxRootAsync().Result;

    private static IEnumerable<string> RedeclaredNames(ProjectChanges changes)
    {
        var ids = changes.GetChangedDocuments().Concat(changes.GetAddedDocuments()).Concat(changes.GetRemovedDocuments()).ToList();
        var declarations = ids.SelectMany(id => DeclarationsIn(RootOf(changes.OldProject.GetDocument(id)))).ToHashSet();
        declarations.SymmetricExceptWith(ids.SelectMany(id => DeclarationsIn(RootOf(changes.NewProject.GetDocument(id)))));
        return declarations.Select(each => each.Name).Distinct();
    }

    private static IEnumerable<MemberDeclarationSyntax> MembersIn(SyntaxNode? root) =>
        root?.DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax or BaseTypeDeclarationSyntax)
            .OfType<MemberDeclarationSyntax>() ?? [];

    private static string TypeAround(SyntaxNode member) =>
        string.Join('.', member.Ancestors().OfType<BaseTypeDeclarationSyntax>().Select(type => type.Identifier.ValueText));

    private static IEnumerable<(string Name, string Header)> DeclarationsIn(SyntaxNode? root) =>
        MembersIn(root).SelectMany(member =>
        {
            (SyntaxToken Name, string Shape)[] declared = member switch
            {
                MethodDeclarationSyntax method => [(method.Identifier, $"{method.ReturnType}{method.TypeParameterList}{method.ParameterList}")],
                ConstructorDeclarationSyntax constructor => [(constructor.Identifier, $"{constructor.ParameterList}")],
                PropertyDeclarationSyntax property => [(property.Identifier, $"{property.Type}{property.AccessorList?.Accessors.Count ?? 1}")],
                BaseFieldDeclarationSyntax field => [.. field.Declaration.Variables.Select(each => (each.Identifier, $"{field.Declaration.Type}"))],
                TypeDeclarationSyntax type => [(type.Identifier, $"{type.ParameterList}")],
                _ => [],
            };
            return declared.Select(each => (each.Name.ValueText, $"{TypeAround(member)} {member.Modifiers} {each.Shape}"));
        });

    private static List<TextChange> SpacesIn(Document before, Document after, HashSet<string> names)
    {
        static IEnumerable<MemberDeclarationSyntax> Leaves(Document document) =>
            MembersIn(RootOf(document)).Where(member => member is not (BaseNamespaceDeclarationSyntax or BaseTypeDeclarationSyntax));
        static string Key(SyntaxNode member) => $"{TypeAround(member)} {string.Join(' ', member.DescendantTokens())}";
        IEnumerable<SimpleNameSyntax> Uses(SyntaxNode member) =>
            member.DescendantNodes().OfType<SimpleNameSyntax>().Where(name => names.Contains(name.Identifier.ValueText));

        var unchanged = Leaves(before).Where(member => Uses(member).Any()).ToLookup(Key);
        var (oldModel, newModel) = (before.GetSemanticModelAsync().Result!, after.GetSemanticModelAsync().Result!);
        var uses =
            from member in Leaves(after)
            where Uses(member).Any()
            from old in unchanged[Key(member)].Take(1)
            from pair in Uses(old).Zip(Uses(member))
            where MeaningOf(pair.First, oldModel) != MeaningOf(pair.Second, newModel)
            select pair.Second.Identifier;
        return [.. uses.Select(name => new TextChange(new TextSpan(IsLastOnItsLine(name) ? name.SpanStart : name.Span.End, 0), " "))];
    }

    /// <summary>A space after such a name would move nothing that belongs to the member's body.</summary>
    private static bool IsLastOnItsLine(SyntaxToken name) =>
        name.GetNextToken().IsKind(SyntaxKind.SemicolonToken) || name.TrailingTrivia.Any(SyntaxKind.EndOfLineTrivia);

    private static string? MeaningOf(SimpleNameSyntax name, SemanticModel model)
    {
        var type = name.Parent is QualifiedNameSyntax qualified && qualified.Right == name ? qualified : (SyntaxNode)name;
        return model.GetSymbolInfo(type.Parent as ObjectCreationExpressionSyntax ?? (SyntaxNode)name).Symbol?.ToDisplayString(Signature);
    }
}
