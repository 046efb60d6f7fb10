// Finding fields and properties by reflection, reading them, and what metadata tells of any member.
import { attempt } from '../../../errors/failure';
import { needsRuntime } from '../../../errors/interpreter';
import { type Address, ObjectLayout, offsetAddress } from '../../../target/memory';
import { isRefLike } from '../../../target/types/fields';
import { isComplete, Method, type NamedType } from '../../../target/types/type';
import { literal } from '../literals';
import { memberText } from '../member-text';
import {
  type DataMember,
  definitionOf,
  isPlain,
  type ReflectedMember,
  reflectedMembers,
  reflectedMethod,
} from '../reflected-members';
import type { Slot } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';

type Kind = DataMember['kind'];

const infoTypes = { field: 'System.Reflection.FieldInfo', property: 'System.Reflection.PropertyInfo' };

function subject(call: Call): NamedType {
  const type = call.type(0);
  if (type.kind !== 'named' || !isComplete(type)) throw needsRuntime('reflection over this type');
  return type;
}

function objectsFor(call: Call, kind: Kind, binding: number, name?: string): Slot[] {
  const type = subject(call);
  return reflectedMembers(type, kind, binding)
    .filter((member) => name === undefined || member.name === name)
    .map((member) => BigInt(call.machine.members.objectFor(member, type)));
}

const arrayOf = ({ machine }: Call, element: string, items: Slot[]): Slot =>
  BigInt(machine.objects.vectorOf(machine.types.core(element), items));

function all(kind: Kind): Intrinsic {
  return (call) => arrayOf(call, infoTypes[kind], objectsFor(call, kind, call.number(1)));
}

/** The arguments after the name and the flags choose among indexers. */
function named(kind: Kind): Intrinsic {
  return (call) => {
    if (call.address(1) === 0 || call.args.slice(3).some((arg) => arg !== 0n)) return call.interpret();
    const [found = 0n, other] = objectsFor(call, kind, call.number(2), call.text(1));
    return other === undefined ? found : call.interpret();
  };
}

/** The usual way to an enum's attributes. */
const enumMember: Intrinsic = (call) => {
  const isForAnyKind = call.number(2) === 0xbf && call.address(1) !== 0 && subject(call).isEnum;
  const fields = isForAnyKind ? objectsFor(call, 'field', call.number(3), call.text(1)) : [];
  const isMethodToo = (): boolean =>
    subject(call).lineage.some(({ definition }) => definition.methods.some(({ name }) => name === call.text(1)));
  return fields.length === 0 || isMethodToo()
    ? call.interpret()
    : arrayOf(call, 'System.Reflection.MemberInfo', fields);
};

/** Where there is no answer, an object of the program's is left to the framework's code, which may have it cached. */
export function ofMember(answer: (member: ReflectedMember, call: Call) => Slot | boolean | undefined): Intrinsic {
  return (call) => {
    const { members } = call.machine;
    const member = members.at(call.address(0));
    const result = member && answer(member, call);
    if (result === undefined && members.standInAt(call.address(0))) throw needsRuntime(call.routine.name);
    return result ?? call.interpret();
  };
}

function read(member: DataMember, object: Address, { machine }: Call): Slot | undefined {
  const { heap, statics, target } = machine;
  if (member.kind === 'property') {
    if (!member.getter || !isPlain(member)) return undefined;
    const getter = machine.routineOf(member.getter);
    const isUnboxed = member.owner.isValueType && !getter.isVirtual;
    const args = member.isStatic ? [] : [BigInt(object + (isUnboxed ? ObjectLayout.boxedValue : 0))];
    return machine.withoutThrowing(() => machine.evaluate(getter, args));
  }
  const { field } = member;
  const { constant } = field.definition;
  const storage = machine.storageOf(field.type);
  if (constant?.type === 'null') return 0n;
  if (constant?.type === 'string') return BigInt(literal(machine, constant.bytes.toString('utf16le')));
  if (constant) return storage.read(constant.bytes, 0);
  if (member.isStatic) return heap.load(storage, statics.addressOf(field));
  const data = member.owner.isValueType ? offsetAddress(object, ObjectLayout.boxedValue) : object;
  return heap.load(storage, offsetAddress(data, target.layouts.offsetOf(field)));
}

const getValue = ofMember((member, call) => {
  const { objects } = call.machine;
  const hasIndex = member.kind === 'property' && call.address(2) !== 0;
  if (member.kind === 'method' || !isComplete(member.owner)) return undefined;
  if (isRefLike(member.type) || hasIndex || call.args.length > 3) return undefined;
  if (!member.isStatic && !objects.isInstance(call.address(1), member.owner)) return undefined;
  const value = read(member, call.address(1), call);
  return value === undefined ? undefined : BigInt(objects.box(member.type, value));
});

/** A stand-in may be for the very member that an object of the program's is for. */
const equals: Intrinsic = (call) => {
  const { members } = call.machine;
  const [left, right] = [call.address(0), call.address(1)];
  if (!members.standInAt(left) && !members.standInAt(right)) return call.interpret();
  return left === right || members.areOne(left, right);
};

export const ofAnyMember: Intrinsics[string] = {
  get_Name: ofMember(({ name }, call) => call.string(name)),
  get_MetadataToken: ofMember((member) => definitionOf(member).token),
  ToString: ofMember((member, call) => call.string(memberText(member))),
  // The program's own object has it in a field.
  get_DeclaringType: (call) => {
    const member = call.machine.members.standInAt(call.address(0));
    return member ? call.typeObject(member.owner) : call.interpret();
  },
  Equals: equals,
};

const common: Intrinsics[string] = { ...ofAnyMember, GetValue: getValue };

function accessor(kind: 'getter' | 'setter'): Intrinsic {
  return (call) => {
    const { members } = call.machine;
    const member = members.standInAt(call.address(0));
    if (member?.kind !== 'property') return call.interpret();
    const { owner, definition, reflectedType } = member;
    const method = definition[kind];
    // An accessor that it lacks, or hides from a derived type, may be found in a base.
    if (!method?.isPublic) throw needsRuntime(call.routine.name);
    return BigInt(members.objectFor(reflectedMethod(new Method(owner, method)), reflectedType));
  };
}

export const declaredType = ofMember(({ type }, call) => attempt(() => call.typeObject(type)));

const hasAccessor =
  (kind: 'getter' | 'setter'): Intrinsic =>
  (call) => {
    const member = call.machine.members.standInAt(call.address(0));
    return member?.kind === 'property' ? member.definition[kind] !== undefined : call.interpret();
  };

export const members: Intrinsics = {
  'System.RuntimeType': {
    GetFields: all('field'),
    GetProperties: all('property'),
    GetField: named('field'),
    GetPropertyImpl: named('property'),
    GetMember: enumMember,
  },
  'System.Reflection.RuntimeFieldInfo': common,
  'System.Reflection.MdFieldInfo': { ...common, get_FieldType: declaredType },
  'System.Reflection.RtFieldInfo': {
    ...common,
    get_FieldType: declaredType,
    get_Attributes: ofMember((member) => (member.kind === 'field' ? member.field.definition.flags : undefined)),
  },
  'System.Reflection.RuntimePropertyInfo': {
    ...common,
    get_PropertyType: declaredType,
    get_CanRead: hasAccessor('getter'),
    get_CanWrite: hasAccessor('setter'),
    GetGetMethod: accessor('getter'),
    GetSetMethod: accessor('setter'),
    GetIndexParameters: ofMember((member, call) =>
      member.kind === 'property' && isPlain(member) ? arrayOf(call, 'System.Reflection.ParameterInfo', []) : undefined,
    ),
  },
};
