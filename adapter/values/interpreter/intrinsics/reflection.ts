// Questions about a type that its metadata answers. They work too for a type that the runtime has not loaded.
import { needsRuntime } from '../../../errors/interpreter';
import { addressIn } from '../../../target/memory';
import { isRefLike } from '../../../target/types/fields';
import { typeName } from '../../../target/types/names';
import { isComplete, namedPart, type NamedType, type Type } from '../../../target/types/type';
import { reflectionName } from '../reflection-names';
import { asStruct, type Slot } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';
import { elementTypeCode } from './element-types';

type Answer = Slot | boolean;

/** Public, sealed and serializable. */
const arrayAttributes = 0x2101;

function subject(call: Call): Exclude<Type, { kind: 'opaque' }> {
  const type = call.type(0);
  if (type.kind === 'opaque') throw needsRuntime(`the type ${type.name}`);
  return type;
}

/** A question whose answer is `otherwise` for an array. */
function ofNamed(answer: (type: NamedType, call: Call) => Answer, otherwise: Answer = false): Intrinsic {
  return (call) => {
    const type = subject(call);
    return type.kind === 'named' ? answer(type, call) : otherwise;
  };
}

const innermost = (type: Type): Type => (type.kind === 'array' ? innermost(type.element) : type);

const isDefinition = (type: NamedType, { machine }: Call): boolean =>
  type.args.length > 0 && type === machine.types.named(type.module, type.definition);

function namespaceOf(type: Type): string | undefined {
  const named = innermost(type);
  if (named.kind !== 'named') throw needsRuntime(`the type ${typeName(type)}`);
  let { definition } = named;
  while (definition.enclosing) definition = definition.enclosing;
  return definition.namespace || undefined;
}

const baseType: Intrinsic = (call) => {
  const type = subject(call);
  return call.typeObject(type.kind === 'named' ? type.base : call.machine.types.core('System.Array'));
};

const fullName: Intrinsic = (call) => {
  const type = subject(call);
  return call.string(type.kind === 'named' && isDefinition(type, call) ? type.fullName : reflectionName(type, 'full'));
};

const genericArguments: Intrinsic = (call) => {
  const type = innermost(subject(call));
  const args = type.kind === 'named' ? type.args.map((arg) => call.typeObject(arg)) : [];
  return BigInt(call.machine.objects.vectorOf(call.machine.types.core('System.Type'), args));
};

const genericDefinition: Intrinsic = (call) => {
  const type = subject(call);
  if (type.kind !== 'named' || type.args.length === 0) return call.interpret();
  return call.typeObject(call.machine.types.named(type.module, type.definition));
};

/** A question about two types, of which the second may be null or of the program's own making. */
function relation(holds: (call: Call, type: Type, other: Type) => boolean): Intrinsic {
  return (call) => {
    if (!call.machine.typeObjects.isRuntimeType(call.address(1))) return call.interpret();
    const [type, other] = [call.type(0), call.type(1)];
    if (!isComplete(type) || !isComplete(other)) return call.interpret();
    return holds(call, type, other);
  };
}

const isSubclass = relation(({ machine }, type, other) => {
  if (type === other || other.kind !== 'named' || other.definition.isInterface || other.nullableOf) return false;
  return machine.objects.isAssignable(type, other);
});

const isEnum = ofNamed((type) => type.isEnum);
const isInterface = ofNamed((type) => type.definition.isInterface);
const isValueType = ofNamed((type) => type.isValueType);
const isByRefLike = ofNamed(isRefLike);
const isDefinitionOfGeneric = ofNamed(isDefinition);
const hasArguments = ofNamed((type) => type.args.length > 0);

const elementType: Intrinsic = (call) => {
  const type = subject(call);
  return call.typeObject(type.kind === 'array' ? type.element : undefined);
};

/** Bypasses the type's cache, which only the runtime can make. */
const typeCode: Intrinsic = ({ machine, args }) =>
  machine.evaluate(machine.routine(machine.types.core('System.Type'), 'GetRuntimeTypeCode', 1), args);

export const reflection: Intrinsics = {
  'System.Type': {
    GetTypeFromHandle: (call) => BigInt(addressIn(asStruct(call.slot(0)))),
  },
  'System.RuntimeType': {
    get_Name: (call) => call.string(reflectionName(subject(call), 'name')),
    get_FullName: fullName,
    get_AssemblyQualifiedName: (call) => call.string(reflectionName(subject(call), 'withAssembly')),
    get_Namespace: (call) => call.string(namespaceOf(subject(call))),
    ToString: (call) => call.string(reflectionName(subject(call), 'text')),
    get_BaseType: baseType,
    GetBaseType: baseType,
    get_DeclaringType: ofNamed(
      ({ module, definition: { enclosing } }, call) =>
        call.typeObject(enclosing && call.machine.types.named(module, enclosing)),
      0n,
    ),
    GetTypeCodeImpl: typeCode,
    GetElementType: elementType,
    GetGenericArguments: genericArguments,
    GetGenericTypeDefinition: genericDefinition,
    GetCorElementType: (call) => elementTypeCode(subject(call), 'declared'),
    IsValueTypeImpl: isValueType,
    get_IsActualValueType: isValueType,
    get_IsEnum: isEnum,
    get_IsActualEnum: isEnum,
    get_IsInterface: isInterface,
    get_IsActualInterface: isInterface,
    get_IsByRefLike: isByRefLike,
    get_IsNullableOfT: ofNamed((type) => type.nullableOf !== undefined),
    GetNullableUnderlyingType: (call) => {
      const type = subject(call);
      return isComplete(type) ? call.typeObject(namedPart(type)?.nullableOf) : call.interpret();
    },
    IsDelegate: ofNamed((type) => type.base?.fullName === 'System.MulticastDelegate'),
    get_IsGenericType: hasArguments,
    get_IsGenericTypeDefinition: isDefinitionOfGeneric,
    get_IsConstructedGenericType: ofNamed((type, call) => type.args.length > 0 && !isDefinition(type, call)),
    get_ContainsGenericParameters: (call) => !isComplete(subject(call)),
    IsAssignableFrom: relation(({ machine }, type, other) => machine.objects.isAssignable(other, type)),
    IsSubclassOf: isSubclass,
    IsInstanceOfType: (call) => call.machine.objects.isInstance(call.address(1), call.type(0)),
  },
  'System.RuntimeTypeHandle': {
    GetCorElementType: (call) => elementTypeCode(subject(call), 'declared'),
    GetAttributes: ofNamed((type) => type.definition.flags, arrayAttributes),
    GetToken: ofNamed((type) => type.definition.token, 0x02000000),
    GetArrayRank: (call) => {
      const type = subject(call);
      return type.kind === 'array' ? type.rank : 0;
    },
    IsGenericVariable: ofNamed(() => false),
    IsInterface: isInterface,
    IsValueType: isValueType,
    HasInstantiation: hasArguments,
  },
};
