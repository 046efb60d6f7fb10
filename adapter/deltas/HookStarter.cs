using System.IO.Pipes;
using System.Text;

namespace Sharpstep.Deltas;

internal sealed record HookState(bool IsOver, string? Error);

/// <summary>
/// Has the program run the hook, by the command <c>ApplyStartupHook</c> of its diagnostic port. A runtime that has started
/// runs the hook at once, on a thread of its own, so none of the program's threads is needed.
/// </summary>
internal sealed class HookStarter
{
    private const int HeaderSize = 20;
    private const int ConnectLimitMs = 5000;
    private const string PipePrefix = @"\\.\pipe\";

    private Task<int> last = Task.FromResult(0);

    public HookState State => new(
        last.IsCompleted,
        last.Exception?.GetBaseException().Message ?? (last is { IsCompleted: true, Result: < 0 } ? $"0x{last.Result:x8}" : null));

    public HookState Start(HookRequest request)
    {
        last = Task.Run(() => Send(request));
        return State;
    }

    private static int Send(HookRequest request)
    {
        // On Unix, a pipe whose name is a path is the socket there.
        using var port = new NamedPipeClientStream(request.Address.Replace(PipePrefix, "", StringComparison.Ordinal));
        port.Connect(ConnectLimitMs);
        var path = Encoding.Unicode.GetBytes($"{request.Path}\0");
        var size = BitConverter.GetBytes((ushort)(HeaderSize + sizeof(int) + path.Length));
        port.Write([.. "DOTNET_IPC_V1\0"u8, .. size, 4, 7, 0, 0, .. BitConverter.GetBytes(path.Length / 2), .. path]);
        var answer = new byte[HeaderSize + sizeof(int)];
        port.ReadExactly(answer);
        return BitConverter.ToInt32(answer, HeaderSize);
    }
}
