using System.Text.Json;
using System.Text.Json.Serialization;

namespace Sharpstep.Roslyn;

/// <summary>A request cannot be met, for a reason that the user should read.</summary>
internal sealed class RefusalException(string message) : Exception(message);

internal sealed record NoBody;

/// <summary>Hands each request to the handler of its kind.</summary>
internal sealed class Server
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
    };

    private readonly Dictionary<string, Func<JsonElement, object>> handlers = [];

    public Server On<TBody>(string kind, Func<TBody, object> handler)
    {
        handlers.Add(kind, body => handler(body.Deserialize<TBody>(Json) ?? throw new JsonException("No body")));
        return this;
    }

    public void Serve(IEnumerable<string> lines, Stream output)
    {
        foreach (var line in lines)
        {
            using var request = JsonDocument.Parse(line);
            output.Write([.. JsonSerializer.SerializeToUtf8Bytes(Answer(request.RootElement), Json), (byte)'\n']);
        }
    }

    private Response Answer(JsonElement request)
    {
        var id = request.GetProperty("id").GetInt32();
        try
        {
            return new(id, Result: handlers[request.GetProperty("kind").ToString()](request.GetProperty("body")));
        }
        catch (RefusalException refusal)
        {
            return new(id, Refusal: refusal.Message);
        }
        catch (Exception error)
        {
            return new(id, Fault: error.ToString());
        }
    }

    private sealed record Response(int Id, object? Result = null, string? Refusal = null, string? Fault = null);
}
