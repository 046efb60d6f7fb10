// engine/hot-reload/protocol.ts is the other side. Lines and columns count from 1.
namespace Sharpstep.Deltas;

/// <summary>Without bytes, the file is gone.</summary>
internal sealed record SourceFile(string Path, byte[]? Bytes);

/// <summary>An assembly as the program has it. Its symbols are inside it where there is no <paramref name="Pdb"/>.</summary>
internal sealed record BuiltAssembly(string Name, byte[] Image, byte[]? Pdb);

internal sealed record LoadRequest(SourceFile[] Sources, BuiltAssembly[] Assemblies, long BuiltAt);

internal sealed record Span(int Line, int Column, int EndLine, int EndColumn);

/// <summary><paramref name="Progress"/> is <c>notBegun</c>, <c>begun</c> or <c>calling</c>.</summary>
internal sealed record ActiveStatement(Guid Mvid, int Method, string Path, Span Span, string Progress);

/// <summary><paramref name="Changes"/> are those since the last request.</summary>
internal sealed record EmitRequest(SourceFile[] Changes, string[] Capabilities, ActiveStatement[] ActiveStatements);

internal sealed record Problem(string Code, string Severity, string Message, string? Path = null, Span? Span = null);

/// <summary>From the old <paramref name="Line"/> on, code that has not changed has moved by <paramref name="Lines"/>.</summary>
internal sealed record LineShift(string Path, int Line, int Lines);

/// <summary>Where the active statement with this index in the request is now.</summary>
internal sealed record MovedStatement(int Index, Span Span);

internal sealed record Update(
    Guid Mvid, byte[] Metadata, byte[] Il, byte[] Pdb, int[] Types, LineShift[] LineShifts, MovedStatement[] ActiveStatements);

/// <summary><paramref name="Status"/> is <c>ready</c>, <c>failed</c> or <c>restartNeeded</c>.</summary>
internal sealed record Emitted(string Status, Problem[] Problems, Update[] Updates, SourceFile[] Generated)
{
    public static Emitted RestartNeeded(params Problem[] problems) => new("restartNeeded", problems, [], []);
}

internal sealed record HookRequest(string Address, string Path);
