using System.Buffers.Binary;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;

namespace Sharpstep.Roslyn.Expressions;

/// <summary>
/// A copy of an assembly's metadata, edited so that code outside it binds as code inside one of its classes does. All that
/// the class may use is public, and what the compiler gave an unspeakable name has a speakable one of the same length.
/// To ignore accessibility altogether would change the meaning, as a private overload could win.
/// </summary>
internal sealed partial class OpenedMetadata
{
    private const int FieldFlagsOffset = 0;
    private const int MethodFlagsOffset = 6;

    /// <summary>Assemblies carry internal copies of the attributes that the compiler looks for here.</summary>
    private static readonly string[] CompilerNamespaces =
        ["System.Runtime.CompilerServices", "System.Diagnostics.CodeAnalysis", "Microsoft.CodeAnalysis"];

    private readonly byte[] copy;
    private readonly MetadataReader original;
    private readonly Dictionary<string, string> originalNames = [];

    /// <param name="insideType">The token of the class, or 0.</param>
    public unsafe OpenedMetadata(byte[] metadata, int insideType)
    {
        copy = GC.AllocateUninitializedArray<byte>(metadata.Length, pinned: true);
        metadata.CopyTo(copy, 0);
        fixed (byte* start = metadata)
        {
            original = new MetadataReader(start, metadata.Length);
            Open(insideType);
        }
        var address = (nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(copy));
        Metadata = AssemblyMetadata.Create(ModuleMetadata.CreateFromMetadata(address, copy.Length, () => GC.KeepAlive(copy)));
    }

    public AssemblyMetadata Metadata { get; }

    public string? OriginalName(string name) => originalNames.GetValueOrDefault(name);

    /// <summary>Gives back their real names to the types and members that a compiled assembly refers to.</summary>
    public static void RestoreNames(byte[] image, Func<string, string?> originalName)
    {
        using var pe = new PEReader([.. image]);
        var reader = pe.GetMetadataReader();
        var heap = pe.PEHeaders.MetadataStartOffset + reader.GetHeapMetadataOffset(HeapIndex.String);
        var names = reader.TypeReferences.Select(type => reader.GetTypeReference(type).Name)
            .Concat(reader.MemberReferences.Select(member => reader.GetMemberReference(member).Name));
        foreach (var name in names)
        {
            if (originalName(reader.GetString(name)) is { } real)
            {
                Encoding.UTF8.GetBytes(real, image.AsSpan(heap + MetadataTokens.GetHeapOffset(name)));
            }
        }
    }

    /// <summary>Anonymous types and delegates, closures, file-local types, and local functions. Roslyn needs the rest as it is.</summary>
    [GeneratedRegex(@"^<>(f__Anonymous|c__DisplayClass|[AF]\{)|^<[^>]*>F[0-9A-F]{64}__|>g__[^|]+\|[\d_]+$")]
    private static partial Regex Unspeakable();

    [GeneratedRegex(@"[\x00-\x7f-[\w`]]")]
    private static partial Regex Punctuation();

    private void Open(int insideType)
    {
        HashSet<TypeDefinitionHandle> inside = [], inherited = [];
        for (var type = MetadataTokens.TypeDefinitionHandle(insideType & 0xffffff); !type.IsNil; type = Definition(type).GetDeclaringType())
        {
            inside.Add(type);
            for (var ancestor = BaseOf(type); !ancestor.IsNil && inherited.Add(ancestor);)
            {
                ancestor = BaseOf(ancestor);
            }
        }
        Reach ReachOf(TypeDefinitionHandle type) =>
            inside.Contains(type) ? Reach.Private : inherited.Contains(type) ? Reach.Protected : Reach.Internal;

        foreach (var handle in original.TypeDefinitions)
        {
            var type = Definition(handle);
            OpenType(handle, ReachOf(type.GetDeclaringType()));
            Rename(type.Name);
            foreach (var field in type.GetFields())
            {
                OpenMember(Row(TableIndex.Field, field)[FieldFlagsOffset..], ReachOf(handle));
            }
            foreach (var method in type.GetMethods())
            {
                OpenMember(Row(TableIndex.MethodDef, method)[MethodFlagsOffset..], ReachOf(handle));
                Rename(original.GetMethodDefinition(method).Name);
            }
        }
        foreach (var type in inside)
        {
            HideFieldLikeEvents(Definition(type));
        }
    }

