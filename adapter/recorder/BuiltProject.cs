using System.Collections;
using System.Security.Cryptography;
using System.Text;
using Microsoft.Build.Execution;
using Microsoft.Build.Framework;

namespace Sharpstep.Recorder;

/// <summary>One project with one set of global properties, as the build saw it.</summary>
internal sealed class BuiltProject(string file, IEnumerable? globalProperties)
{
    public string File { get; } = file;

    public Dictionary<string, string> GlobalProperties { get; } = PropertiesIn(globalProperties);

    /// <summary>Some are only asked for their frameworks, or for the path of an assembly that must be there already.</summary>
    public bool IsBuilt { get; set; }

    public bool IsRestore => GlobalProperties.ContainsKey("MSBuildRestoreSessionId");

    /// <summary>A hash, as a property's value can be a secret.</summary>
    public string Key
    {
        get
        {
            var properties = GlobalProperties.Select(property => $"{property.Key}={property.Value}").Order(StringComparer.Ordinal);
            return Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join('\0', properties.Prepend(File)))));
        }
    }

    /// <summary>Their form depends on whether they came from another process.</summary>
    private static Dictionary<string, string> PropertiesIn(IEnumerable? entries)
    {
        var properties = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
        foreach (var entry in entries ?? Array.Empty<object>())
        {
            var (name, value) = entry switch
            {
                ProjectPropertyInstance property => (property.Name, property.EvaluatedValue),
                DictionaryEntry pair => ((string)pair.Key, pair.Value as string ?? ""),
                KeyValuePair<string, string> pair => (pair.Key, pair.Value),
                _ => ("", ""),
            };
            // An empty name fails the evaluation, and not the build.
            properties[name] = value;
        }
        return properties;
    }
}
