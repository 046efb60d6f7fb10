using ICSharpCode.Decompiler.CSharp;
using ICSharpCode.Decompiler.CSharp.Syntax;
using ICSharpCode.Decompiler.IL;
using ICSharpCode.Decompiler.Semantics;
using SwitchSection = ICSharpCode.Decompiler.CSharp.Syntax.SwitchSection;

namespace Sharpstep.Roslyn.Decompiling;

/// <summary>
/// Which variable of the text each slot, or field of a state machine, holds at each statement. The decompiler makes several
/// variables of a slot whose values have nothing to do with each other, and then only one of them may be shown at a time.
/// </summary>
internal sealed class LocalNames(SyntaxTree tree)
{
    private readonly ILookup<ILFunction?, Local> byFunction = tree.Descendants
        .SelectMany(node => node.Annotations.OfType<ILVariableResolveResult>().Select(each => (each.Variable, Node: node)))
        .Where(mention => mention.Variable.Kind != VariableKind.Parameter && Storage.Of(mention.Variable) is not null)
        .Where(mention => mention.Node is not VariableInitializer { Initializer: null, Parent: VariableDeclarationStatement } && !mention.Node.StartLocation.IsEmpty)
        .GroupBy(mention => mention.Variable, mention => mention.Node)
        .Select(mentions => new Local(mentions.Key, [.. mentions]))
        .ToLookup(local => local.Variable.Function);

    public IEnumerable<NamedLocal> In(ILFunction function, List<Point> points, int codeSize)
    {
        // Hidden code counts to the statement before it.
        var statements = points.FindAll(point => !point.Hidden);
        foreach (var sharers in byFunction[function].GroupBy(local => Storage.Of(local.Variable)!))
        {
            var holders = statements.ConvertAll(statement => HolderAt(statement, sharers));
            for (int first = 0, next = 1; first < holders.Count; first = next++)
            {
                while (next < holders.Count && holders[next] == holders[first])
                {
                    next++;
                }
                if (holders[first]?.Variable.Name is { } name)
                {
                    var end = next < statements.Count ? statements[next].Offset : codeSize;
                    yield return new(name, sharers.Key.Slot, sharers.Key.Field, statements[first].Offset, end);
                }
            }
        }
    }

    private static Local? HolderAt(Point statement, IEnumerable<Local> sharers)
    {
        var start = new TextLocation(statement.Line, statement.Column);
        var end = new TextLocation(statement.EndLine, statement.EndColumn);
        return sharers
            .Where(local => local.Mentions[0] < start && start < local.ScopeEnd)
            .MaxBy(local => local.Mentions.Last(mention => mention < end));
    }

    private sealed record Storage(int? Slot, string? Field)
    {
        /// <summary>Null for a value that is only ever on the evaluation stack, or is in a closure.</summary>
        public static Storage? Of(ILVariable variable) => variable switch
        {
            { StateMachineField: { } field } => new(null, field.Name),
            { Kind: VariableKind.ExceptionStackSlot or VariableKind.StackSlot or VariableKind.NamedArgument } => null,
            { Index: { } slot } => new(slot, null),
            _ => null,
        };
    }

    private sealed class Local(ILVariable variable, AstNode[] nodes)
    {
        public ILVariable Variable { get; } = variable;

        /// <summary>In order.</summary>
        public TextLocation[] Mentions { get; } = [.. nodes.Select(node => node.StartLocation).Order()];

        public TextLocation ScopeEnd { get; } = nodes.Max(node => node.AncestorsAndSelf.FirstOrDefault(IsScope)?.EndLocation ?? node.EndLocation);

        private static bool IsScope(AstNode node) => node
            is BlockStatement or ForStatement or ForeachStatement or UsingStatement { IsEnhanced: false } or FixedStatement
            or CatchClause or SwitchSection or LambdaExpression or EntityDeclaration;
    }
}
