// adapter/expressions/roslyn/protocol.ts says what each field means.
namespace Sharpstep.Roslyn.Decompiling;

internal sealed record DecompileRequest(Guid Mvid, string? Path, byte[]? Image, bool IsMapped, bool IsOptimized, string[] Folders, int Type);

internal sealed record DecompiledType(string Text, string[] Usings, DecompiledMethod[] Methods);

internal sealed record DecompiledMethod(int Token, Point[] Points, NamedLocal[] Locals, AsyncSteps? Async);

internal sealed record Point(int Offset, bool Hidden, int Line, int Column, int EndLine, int EndColumn);

internal sealed record NamedLocal(string Name, int? Slot, string? Field, int Start, int End);

internal sealed record AsyncSteps(AwaitSite[] Awaits);

internal sealed record AwaitSite(int YieldOffset, int ResumeOffset);
