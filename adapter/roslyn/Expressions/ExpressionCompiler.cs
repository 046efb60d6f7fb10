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

    /// <summary>Gives a <see cref="CompileResult"/>, or the <see cref="RuntimeTypeQuestions"/> that must be answered first.</summary>
    public static object Compile(FrameContext frame, CompileRequest request)
    {
        try
        {
            return CompileAsItIs(frame, request);
        }
        catch (RefusalException refusal) when (Mistakes.WantsNewerLanguage(refusal) && frame.InNewestLanguage() is { } newest)
        {
            return CompileAsItIs(newest, request);
        }
    }

    private static object CompileAsItIs(FrameContext frame, CompileRequest request)
    {
        var snippet = Snippet.Parse(request.Text, frame.ParseOptions, request.IsConsole);
        if (snippet.SyntaxErrors(frame.ParseOptions).FirstOrDefault() is { } syntaxError)
        {
            throw Mistakes.Refusal([syntaxError]);
        }
        var target = request.Target is null ? "var" : TargetType(frame, request.Target);
        var functions = LastingNames.FunctionsIn(snippet, frame.ParseOptions);
        var earlier = request.Functions.Where(each => !functions.ContainsKey(each.Key)).Select(each => each.Value);
        var code = new Relocation(frame, (snippet with { Statements = string.Concat(earlier) + snippet.Statements }).AsBlock(target));
        var runtimeTypes = new RuntimeTypes(frame, code, request.RuntimeTypes);
        if (Bind(frame, code, runtimeTypes) is not var (source, draft, leniency))
        {
            return new RuntimeTypeQuestions([.. runtimeTypes.Questions]);
        }

        var locals = draft.Model.LookupSymbols(draft.Block.OpenBraceToken.SpanStart)
            .Where(symbol => symbol is ILocalSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction, IsGenericMethod: false })
            .OrderBy(symbol => symbol.Locations[0].SourceSpan.Start)
            .ToList();
        var (giving, result) = locals.Find(local => local.Name == Value) is ILocalSymbol value ? Give(value) : default;
        var lasting = new LastingNames(draft, request.IsConsole ? locals.FindAll(local => local.Name != Value) : []);
        var ending = giving + lasting.Statements;
        if (ending.Length > 0 && draft.Block.DescendantNodes(node => !Snippet.IsFunction(node)).OfType<ReturnStatementSyntax>().Any())
        {
            throw new RefusalException("A 'return' here would skip the value, or the variables that are to last. Use 'break' or 'if'.");
        }
        var expression = snippet.AsExpression(frame.ParseOptions);
        var captured = request.IsConsole && expression is null ? LastingNames.InFunctions(draft.Block) : [];
        return new CompileResult(
            Emit(frame, source.Around($"{RuntimeTypes.WithoutMarks(draft.Block.ToString())[..^1]}{ending}}}", leniency).Compilation),
            [.. source.Variables.Select(variable => variable.Description.Name)],
            result,
            expression,
            Snippet.Assigns(draft.Block),
            [.. lasting.Declarations],
            functions,
            [.. source.Variables.Where(variable => captured.Contains(variable.Name)).Select(variable => variable.Description.Name)],
            request.WantsResident ? frame.View.Resident : null);
    }

    private static string TargetType(FrameContext frame, TypeDescription target) =>
        frame.Resolve(target) is { } type && Spelling.IsSpeakable(type)
            ? Spelling.Of(type)
            : throw new RefusalException("The variable's type has no name that C# can write, so it takes only what needs no compiler.");

    /// <summary>Null while there are questions about runtime types.</summary>
    private static (FrameSource, Draft, Leniency)? Bind(FrameContext frame, Relocation code, RuntimeTypes runtimeTypes)
    {
        var (block, leniency) = (code.Block, Leniency.None);
        while (true)
        {
            var source = new FrameSource(frame, code);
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
            else if (errors.Count == 0)
            {
                return (source, draft, leniency);
            }
            else if (runtimeTypes.Changes(draft, errors) is { Count: > 0 } casts)
            {
                block = Edits.Apply(block, casts, draft.Block.SpanStart);
            }
            else
            {
                return runtimeTypes.Questions.Count > 0 ? null : throw Mistakes.Refusal(errors);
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
    private static (string Statement, ResultDescription? Result) Give(ILocalSymbol value) => value.Type switch
    {
        { IsRefLikeType: true, Name: "Span" or "ReadOnlySpan" } => ($"__results.Add(new[] {{ {Value}.ToArray() }});", new(null, value.Type.Name)),
        var type when Symbols.FitsOnHeap(type) => (LastingNames.HandingOut(value, isCaptured: false), new(LastingNames.NamesIn(type), null)),
        var type => throw new RefusalException($"A {type} cannot outlive the call that makes it. Ask for one of its members."),
    };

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
