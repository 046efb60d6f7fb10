import { unknownLayout } from '../errors/display';
import { indexOutOfRange, noSuchField, notOfKind } from '../errors/values';
import { type Address, ObjectLayout } from '../target/memory';
import { typeName } from '../target/types/names';
import { knownField } from '../target/types/private-fields';
import { type ArrayType, type Field, isReferenceType, namedPart, type Type } from '../target/types/type';
import type { Place } from './place';
import { decodeScalar, isScalarName, type Scalar, type ScalarName } from './scalars';
import { namesInField, type TupleNames } from './tuple-names';

/** How the memory that a value is in lays out types. */
export interface Layout {
  offsetOf(field: Field): number;
  sizeOf(type: Type): number;
  /** For a field that Hot Reload has added to a loaded class: where the object at this place has it. */
  placeOfAdded(object: Place, field: Field): Place | undefined;
}

export interface Dimension {
  lowerBound: number;
  length: number;
}

/** The primitive that holds a value of this type, if it is one or an enum. */
export function scalarName(type: Type): ScalarName | undefined {
  const name = type.kind === 'named' ? (type.primitive ?? type.enumBase?.primitive) : undefined;
  return isScalarName(name) ? name : undefined;
}

/** An instance field, by a name that Sharpstep expects. */
export function fieldIn(type: Type, name: string): Field {
  const named = namedPart(type);
  const field = named && knownField(named, name);
  if (field && !field.definition.isStatic) return field;
  throw !field && named?.findField(name) ? unknownLayout(typeName(type)) : noSuchField(typeName(type), name);
}

/**
 * A type and a place. For a reference type the place holds the reference. Making a value reads nothing, and any read
 * may fail with the reason.
 */
export class Value {
  constructor(
    readonly layout: Layout,
    readonly type: Type,
    readonly place: Place,
    readonly tupleNames?: TupleNames,
  ) {}

  /** Whether it is a null reference or pointer. A `Nullable` without a value is not. */
  get isNull(): boolean {
    const holdsAddress = isReferenceType(this.type) || this.type.kind === 'pointer' || this.type.kind === 'byref';
    return holdsAddress && this.place.readAddress() === 0;
  }

  /** For a reference: where the object is now, or 0. */
  get objectAddress(): Address {
    return this.place.readAddress();
  }

  /** The same value by its runtime type: a `ref` is followed and a box is opened. */
  get actual(): Value {
    if (this.type.kind === 'byref') return this.isNull ? this : this.dereference().actual;
    if (!isReferenceType(this.type) || this.isNull) return this;
    const type = this.place.memory.typeAt(this.objectAddress);
    if (type === this.type) return this;
    if (isReferenceType(type)) return new Value(this.layout, type, this.place, this.namesAs(type));
    return this.at(type, this.place.referent().offset(ObjectLayout.boxedValue));
  }

  /** The characters of a string, or all the elements of an array. */
  get length(): number {
    return this.place.referent().read(4, ObjectLayout.length).readInt32LE();
  }

  get dimensions(): Dimension[] {
    const { rank, isVector } = this.arrayType;
    if (isVector) return [{ lowerBound: 0, length: this.length }];
    const bounds = this.place.referent().read(rank * 8, ObjectLayout.elements);
    return Array.from({ length: rank }, (_, index) => ({
      length: bounds.readInt32LE(index * 4),
      lowerBound: bounds.readInt32LE((rank + index) * 4),
    }));
  }

  /** Where an array's first element is. */
  get elements(): Place {
    const { rank, isVector } = this.arrayType;
    return this.place.referent().offset(ObjectLayout.elements + (isVector ? 0 : rank * 8));
  }

  /** Another value in the same memory. */
  at(type: Type, place: Place = this.place, tupleNames?: TupleNames): Value {
    return new Value(this.layout, type, place, tupleNames);
  }

  /** What a pointer or a `ref` leads to. */
  dereference(): Value {
    if (this.type.kind !== 'pointer' && this.type.kind !== 'byref') throw notOfKind(typeName(this.type), 'a pointer');
    return this.at(this.type.target, this.place.referent(false), this.tupleNames?.inner[0]);
  }

  /** `field` must be one of this value's type or its bases: any other gives the wrong bytes. */
  fieldOf(field: Field): Value {
    const data = isReferenceType(this.type) ? this.place.referent() : this.place;
    const names = namesInField(field, field.owner === this.type ? this.tupleNames : undefined);
    const place = this.layout.placeOfAdded(data, field) ?? data.offset(() => this.layout.offsetOf(field));
    return this.at(field.type, place, names);
  }

  /**
   * An instance field of the runtime type, by its name in metadata. Nothing for null, or where its layout does not
   * match.
   */
  findField(name: string): Value | undefined {
    const owner = this.actual;
    const field = owner.isNull || owner.type.kind !== 'named' ? undefined : knownField(owner.type, name);
    return field && !field.definition.isStatic ? owner.fieldOf(field) : undefined;
  }

  field(name: string): Value {
    const owner = this.actual;
    return owner.fieldOf(fieldIn(owner.type, name));
  }

  /** An array's element, counting from 0 through all its dimensions. */
  element(index: number): Value {
    const { element } = this.arrayType;
    const place = this.elements.offset(() => {
      if (index < 0 || index >= this.length) throw indexOutOfRange(String(index));
      return index * this.layout.sizeOf(element);
    });
    return this.at(element, place, this.tupleNames?.inner[0]);
  }

  bytes(): Buffer {
    return this.place.read(this.layout.sizeOf(this.type));
  }

  /** Of a primitive or an enum. */
  scalar(): Scalar {
    const name = scalarName(this.type);
    if (!name) throw notOfKind(typeName(this.type), 'a number');
    return decodeScalar(name, this.bytes());
  }

  number(): number {
    return Number(this.scalar());
  }

  /** Of a string: at most `limit` characters from `start` on. */
  text(limit = Infinity, start = 0): string {
    const count = Math.max(0, Math.min(limit, this.length - start));
    return this.place
      .referent()
      .read(count * 2, ObjectLayout.characters + start * 2)
      .toString('utf16le');
  }

  private get arrayType(): ArrayType {
    if (this.type.kind !== 'array') throw notOfKind(typeName(this.type), 'an array');
    return this.type;
  }

  /** A `List<(int x, int y)>` keeps its names when it is held as an `IList<(int x, int y)>`. */
  private namesAs(type: Type): TupleNames | undefined {
    if (!this.tupleNames || this.type.kind !== 'named') return undefined;
    const { args } = this.type;
    const actualArgs = type.kind === 'array' ? [type.element] : (namedPart(type)?.args ?? []);
    const same = actualArgs.length === args.length && actualArgs.every((arg, index) => arg === args[index]);
    return same ? this.tupleNames : undefined;
  }
}
