// adapter/expressions/roslyn/protocol.ts says what each field means.
using Sharpstep.Roslyn.Assemblies;

namespace Sharpstep.Roslyn.Expressions;

internal sealed record TypeDescription(
    string Kind,
    string? Assembly,
    int Token,
    string? Name,
    TypeDescription[]? Args,
    string?[]? Elements,
    int Rank,
    bool[]? Refs,
    int Convention);

internal sealed record ImportDescription(string? Alias, string? Namespace, TypeDescription? Type);

internal sealed record VariableDescription(string Name, TypeDescription Type, string? Constant = null, bool IsReadOnly = false);

internal sealed record FrameDescription(
    LoadedAssembly[] Assemblies,
    string[] Folders,
    string Home,
    int ContainingType,
    int Owner,
    int Method,
    string Member,
    string? File,
    ImportDescription[] Imports,
    Dictionary<string, string[]> Aliases,
    VariableDescription[] Variables);

internal sealed record CompileRequest(
    FrameDescription Frame,
    string Text,
    bool IsConsole,
    TypeDescription? Target,
    Dictionary<string, TypeDescription[]?> RuntimeTypes,
    Dictionary<string, string> Functions,
    bool WantsResident);

internal sealed record RuntimeTypeQuestions(string[] Receivers);

internal sealed record TupleNames(string?[] Elements, TupleNames?[] Inner);

internal sealed record ResultDescription(TupleNames? TupleNames, string? Span);

internal sealed record Declaration(string Name, TupleNames? TupleNames, bool IsConstant, bool IsDynamic);

internal sealed record ExpressionText(string Text, bool IsPrimary);

internal sealed record CompileResult(
    byte[] Image,
    string[] Variables,
    ResultDescription? Result,
    ExpressionText? Expression,
    bool Assigns,
    Declaration[] Declarations,
    Dictionary<string, string> Functions,
    string[] Captured,
    byte[]? Resident);

internal sealed record CompleteRequest(FrameDescription Frame, string Text);

internal sealed record Completion(string Label, string Kind, string? Detail);
