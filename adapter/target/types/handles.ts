// Resolves the runtime handles inside reflection objects to types, methods and fields. ICorDebug knows only those of
// closed types, so the rest is read from the runtime's own structures, and checked against metadata.
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { ElementType } from '../../metadata/signatures';
import { maxRow, rowOf, Table, tokenOf } from '../../metadata/tokens';
import {
  Chunk,
  FieldDesc,
  handleFields,
  Instantiation,
  MethodDesc,
  MethodTable,
  TypeDesc,
} from '../../runtime/structures';
import { type Address, addressIn, offsetAddress, pointerSize } from '../memory';
import type { Module } from '../module';
import type { Target } from '../target';
import { type Field, Method, type NamedType, type Type } from './type';

/** An upper bound for the size of the runtime's `Module` structure. */
const moduleSize = 1024;

const isKnown = ({ profile }: Target): boolean => profile.assumes('reflectionHandles');

const read = ({ memory }: Target, base: number, offset: number, size: number): number =>
  memory.read(offsetAddress(base as Address, offset), size).readUIntLE(0, size);

const wordAt = ({ memory }: Target, base: number, offset: number): Address =>
  addressIn(memory.read(offsetAddress(base as Address, offset), pointerSize));

const moduleHandles = new WeakMap<Module, Address>();

/** The runtime's `Module` structure, found through the method table of any of its loaded types. */
function handleOfModule(target: Target, module: Module): Address | undefined {
  for (const definition of moduleHandles.has(module) ? [] : module.metadata.typeDefs()) {
    if (definition.genericParameters.length > 0) continue;
    const id = target.runtimeTypes.idOf(target.types.named(module, definition));
    if (id === undefined) continue;
    moduleHandles.set(module, wordAt(target, id, MethodTable.module));
    break;
  }
  return moduleHandles.get(module);
}

/** Nothing for the method table of anything but a generic definition, such as `List<>`. */
function rowOfDefinition(target: Target, table: number): number | undefined {
  const flags = read(target, table, MethodTable.flags, 4);
  if ((flags & MethodTable.kindMask) !== MethodTable.genericDefinition) return undefined;
  return read(target, table, MethodTable.token, 4) >>> target.profile.pick(handleFields).rowShift;
}

function genericDefinition(target: Target, table: number): NamedType | undefined {
  const row = isKnown(target) ? rowOfDefinition(target, table) : undefined;
  if (row === undefined) return undefined;
  const home = wordAt(target, table, MethodTable.module);
  for (const module of target.modules) {
    const definition = attempt(() => module.metadata.typeDef(tokenOf(Table.TypeDef, row)));
    if (definition?.genericParameters.length && handleOfModule(target, module) === home) {
      return target.types.named(module, definition);
    }
  }
  return undefined;
}

/**
 * The handle of a generic definition that is loaded. The runtime's `Module` has a map from TypeDef row to method table,
 * at an offset that differs by version. So each of its words is tried, until one leads to a method table with this
 * module and row.
 */
export function handleOfDefinition(target: Target, { module, definition }: NamedType): Address | undefined {
  const home = module.isLoaded && isKnown(target) ? handleOfModule(target, module) : undefined;
  const row = rowOf(definition.token);
  for (let offset = 0; home !== undefined && offset < moduleSize; offset += pointerSize) {
    const found = attempt(() => {
      const table = wordAt(target, wordAt(target, home, offset), row * pointerSize);
      return rowOfDefinition(target, table) === row && wordAt(target, table, MethodTable.module) === home && table;
    });
    if (found) return found;
  }
  return undefined;
}

/** Nothing for a type parameter, a function pointer, and a type that is made from those. */
export function typeWithHandle(target: Target, handle: number): Type | undefined {
  const { types, runtimeTypes } = target;
  if (handle % pointerSize !== TypeDesc.tag) {
    return runtimeTypes.withId(handle as TypeId) ?? attempt(() => genericDefinition(target, handle));
  }
  if (!isKnown(target)) return undefined;
  const descriptor = handle - TypeDesc.tag;
  const kind = read(target, descriptor, 0, 1);
  if (kind !== ElementType.byref && kind !== ElementType.pointer) return undefined;
  const inner = typeWithHandle(target, wordAt(target, descriptor, target.profile.pick(handleFields).target));
  return inner && (kind === ElementType.byref ? types.byRef(inner) : types.pointer(inner));
}

/** `owner` is the type that declares it: the handle may be one that several instantiations share. */
export function methodWithHandle(target: Target, handle: number, owner: NamedType): Method | undefined {
  if (!isKnown(target)) return undefined;
  const { types } = target;
  const chunk = handle - Chunk.size - read(target, handle, MethodDesc.chunkIndex, 1) * pointerSize;
  const half = (base: number, offset: number): number => read(target, base, offset, 2) % 2 ** Chunk.halfBits;
  const token = tokenOf(Table.MethodDef, (half(chunk, Chunk.upperRow) << Chunk.halfBits) | half(handle, 0));
  const definition = owner.definition.methods.find((each) => each.token === token);
  if (!definition?.genericParameters.length) return definition && new Method(owner, definition);

  if ((read(target, handle, MethodDesc.flags, 2) & MethodDesc.kindMask) !== MethodDesc.instantiated) return undefined;
  const rest = handle + target.profile.pick(handleFields).methodSize;
  if ((read(target, rest, Instantiation.flags, 2) & Instantiation.kindMask) === Instantiation.definition) {
    return new Method(owner, definition, types.method(owner.module, definition).methodArgs);
  }
  const list = wordAt(target, rest, Instantiation.args);
  const args = definition.genericParameters.map((_, at) =>
    typeWithHandle(target, wordAt(target, list, at * pointerSize)),
  );
  return args.every((arg) => arg !== undefined) ? new Method(owner, definition, args) : undefined;
}

export function fieldWithHandle(target: Target, handle: number, owner: NamedType): Field | undefined {
  if (!isKnown(target)) return undefined;
  const token = tokenOf(Table.Field, read(target, handle, FieldDesc.row, 4) & maxRow);
  return owner.fields.find(({ definition }) => definition.token === token);
}
