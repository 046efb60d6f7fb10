using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>Makes an assembly of what the user typed at a frame.</summary>
internal static class ExpressionCompiler
{
    private const string Value = Snippet.ValueVariable;

    public static CompileResult Compile(FrameContext frame, CompileRequest request)
    {
        var snippet = Snippet.Parse(request.Text, frame.ParseOptions, request.IsConsole);
        if (snippet.SyntaxErrors(frame.ParseOptions).FirstOrDefault() is { } syntaxError)
        {
            throw Mistakes.Refusal([syntaxError]);
        }
        var target = request.Target is null ? "var" : TargetType(frame, request.Target);
        var code = new Relocation(frame, snippet.AsBlock(target));
        var source = new FrameSource(frame, code);
        var (draft, leniency) = Bind(frame, source, code.Block);

        var locals = draft.Model.LookupSymbols(draft.Block.OpenBraceToken.SpanStart)
            .Where(symbol => symbol is ILocalSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction, IsGenericMethod: false })
            .OrderBy(symbol => symbol.Locations[0].SourceSpan.Start)
            .ToList();
        var (giving, result) = locals.Find(local => local.Name == Value) is ILocalSymbol value ? Give(value.Type) : default;
        var lasting = request.IsConsole ? Lasting(draft, locals.FindAll(local => local.Name != Value)) : [];
        var ending = giving + string.Concat(lasting.Select(local => $"__results.Declare(@{local.Name});"));
        if (ending.Length > 0 && draft.Block.DescendantNodes(node => !Snippet.IsFunction(node)).OfType<ReturnStatementSyntax>().Any())
        {
            throw new RefusalException("A 'return' here would skip the value, or the variables that are to last. Use 'break' or 'if'.");
        }
        return new(
            Emit(frame, source.Around($"{draft.Block.ToString()[..^1]}{ending}}}", leniency).Compilation),
            [.. source.Variables.Select(variable => variable.Description.Name)],
            result,
            snippet.AsExpression(frame.ParseOptions),
            [.. lasting.Select(local => new Declaration(Snippet.AsTyped(local.Name), NamesIn((local as ILocalSymbol)?.Type)))],
            request.WantsResident ? frame.View.Resident : null);
    }

    private static string TargetType(FrameContext frame, TypeDescription target) =>
        frame.Resolve(target) is { } type && Spelling.IsSpeakable(type)
            ? Spelling.Of(type)
            : throw new RefusalException("The variable's type has no name that C# can write, so it takes only what needs no compiler.");

    private static (Draft, Leniency) Bind(FrameContext frame, FrameSource source, string block)
    {
        var leniency = Leniency.None;
        while (true)
        {
            var draft = source.Around(block, leniency);
            var errors = draft.Model.GetDiagnostics().Where(Mistakes.IsError).ToList();
            var wanted = leniency | Leniencies.For(errors);
            if (wanted != leniency)
            {
                (block, leniency) = (Pinning.Apply(frame, draft, errors), wanted);
            }
            else if (AnonymousTypes.Changes(frame, draft) is { Count: > 0 } changes)
            {
                block = Edits.Apply(block, changes, draft.Block.SpanStart);
            }
            else if (WithTypedValue(draft) is { } typed)
            {
                block = typed;
            }
            else
            {
                return errors.Count == 0 ? (draft, leniency) : throw Mistakes.Refusal(errors);
            }
        }
    }

    /// <summary>Some expressions are worth evaluating though <c>var</c> cannot take them.</summary>
    private static string? WithTypedValue(Draft draft)
    {
        if (draft.Block.Statements.LastOrDefault() is not LocalDeclarationStatementSyntax { Declaration: var declaration }
            || declaration.Variables is not [{ Identifier.Text: Value, Initializer.Value: ParenthesizedExpressionSyntax { Expression: var value } }])
        {
            return null;
        }
        TextChange? change = (value, draft.Model.GetTypeInfo(value).Type) switch
        {
            // The target is known as the type that a type parameter stands for in this call.
            (not CastExpressionSyntax, ITypeParameterSymbol) when !declaration.Type.IsVar => new(value.Span, $"({declaration.Type})(object)({value})"),
            _ when !declaration.Type.IsVar => null,
            (_, { SpecialType: SpecialType.System_Void }) => new(declaration.Span, value.ToString()),
            (_, IDynamicTypeSymbol) or (LiteralExpressionSyntax { Token.Text: "null" }, _) => new(declaration.Type.Span, "object"),
            (CollectionExpressionSyntax, _) => new(value.Span, $"{FrameSource.Results}.ArrayOf({value})"),
            _ => null,
        };
        return change is { } edit ? Edits.Apply(draft.Block.ToString(), [edit], draft.Block.SpanStart) : null;
    }

    /// <summary>A span cannot leave the call, so its items do, and the debugger makes a span of them again.</summary>
    private static (string Statement, ResultDescription? Result) Give(ITypeSymbol type) => type switch
    {
        { IsRefLikeType: true, Name: "Span" or "ReadOnlySpan" } => ($"__results.Give({Value}.ToArray());", new(null, type.Name)),
        IPointerTypeSymbol => ($"__results.Give((nint){Value});", new(null, null)),
        _ when Symbols.FitsOnHeap(type) => ($"__results.Give({Value});", new(NamesIn(type), null)),
        _ => throw new RefusalException($"A {type} cannot outlive the call that makes it. Ask for one of its members."),
    };

    /// <summary>A pattern's variable has a value only where the pattern matched.</summary>
    private static List<ISymbol> Lasting(Draft draft, List<ISymbol> locals)
    {
        if (locals.Count == 0)
        {
            return locals;
        }
        var assigned = draft.Model.AnalyzeDataFlow(draft.Block.Statements[0], draft.Block.Statements[^1])!.DefinitelyAssignedOnExit;
        var lasting = locals.FindAll(local => local is not ILocalSymbol { IsConst: false } || assigned.Contains(local, SymbolEqualityComparer.Default));
        return lasting.OfType<ILocalSymbol>().FirstOrDefault(local => !Symbols.FitsOnHeap(local.Type)) is { } onStack
            ? throw new RefusalException($"'{onStack.Name}' cannot last for the run, as a {onStack.Type} lives on the stack. Put the statements in braces.")
            : lasting;
    }

    private static TupleNames? NamesIn(ITypeSymbol? type)
    {
        var named = type as INamedTypeSymbol;
        var inner = type is IArrayTypeSymbol array ? [array.ElementType] : Symbols.Enclosing(named).Reverse().SelectMany(each => each.TypeArguments);
        var elements = named?.IsTupleType == true ? named.TupleElements : [];
        var names = new TupleNames(
            [.. elements.Select(element => element.Name == element.CorrespondingTupleField?.Name ? null : element.Name)],
            [.. inner.Select(NamesIn)]);
        return names.Elements.Any(name => name is not null) || names.Inner.Any(each => each is not null) ? names : null;
    }

    private static byte[] Emit(FrameContext frame, CSharpCompilation compilation)
    {
        using var stream = new MemoryStream();
        var emitted = compilation.Emit(stream);
        var image = emitted.Success ? stream.ToArray() : throw Mistakes.Refusal(emitted.Diagnostics);
        OpenedMetadata.RestoreNames(image, frame.OriginalName);

        // A load context holds only one assembly of a name.
        var shared = Encoding.ASCII.GetBytes(ProgramViews.AssemblyName);
        var unique = Encoding.ASCII.GetBytes(ProgramViews.AssemblyPrefix + RandomNumberGenerator.GetHexString(16));
        for (var rest = image.AsSpan(); rest.IndexOf(shared) is >= 0 and var start; rest = rest[(start + shared.Length)..])
        {
            unique.CopyTo(rest[start..]);
        }
        return image;
    }
}
