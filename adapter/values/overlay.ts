import { unreadableMemory } from '../errors/runtime';
import { notAnObject, notOfKind } from '../errors/values';
import type { Constant } from '../metadata/constants';
import { type Address, addressBytes, type Location, type Memory, ObjectLayout, pointerSize } from '../target/memory';
import type { Target } from '../target/target';
import { typeName } from '../target/types/names';
import type { Field, NamedType, Type } from '../target/types/type';
import { Place } from './place';
import { encodeScalar, type Scalar } from './scalars';
import type { TupleNames } from './tuple-names';
import { type Layout, scalarName, Value } from './value';

/** Beyond every address that a program can have. Each object takes one stride, so its number is in its address. */
const firstAddress = 2 ** 48;
const stride = 2 ** 28;

/** The program's memory, and beside it objects of the debugger's own that the program never sees. */
export class Overlay implements Memory, Layout {
  private readonly objects: { type: Type; bytes: Buffer }[] = [];

  constructor(readonly target: Target) {}

  get epoch(): number {
    return this.target.memory.epoch;
  }

  read(address: Address, size: number): Buffer {
    if (!this.owns(address)) return this.target.memory.read(address, size);
    const offset = address % stride;
    const bytes = this.objectAt(address)?.bytes.subarray(offset, offset + size);
    if (bytes?.length !== size) throw unreadableMemory(address);
    return bytes;
  }

  typeAt(object: Address): Type {
    if (!this.owns(object)) return this.target.memory.typeAt(object);
    const type = this.objectAt(object)?.type;
    if (!type) throw notAnObject(object);
    return type;
  }

  offsetOf(field: Field): number {
    return this.target.layouts.offsetOf(field);
  }

  sizeOf(type: Type): number {
    return this.target.layouts.sizeOf(type);
  }

  owns(address: Address): boolean {
    return address >= firstAddress;
  }

  /** The value whose root `find` locates. */
  root(type: Type, find: () => Location, tupleNames?: TupleNames): Value {
    return new Value(this, type, new Place(this, find), tupleNames);
  }

  /** The value that these bytes are. */
  holding(type: Type, bytes: Buffer): Value {
    return new Value(this, type, Place.holding(this, bytes));
  }

  /** A reference to the object at this address. If it is the program's, that holds only until the program runs. */
  reference(type: Type, object: Address): Value {
    return this.holding(type, addressBytes(object));
  }

  null(type: Type = this.target.types.primitive('object')): Value {
    return this.holding(type, Buffer.alloc(pointerSize));
  }

  /** Of a primitive or an enum type. */
  scalar(type: Type, value: Scalar): Value {
    const name = scalarName(type);
    if (!name) throw notOfKind(typeName(type), 'a number');
    return this.holding(type, encodeScalar(name, value));
  }

  string(text: string): Value {
    const type = this.target.types.primitive('string');
    const bytes = Buffer.alloc(ObjectLayout.characters + (text.length + 1) * 2);
    bytes.writeInt32LE(text.length, ObjectLayout.length);
    bytes.write(text, ObjectLayout.characters, 'utf16le');
    return this.reference(type, this.allocate(type, bytes));
  }

  /** A struct as an `object`. */
  box(value: Value): Value {
    const bytes = Buffer.concat([Buffer.alloc(ObjectLayout.boxedValue), value.bytes()]);
    return this.reference(this.target.types.primitive('object'), this.allocate(value.type, bytes));
  }

  /** `T?`, with or without a value. The runtime need not have loaded it. */
  nullable(type: NamedType, value: Value | undefined): Value {
    const inner = type.nullableOf;
    if (!inner) throw notOfKind(typeName(type), 'nullable');
    const offset = this.target.layouts.alignmentOf(inner);
    const bytes = Buffer.alloc(offset + this.sizeOf(inner));
    bytes[0] = value ? 1 : 0;
    value?.bytes().copy(bytes, offset);
    return this.holding(type, bytes);
  }

  constant(type: Type, constant: Constant): Value {
    if (constant.type === 'null') return this.null(type);
    return constant.type === 'string'
      ? this.string(constant.bytes.toString('utf16le'))
      : this.holding(type, constant.bytes);
  }

  /** `bytes` become the object, from its first word on. */
  allocate(type: Type, bytes: Buffer): Address {
    return (firstAddress + (this.objects.push({ type, bytes }) - 1) * stride) as Address;
  }

  private objectAt(address: Address): { type: Type; bytes: Buffer } | undefined {
    return this.objects[Math.floor((address - firstAddress) / stride)];
  }
}
