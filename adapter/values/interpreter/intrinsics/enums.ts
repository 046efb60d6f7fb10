import { addressIn } from '../../../target/memory';
import { namedPart, type NamedType, type Type } from '../../../target/types/type';
import { needsRuntime } from '../../../errors/interpreter';
import { typeName } from '../../../target/types/names';
import { asAddress, asLong, type Slot } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';
import { elementTypeCode } from './element-types';

function asEnum(type: Type): NamedType {
  const named = namedPart(type);
  if (!named?.isEnum) throw needsRuntime(`${typeName(type)} as an enum`);
  return named;
}

const order = (left: bigint, right: bigint): number => Number(left > right) - Number(left < right);

/** The names and values, which the framework sorts and then formats and parses with. */
const enumInfo: Intrinsic = (call) => {
  const { machine, genericArgument: stored } = call;
  const { objects, types } = machine;
  const type = asEnum(call.type(0));
  const storage = machine.storageOf(stored);
  const members = type.fields.flatMap(({ name, definition: { constant } }) =>
    constant && constant.type !== 'null' ? [{ name, value: storage.read(constant.bytes, 0) }] : [],
  );
  const values = objects.vectorOf(
    stored,
    members.map(({ value }) => value),
  );
  const names = objects.vectorOf(
    types.primitive('string'),
    members.map(({ name }) => call.string(name)),
  );
  const constructor = machine.routine(types.core('System.Enum+EnumInfo`1', stored), '.ctor', 3);
  return machine.construct(constructor, [
    Number(type.hasAttribute('System.FlagsAttribute')),
    BigInt(values),
    BigInt(names),
  ]);
};

/** The argument is a boxed enum, a `RuntimeType` or, in .NET 8, a method table. */
const storedAs: Intrinsic = (call) => {
  if (call.parameter(0)?.kind === 'pointer')
    return elementTypeCode(call.machine.typeObjects.withHandle(call.address(0)), 'stored');
  return elementTypeCode(call.routine.method.definition.isStatic ? call.type(0) : call.typeOf(0), 'stored');
};

/** The type comes as a `RuntimeType` or as its handle. */
const box: Intrinsic = (call) => {
  const first = call.slot(0);
  const type = call.machine.typeObjects.typeOf(Buffer.isBuffer(first) ? addressIn(first) : asAddress(first));
  return BigInt(call.machine.objects.box(type, call.slot(1)));
};

function compare(call: Call): Slot {
  const base = asEnum(call.genericArgument).enumBase ?? call.genericArgument;
  const bits = call.unit * 8;
  const isSigned = /^(sbyte|short|int|long)$/.test(typeName(base));
  const [left = 0n, right = 0n] = call.args.map((arg) => (isSigned ? asLong(arg) : BigInt.asUintN(bits, asLong(arg))));
  // The small integers compare by subtracting.
  return bits < 32 ? Number(left - right) : order(left, right);
}

export const enums: Intrinsics = {
  'System.Enum': {
    GetEnumInfo: enumInfo,
    InternalGetCorElementType: storedAs,
    InternalGetUnderlyingType: (call) => call.typeObject(asEnum(call.type(0)).enumBase),
    InternalBoxEnum: box,
  },
  'System.Runtime.CompilerServices.RuntimeHelpers': {
    EnumEquals: (call) => call.slot(0) === call.slot(1),
    EnumCompareTo: compare,
  },
};
