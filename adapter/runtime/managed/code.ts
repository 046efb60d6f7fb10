// Reflection objects and delegates, and the other types that the interpreter reads in place of the runtime.
import { since } from '../assumption';
import { layout } from './layout';

const without = 'Getters that need them are not evaluated until they are expanded.';
const withoutDelegates = 'A delegate shows as an object, and getters that call one are not evaluated until expanded.';

export const codeLayouts = {
  delegates: layout({
    what: 'a delegate with its invocation list in MulticastDelegate',
    without: withoutDelegates,
    versions: [8, 9, 10],
    isExact: true,
    types: {
      'System.Delegate': { _target: 'object', _methodBase: 'object', _methodPtr: 'nint', _methodPtrAux: 'nint' },
      'System.MulticastDelegate': { _invocationList: 'object', _invocationCount: 'nint' },
    },
  }),
  compactDelegates: layout({
    what: 'a delegate with one field for its invocation list or its method',
    without: withoutDelegates,
    versions: since(11),
    isExact: true,
    types: {
      'System.Delegate': {
        _helperObject: 'object',
        _target: 'object',
        _methodPtr: 'nint',
        _methodPtrAux: 'nint',
        _extraData: 'nint',
      },
      'System.Delegate+Wrapper': { Value: 'Delegate' },
    },
  }),
  typeHandles: layout({
    what: 'the handle in a Type',
    without: 'A Type shows as an object, and getters that use one are not evaluated until expanded.',
    types: {
      'System.RuntimeType': { m_handle: 'nint' },
      'System.RuntimeTypeHandle': { m_type: 'RuntimeType' },
    },
  }),
  memberObjects: layout({
    what: 'the handles and tokens in the members of reflection',
    without,
    types: {
      'System.Reflection.RuntimeMethodInfo': {
        m_handle: 'nint',
        m_declaringType: 'RuntimeType',
        m_methodAttributes: 'MethodAttributes',
        m_reflectedTypeCache: 'RuntimeTypeCache',
      },
      'System.Reflection.RuntimeConstructorInfo': {
        m_handle: 'nint',
        m_declaringType: 'RuntimeType',
        m_methodAttributes: 'MethodAttributes',
        m_reflectedTypeCache: 'RuntimeTypeCache',
      },
      'System.Reflection.RuntimeFieldInfo': {
        m_declaringType: 'RuntimeType',
        m_reflectedTypeCache: 'RuntimeTypeCache',
      },
      'System.Reflection.RtFieldInfo': { m_fieldHandle: 'nint' },
      'System.Reflection.MdFieldInfo': { m_tkField: 'int' },
      'System.Reflection.RuntimePropertyInfo': {
        m_token: 'int',
        m_declaringType: 'RuntimeType',
        m_reflectedTypeCache: 'RuntimeTypeCache',
      },
      'System.Reflection.RuntimeEventInfo': { m_addMethod: 'RuntimeMethodInfo' },
      'System.Reflection.ParameterInfo': { MemberImpl: 'MemberInfo', PositionImpl: 'int' },
      'System.RuntimeType+RuntimeTypeCache': { m_runtimeType: 'RuntimeType' },
    },
  }),
  dynamicMethods: layout({
    what: 'the IL and tokens of a DynamicMethod',
    without,
    types: {
      'System.Reflection.Emit.DynamicMethod': {
        _name: 'string',
        _returnType: 'RuntimeType',
        _parameterTypes: 'RuntimeType[]',
        _resolver: 'DynamicResolver',
        _dynamicILInfo: 'DynamicILInfo',
      },
      'System.Reflection.Emit.DynamicResolver': {
        m_code: 'byte[]',
        m_localSignature: 'byte[]',
        m_stackSize: 'int',
        m_exceptions: '__ExceptionInfo[]',
        m_scope: 'DynamicScope',
      },
      'System.Reflection.Emit.DynamicScope': { m_tokens: 'List<object>' },
      'System.Reflection.Emit.__ExceptionInfo': {
        m_startAddr: 'int',
        m_endAddr: 'int',
        m_endFinally: 'int',
        m_currentCatch: 'int',
        m_type: 'int[]',
        m_filterAddr: 'int[]',
        m_catchAddr: 'int[]',
        m_catchEndAddr: 'int[]',
      },
      'System.Reflection.Emit.GenericMethodInfo': { m_methodHandle: 'RuntimeMethodHandle' },
      'System.Reflection.Emit.GenericFieldInfo': { m_fieldHandle: 'RuntimeFieldHandle' },
      'System.Reflection.Emit.VarArgMethod': { m_method: 'RuntimeMethodInfo', m_dynamicMethod: 'DynamicMethod' },
      'System.RuntimeMethodHandle': { m_value: 'IRuntimeMethodInfo' },
      'System.RuntimeFieldHandle': { m_ptr: 'IRuntimeFieldInfo' },
    },
  }),
  cultures: layout({
    what: 'the names in a CultureInfo, a CompareInfo and a ResourceManager',
    without,
    types: {
      'System.Globalization.CultureInfo': { _name: 'string' },
      'System.Globalization.CompareInfo': { _sortName: 'string' },
      'System.Resources.ResourceManager': { BaseNameField: 'string', MainAssembly: 'Assembly' },
    },
  }),
  encoderSettings: layout({
    what: 'the bitmap of allowed characters in TextEncoderSettings',
    without,
    isExact: true,
    types: {
      'System.Text.Encodings.Web.TextEncoderSettings': { _allowedCodePointsBitmap: 'AllowedBmpCodePointsBitmap' },
      'System.Text.Encodings.Web.AllowedBmpCodePointsBitmap': { Bitmap: '<Bitmap>e__FixedBuffer' },
      'System.Text.Unicode.UnicodeRange': {
        '<FirstCodePoint>k__BackingField': 'int',
        '<Length>k__BackingField': 'int',
      },
    },
  }),
};
