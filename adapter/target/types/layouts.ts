import type { CorProcess } from '../../cordebug/process';
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { addedField, addedToGeneric } from '../../errors/hot-reload';
import { HResult, isRefusal } from '../../errors/runtime';
import { typeNotLoaded } from '../../errors/values';
import { type Address, ObjectLayout, pointerSize } from '../memory';
import { holdsReferences, inlineLength, instanceFields, isComposite } from './fields';
import { typeName } from './names';
import { isSequential, placeFields, roundUp } from './placement';
import { primitives } from './primitives';
import type { RuntimeTypes } from './runtime-types';
import { type Field, isReferenceType, type NamedType, type Type } from './type';
import type { Types } from './types';

/** The structs that the runtime aligns more widely than their fields ask for. */
const wideAlignments: Record<string, number> = {
  'System.Int128': 16,
  'System.UInt128': 16,
  'System.Runtime.Intrinsics.Vector128`1': 16,
  'System.Runtime.Intrinsics.Vector256`1': 32,
  'System.Runtime.Intrinsics.Vector512`1': 64,
};

const isVector = (type: NamedType): boolean => type.isCore && type.fullName === 'System.Numerics.Vector`1';

/** Where fields lie and how large values are. The runtime is asked once for each type that it has loaded. */
export class Layouts {
  private readonly offsets = new WeakMap<NamedType, ReadonlyMap<number, number>>();
  private readonly ownFields = new WeakMap<NamedType, Field[]>();
  private readonly sizes = new WeakMap<Type, number>();
  private readonly objectSizes = new WeakMap<NamedType, number>();
  /** For a struct that is loaded only as the field of another type, the id that it has there. */
  private readonly standIns = new WeakMap<Type, TypeId>();

  constructor(
    private readonly process: CorProcess,
    private readonly types: Types,
    private readonly runtime: RuntimeTypes,
  ) {}

  /** From the start of an object, or of a struct's data. */
  offsetOf(field: Field): number {
    if (field.owner.isValueType && !isComposite(field.owner)) return 0;
    if (field.owner.nullableOf) return field.name === 'hasValue' ? 0 : this.alignmentOf(field.type);
    const offset = this.offsetsIn(field.owner).get(field.definition.token);
    if (offset !== undefined) return offset;
    throw this.isAdded(field) ? addedField(field.name) : typeNotLoaded(typeName(field.owner));
  }

  /** Whether an edit has added this instance field after the runtime had laid out its class. It then has no offset. */
  isAdded(field: Field): boolean {
    return field.owner.module.edits !== undefined && !this.laidOut(field.owner).includes(field);
  }

