import { since } from '../assumption';
import { type Fields, layout } from './layout';

const without = 'They show as their own debugger attributes or ToString say, or as plain fields.';

/** The eighth part of a tuple is the tuple of the rest. */
function tuple(arity: number): [string, Fields] {
  const parts = Array.from({ length: arity }, (_, index): [string, string] =>
    index < 7 ? [`m_Item${index + 1}`, `T${index + 1}`] : ['m_Rest', 'TRest'],
  );
  return [`System.Tuple\`${arity}`, Object.fromEntries(parts)];
}

export const valueLayouts = {
  nullables: layout({
    what: 'the fields of a Nullable',
    without: 'It shows as an object, and expressions cannot use what it holds.',
    isExact: true,
    types: {
      'System.Nullable`1': { hasValue: 'bool', value: 'T' },
    },
  }),
  decimals: layout({
    what: 'the bits of a decimal',
    without: 'It shows as its ToString says, and expressions cannot compute with it.',
    isExact: true,
    types: {
      'System.Decimal': { _flags: 'int', _hi32: 'uint', _lo64: 'ulong' },
    },
  }),
  numbers: layout({
    what: 'the bits of Half, Int128, UInt128 and Guid',
    without,
    isExact: true,
    types: {
      'System.Half': { _value: 'ushort' },
      'System.Int128': { _lower: 'ulong', _upper: 'ulong' },
      'System.UInt128': { _lower: 'ulong', _upper: 'ulong' },
      'System.Guid': {
        _a: 'int',
        _b: 'short',
        _c: 'short',
        _d: 'byte',
        _e: 'byte',
        _f: 'byte',
        _g: 'byte',
        _h: 'byte',
        _i: 'byte',
        _j: 'byte',
        _k: 'byte',
      },
    },
  }),
  bigIntegers: layout({
    what: 'a BigInteger as a sign and words of 32 bits',
    without,
    versions: [8, 9, 10],
    isExact: true,
    types: {
      'System.Numerics.BigInteger': { _sign: 'int', _bits: 'uint[]' },
    },
  }),
  wideBigIntegers: layout({
    what: 'a BigInteger as a sign and words of a pointer’s size',
    without,
    versions: since(11),
    isExact: true,
    types: {
      'System.Numerics.BigInteger': { _sign: 'int', _bits: 'nuint[]' },
    },
  }),
  times: layout({
    what: 'the ticks of dates and times',
    without,
    isExact: true,
    types: {
      'System.DateTime': { _dateData: 'ulong' },
      'System.DateTimeOffset': { _dateTime: 'DateTime', _offsetMinutes: 'short | int' },
      'System.TimeSpan': { _ticks: 'long' },
      'System.DateOnly': { _dayNumber: 'int | uint' },
      'System.TimeOnly': { _ticks: 'long | ulong' },
    },
  }),
  texts: layout({
    what: 'the fields of StringBuilder, Uri and Version',
    without,
    types: {
      'System.Text.StringBuilder': {
        m_ChunkChars: 'char[]',
        m_ChunkPrevious: 'StringBuilder',
        m_ChunkLength: 'int',
        m_ChunkOffset: 'int',
      },
      'System.Uri': { _string: 'string', _originalUnicodeString: 'string' },
      'System.Version': { _Major: 'int', _Minor: 'int', _Build: 'int', _Revision: 'int' },
    },
  }),
  pairs: layout({
    what: 'the fields of pairs and of the Tuple classes',
    without,
    types: {
      'System.Collections.Generic.KeyValuePair`2': { key: 'TKey', value: 'TValue' },
      'System.Collections.DictionaryEntry': { _key: 'object', _value: 'object' },
      ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map(tuple)),
    },
  }),
  indexes: layout({
    what: 'the bits of an Index',
    without: 'Expressions cannot index with a variable of that type.',
    isExact: true,
    types: {
      'System.Index': { _value: 'int' },
    },
  }),
  taskResults: layout({
    what: 'the status, result and exception of a Task, a ValueTask and a Lazy',
    without,
    types: {
      'System.Threading.Tasks.Task': { m_stateFlags: 'int', m_contingentProperties: 'ContingentProperties' },
      'System.Threading.Tasks.Task`1': { m_result: 'TResult' },
      'System.Threading.Tasks.Task+ContingentProperties': { m_exceptionsHolder: 'TaskExceptionHolder' },
      'System.Threading.Tasks.TaskExceptionHolder': { m_faultExceptions: 'List<ExceptionDispatchInfo>' },
      'System.Runtime.ExceptionServices.ExceptionDispatchInfo': { _exception: 'Exception' },
      'System.Threading.Tasks.ValueTask': { _obj: 'object' },
      'System.Threading.Tasks.ValueTask`1': { _obj: 'object', _result: 'TResult' },
      'System.Lazy`1': { _state: 'LazyHelper', _value: 'T' },
    },
  }),
  jsonDocuments: layout({
    what: 'the table of tokens of a JsonDocument',
    without,
    types: {
      'System.Text.Json.JsonElement': { _parent: 'JsonDocument', _idx: 'int' },
      'System.Text.Json.JsonDocument': { _utf8Json: 'ReadOnlyMemory<byte>', _parsedData: 'MetadataDb' },
      'System.Text.Json.JsonDocument+MetadataDb': { _data: 'byte[]' },
      'System.Text.Json.JsonDocument+DbRow': {
        _location: 'int',
        _sizeOrLengthUnion: 'int',
        _numberOfRowsAndTypeUnion: 'int',
      },
    },
  }),
  configurations: layout({
    what: 'the providers of an IConfiguration',
    without,
    types: {
      'Microsoft.Extensions.Configuration.ConfigurationRoot': { _providers: 'IList<IConfigurationProvider>' },
      'Microsoft.Extensions.Configuration.ConfigurationManager': {
        _providerManager: 'ReferenceCountedProviderManager',
      },
      'Microsoft.Extensions.Configuration.ReferenceCountedProviderManager': {
        _refCountedProviders: 'ReferenceCountedProviders',
      },
      'Microsoft.Extensions.Configuration.ReferenceCountedProviders+ActiveReferenceCountedProviders': {
        _providers: 'List<IConfigurationProvider>',
      },
      'Microsoft.Extensions.Configuration.ConfigurationSection': { _root: 'IConfigurationRoot', _path: 'string' },
      'Microsoft.Extensions.Configuration.ConfigurationProvider': {
        '<Data>k__BackingField': 'IDictionary<string, string>',
      },
      'Microsoft.Extensions.Configuration.ChainedConfigurationProvider': { _config: 'IConfiguration' },
    },
  }),
  exceptions: layout({
    what: 'the message, causes and trace of an exception',
    without: 'A stop at an exception lists no inner ones, and a getter that throws is not evaluated.',
    types: {
      'System.Exception': {
        _message: 'string',
        _innerException: 'Exception',
        _source: 'string',
        _xcode: 'int',
        _stackTrace: 'byte[] | object',
        _remoteStackTraceString: 'string',
      },
      'System.AggregateException': { _innerExceptions: 'Exception[]' },
    },
  }),
  threadNames: layout({
    what: 'the name of a Thread',
    without: 'Threads go by their ids.',
    types: {
      'System.Threading.Thread': { _name: 'string' },
    },
  }),
};
