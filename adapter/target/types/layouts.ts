import type { CorProcess } from '../../cordebug/process';
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { typeNotLoaded } from '../../errors/values';
import { pointerSize } from '../memory';
import { typeName } from './names';
import { primitives } from './primitives';
import type { RuntimeTypes } from './runtime-types';
import { type Field, isReferenceType, type NamedType, type Type } from './type';
import type { Types } from './types';

const inlineArrayAttribute = 'System.Runtime.CompilerServices.InlineArrayAttribute';

/** The structs that the runtime aligns more widely than their fields ask for. */
const wideAlignments: Record<string, number> = {
  'System.Int128': 16,
  'System.UInt128': 16,
  'System.Runtime.Intrinsics.Vector128`1': 16,
  'System.Runtime.Intrinsics.Vector256`1': 32,
  'System.Runtime.Intrinsics.Vector512`1': 64,
};

export const roundUp = (size: number, multiple: number): number => Math.ceil(size / multiple) * multiple;

export const instanceFields = (type: NamedType): Field[] => type.fields.filter((field) => !field.definition.isStatic);

/** For an `[InlineArray]` struct, how many times its one field repeats. */
export function inlineLength(type: NamedType): number | undefined {
  const [length] = type.module.metadata.attribute(type.definition.token, inlineArrayAttribute)?.arguments ?? [];
  return typeof length === 'number' ? length : undefined;
}

/** Where fields lie and how large values are. The runtime is asked once for each type. */
export class Layouts {
  private readonly offsets = new WeakMap<NamedType, ReadonlyMap<number, number>>();
  private readonly sizes = new WeakMap<Type, number>();
  /** For a struct that is loaded only as the field of another type, the id that it has there. */
  private readonly standIns = new WeakMap<Type, TypeId>();

  constructor(
    private readonly process: CorProcess,
    private readonly types: Types,
    private readonly runtime: RuntimeTypes,
  ) {}

  /** From the start of an object, or of a struct's data. Fails for a type that the runtime has not loaded. */
  offsetOf(field: Field): number {
    // Expressions make nullables that the program never has.
    if (field.owner.nullableOf) return field.name === 'hasValue' ? 0 : this.alignmentOf(field.type);
    const offset = this.offsetsIn(field.owner).get(field.definition.token);
    if (offset === undefined) throw typeNotLoaded(typeName(field.owner));
    return offset;
  }

  /** The size of a variable of this type. */
  sizeOf(type: Type): number {
    if (type.kind === 'opaque' && (type.shape === 'struct' || type.shape === 'unknown')) throw typeNotLoaded(type.name);
    if (type.kind !== 'named' || !type.isValueType) return pointerSize;
    const primitive = (type.enumBase ?? type).primitive;
    if (primitive) return primitives[primitive].size;
    let size = this.sizes.get(type);
    if (size === undefined) this.sizes.set(type, (size = this.sizeInArray(type) ?? this.sizeByFields(type)));
    return size;
  }

  alignmentOf(type: Type): number {
    if (type.kind !== 'named' || !type.isValueType || type.primitive) return Math.min(this.sizeOf(type), pointerSize);
    const widest = Math.max(1, ...instanceFields(type).map((field) => this.alignmentOf(field.type)));
    return wideAlignments[type.fullName] ?? Math.min(widest, type.definition.layout?.packing || widest);
  }

  /** The runtime states the size of a struct only as that of an array's element. */
  private sizeInArray(type: NamedType): number | undefined {
    const array = this.runtime.idOf(this.types.array(type));
    return array === undefined ? undefined : attempt(() => this.process.elementSize(array));
  }

  private sizeByFields(type: NamedType): number {
    const ends = instanceFields(type).map((field) => this.offsetOf(field) + this.sizeOf(field.type));
    const end = Math.max(1, ...ends);
    const declared = type.definition.layout?.size ?? 0;
    if (declared > 0) return Math.max(declared, end);
    // A small struct that the runtime lays out freely is padded to a size that fits a register.
    const isSmall = type.definition.layoutKind === 'auto' && end <= pointerSize;
    const size = isSmall ? 2 ** Math.ceil(Math.log2(end)) : roundUp(end, this.alignmentOf(type));
    return size * (inlineLength(type) ?? 1);
  }

  private offsetsIn(type: NamedType): ReadonlyMap<number, number> {
    const known = this.offsets.get(type);
    if (known) return known;
    const id = this.runtime.idOf(type) ?? this.standIns.get(type) ?? this.runtime.idOf(this.shared(type));
    if (id === undefined) throw typeNotLoaded(typeName(type));

    const fields = this.process.fields(id);
    for (const { token, typeId } of fields) {
      const inner = type.fields.find((field) => field.definition.token === token)?.type;
      if (inner?.kind === 'named' && inner.args.length > 0 && inner.isValueType) this.standIns.set(inner, typeId);
    }
    const offsets = new Map(fields.map(({ token, offset }) => [token, offset]));
    this.offsets.set(type, offsets);
    return offsets;
  }

  /** The instantiation that stands for all those that differ only in reference types; they have one layout. */
  private shared(type: NamedType): NamedType {
    const args = type.args.map((arg) => {
      if (isReferenceType(arg)) return this.types.core('System.__Canon');
      return arg.kind === 'named' ? this.shared(arg) : arg;
    });
    return this.types.named(type.module, type.definition, args);
  }
}