  /** Nothing until the program has used this object's field. */
  addressOfAdded(object: Address, { owner, definition }: Field): Address | undefined {
    if (owner.args.length > 0) throw addedToGeneric(definition.name);
    try {
      using native = this.process.objectAt(object);
      using declaring = owner.module.native.class(owner.definition.token);
      using value = native.field(declaring, definition.token);
      return value.address;
    } catch (error) {
      if (isRefusal(error, HResult.addedFieldUnused)) return undefined;
      throw error;
    }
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

  /** The size of an object of this class, or of this struct's box, without the header before it. */
  objectSize(type: NamedType): number {
    let size = this.objectSizes.get(type);
    if (size === undefined) {
      const data = type.isValueType ? this.sizeOf(type) : this.dataSize(type);
      this.objectSizes.set(type, (size = ObjectLayout.boxedValue + roundUp(Math.max(data, 1), pointerSize)));
    }
    return size;
  }

  alignmentOf(type: Type): number {
    if (!isComposite(type)) return Math.min(this.sizeOf(type), pointerSize);
    const wide = wideAlignments[type.fullName];
    if (wide) return wide;
    const widest = Math.max(1, ...instanceFields(type).map((field) => this.alignmentOf(field.type)));
    if (type.definition.layoutKind === 'explicit' || isSequential(type)) {
      return Math.min(widest, type.definition.layout?.packing || widest);
    }
    // A small struct that the runtime lays out freely is padded to a size that fits a register.
    const end = this.endOfFields(type);
    if (end <= pointerSize) return 2 ** Math.ceil(Math.log2(Math.max(1, end)));
    if (holdsReferences(type)) return pointerSize;
    // In a larger one, a field that is no struct counts as a whole word, so `(int, int, int)` takes 16 bytes.
    return instanceFields(type).every((field) => isComposite(field.type)) ? widest : Math.max(widest, pointerSize);
  }

  /** The runtime states the size of a struct only as that of an array's element. */
  private sizeInArray(type: NamedType): number | undefined {
    const array = this.runtime.idOf(this.types.array(type));
    return array === undefined ? undefined : attempt(() => this.process.elementSize(array));
  }

  private sizeByFields(type: NamedType): number {
    if (isVector(type)) return this.vectorSize(type);
    const end = Math.max(1, this.endOfFields(type));
    const declared =
      type.definition.layoutKind === 'explicit' || isSequential(type) ? (type.definition.layout?.size ?? 0) : 0;
    if (declared > 0) return roundUp(Math.max(declared, end), holdsReferences(type) ? pointerSize : 1);
    return roundUp(end, this.alignmentOf(type)) * (inlineLength(type) ?? 1);
  }

  /** The runtime makes every `Vector<T>` as wide as the processor's registers, whatever its fields say. */
  private vectorSize(type: NamedType): number {
    const elements = ['byte', 'ushort', 'int', 'long', 'float', 'double'] as const;
    const others = elements.map((name) => this.types.core(type.fullName, this.types.primitive(name)));
    const [id] = [type, ...others].flatMap((each) => this.runtime.idOf(each) ?? []);
    if (id === undefined) throw typeNotLoaded(typeName(type));
    return this.process.objectSize(id) - 2 * pointerSize;
  }

  /** The instance fields that lie in its objects. Those that edits have added since come last in metadata. */
  private laidOut(type: NamedType): Field[] {
    let fields = this.ownFields.get(type);
    if (fields) return fields;
    const id =
      type.module.edits && !type.isValueType
        ? (this.runtime.idOf(type) ?? this.runtime.idOf(this.shared(type)))
        : undefined;
    fields = instanceFields(type).slice(0, id === undefined ? undefined : this.process.fieldCount(id));
    this.ownFields.set(type, fields);
    return fields;
  }

  private endOfFields(type: NamedType): number {
    return Math.max(0, ...this.laidOut(type).map((field) => this.offsetOf(field) + this.sizeOf(field.type)));
  }

  /** What the fields of a class and its bases take. */
  private dataSize(type: NamedType | undefined): number {
    if (!type) return 0;
    const end = Math.max(this.endOfFields(type) - ObjectLayout.boxedValue, this.dataSize(type.base));
    if (type.definition.layoutKind !== 'explicit' && !isSequential(type)) return end;
    const widest = Math.max(1, ...instanceFields(type).map((field) => this.alignmentOf(field.type)));
    return Math.max(roundUp(end, widest), type.definition.layout?.size ?? 0);
  }

  private offsetsIn(type: NamedType): ReadonlyMap<number, number> {
    let offsets = this.offsets.get(type);
    if (!offsets) this.offsets.set(type, (offsets = this.offsetsInRuntime(type) ?? this.offsetsByRule(type)));
    return offsets;
  }

  private offsetsByRule(type: NamedType): ReadonlyMap<number, number> {
    if (type.isValueType) return placeFields(type, instanceFields(type), 0, 0, this);
    if (type.definition.baseType !== undefined && !type.base) throw typeNotLoaded(typeName(type));
    return placeFields(type, this.laidOut(type), ObjectLayout.boxedValue, this.dataSize(type.base), this);
  }

  private offsetsInRuntime(type: NamedType): ReadonlyMap<number, number> | undefined {
    const id = this.runtime.idOf(type) ?? this.standIns.get(type) ?? this.runtime.idOf(this.shared(type));
    // The runtime refuses where it has not loaded the type of one of the fields.
    const fields = id === undefined ? undefined : attempt(() => this.process.fields(id));
    if (!fields) return undefined;
    for (const { token, typeId } of fields) {
      const inner = type.fields.find((field) => field.definition.token === token)?.type;
      if (inner?.kind === 'named' && inner.args.length > 0 && inner.isValueType) this.standIns.set(inner, typeId);
    }
    return new Map(fields.map(({ token, offset }) => [token, offset]));
  }

  /** The canonical instantiation, whose layout is shared by all that differ only in reference types. */
  private shared(type: NamedType): NamedType {
    const args = type.args.map((arg) => {
      if (isReferenceType(arg)) return this.types.core('System.__Canon');
      return arg.kind === 'named' ? this.shared(arg) : arg;
    });
    return this.types.named(type.module, type.definition, args);
  }
}