    /// <summary>Inside its class, such an event's name means its field.</summary>
    private void HideFieldLikeEvents(TypeDefinition type)
    {
        var fields = type.GetFields().Select(field => original.GetString(original.GetFieldDefinition(field).Name)).ToHashSet();
        var accessors = type.GetEvents().Select(original.GetEventDefinition)
            .Where(each => fields.Contains(original.GetString(each.Name)))
            .SelectMany(each => new[] { each.GetAccessors().Adder, each.GetAccessors().Remover });
        foreach (var accessor in accessors)
        {
            SetAccess(Row(TableIndex.MethodDef, accessor)[MethodFlagsOffset..], MethodAttributes.Private);
        }
    }

    private static void SetAccess(Span<byte> flags, MethodAttributes access) =>
        flags[0] = (byte)((flags[0] & ~(int)MethodAttributes.MemberAccessMask) | (int)access);

    private void OpenType(TypeDefinitionHandle handle, Reach reach)
    {
        var type = Definition(handle);
        var isOpen = (type.Attributes & TypeAttributes.VisibilityMask) switch
        {
            TypeAttributes.NotPublic => !CompilerNamespaces.Contains(original.GetString(type.Namespace)),
            TypeAttributes.NestedPrivate => reach >= Reach.Private,
            TypeAttributes.NestedFamily or TypeAttributes.NestedFamANDAssem => reach >= Reach.Protected,
            _ => true,
        };
        if (isOpen)
        {
            var visibility = type.IsNested ? TypeAttributes.NestedPublic : TypeAttributes.Public;
            var flags = (type.Attributes & ~TypeAttributes.VisibilityMask) | visibility;
            BinaryPrimitives.WriteInt32LittleEndian(Row(TableIndex.TypeDef, handle), (int)flags);
        }
    }

    /// <summary>Fields and methods keep their access in the same three bits.</summary>
    private static void OpenMember(Span<byte> flags, Reach reach)
    {
        var isOpen = ((MethodAttributes)flags[0] & MethodAttributes.MemberAccessMask) switch
        {
            MethodAttributes.Private or MethodAttributes.PrivateScope => reach >= Reach.Private,
            MethodAttributes.Family or MethodAttributes.FamANDAssem => reach >= Reach.Protected,
            _ => true,
        };
        if (isOpen)
        {
            SetAccess(flags, MethodAttributes.Public);
        }
    }

    private void Rename(StringHandle handle)
    {
        if (!original.StringComparer.StartsWith(handle, "<") || original.GetString(handle) is var name && !Unspeakable().IsMatch(name))
        {
            return;
        }
        var speakable = Punctuation().Replace(name, "_");
        originalNames[speakable] = name;
        Encoding.UTF8.GetBytes(speakable, copy.AsSpan(original.GetHeapMetadataOffset(HeapIndex.String) + MetadataTokens.GetHeapOffset(handle)));
    }

    /// <summary>Nil unless it is in this assembly.</summary>
    private TypeDefinitionHandle BaseOf(TypeDefinitionHandle type)
    {
        var handle = Definition(type).BaseType;
        if (handle.Kind == HandleKind.TypeSpecification && !handle.IsNil)
        {
            var signature = original.GetBlobReader(original.GetTypeSpecification((TypeSpecificationHandle)handle).Signature);
            // GENERICINST and CLASS come before the generic type.
            signature.Offset += 2;
            handle = signature.ReadTypeHandle();
        }
        return handle.Kind == HandleKind.TypeDefinition ? (TypeDefinitionHandle)handle : default;
    }

    private TypeDefinition Definition(TypeDefinitionHandle type) => original.GetTypeDefinition(type);

    private Span<byte> Row(TableIndex table, EntityHandle row) =>
        copy.AsSpan(original.GetTableMetadataOffset(table) + (MetadataTokens.GetRowNumber(row) - 1) * original.GetTableRowSize(table));

    /// <summary>How much of a type's members the class may use.</summary>
    private enum Reach
    {
        Internal,
        Protected,
        Private,
    }
}
