import { conflictingWrites } from '../errors/interpreter';
import { unreadableMemory } from '../errors/runtime';
import { notAnObject, notOfKind } from '../errors/values';
import type { Constant } from '../metadata/constants';
import {
  type Address,
  addressBytes,
  type Location,
  type Memory,
  ObjectLayout,
  offsetAddress,
  pointerSize,
} from '../target/memory';
import type { Target } from '../target/target';
import { typeName } from '../target/types/names';
import type { Field, NamedType, Type } from '../target/types/type';
import { holderOfAdded, offsetInHolder } from './added-fields';
import { Blocks, isBlockAddress, pageSize, type Segment, segmentStart } from './blocks';
import { Place } from './place';
import { encodeScalar, type Scalar } from './scalars';
import type { TupleNames } from './tuple-names';
import { type Layout, scalarName, Value } from './value';

/** A word that an overlay has written. */
export interface Change {
  readonly address: Address;
  readonly before: Buffer;
  readonly after: Buffer;
}

const slotOf = (start: Address): number => (start / pageSize) & 511;

/**
 * The program's memory, and beside it objects of the debugger's own that the program never sees. A child overlay also
 * takes writes: it copies the page or the object that is written to, so that nobody else sees the change.
 */
export class Overlay implements Memory, Layout {
  /** The copies that have been written to, by their first address. */
  private patches = new Map<Address, Segment>();
  /** The pages that were read last, each at its number modulo their count. */
  private readonly recent: ({ start: Address; epoch: number; bytes: Buffer } | undefined)[] = [];

  constructor(
    readonly target: Target,
    readonly blocks = new Blocks(target.memory),
  ) {}

  get epoch(): number {
    return this.target.memory.epoch;
  }

  /** Whether it has written to anything but its own objects. */
  get hasWritten(): boolean {
    return [...this.patches.values()].some(({ writer }) => writer === this);
  }

  /** Outside its own objects. */
  get changes(): Change[] {
    return [...this.patches].flatMap(([start, { bytes }]) => {
      const original = this.originalAt(start);
      const changes: Change[] = [];
      for (let offset = 0; offset < bytes.length; offset += pointerSize) {
        const before = original.subarray(offset, offset + pointerSize);
        const after = bytes.subarray(offset, offset + pointerSize);
        if (!before.equals(after)) changes.push({ address: offsetAddress(start, offset), before, after });
      }
      return changes;
    });
  }

  /** Writes them all, unless it has itself written something else to one of those words. */
  takeOver(changes: readonly Change[]): boolean {
    const pending = changes.filter(({ address, after }) => !this.read(address, after.length).equals(after));
    if (!pending.every(({ address, before }) => this.read(address, before.length).equals(before))) return false;
    for (const { address, after } of pending) this.write(address, after);
    return true;
  }

  child(): Overlay {
    return new Overlay(this.target, this.blocks);
  }

  /** Drops its own writes, and sees those that `parents` have made so far. */
  startFrom(parents: readonly Overlay[]): void {
    this.patches = new Map();
    this.recent.length = 0;
    for (const [start, patch] of parents.flatMap((parent) => [...parent.patches])) {
      if (this.patches.get(start)?.bytes.equals(patch.bytes) === false) throw conflictingWrites();
      this.patches.set(start, patch);
    }
  }

  read(address: Address, size: number): Buffer {
    if (this.patches.size === 0 && !this.owns(address)) return this.target.memory.read(address, size);
    const offset = address - segmentStart(address);
    const segment = this.segmentAt(address);
    if (offset + size <= segment.length) return segment.subarray(offset, offset + size);
    if (this.owns(address)) throw unreadableMemory(address);
    const bytes = Buffer.from(this.target.memory.read(address, size));
    for (let start = segmentStart(address); start < address + size; start = offsetAddress(start, pageSize)) {
      this.patches.get(start)?.bytes.copy(bytes, Math.max(0, start - address), Math.max(0, address - start));
    }
    return bytes;
  }

  write(address: Address, bytes: Buffer): void {
    for (let done = 0; done < bytes.length;) {
      const next = offsetAddress(address, done);
      const offset = next - segmentStart(next);
      const segment = this.writableSegmentAt(next);
      if (offset >= segment.length) throw unreadableMemory(next);
      done += bytes.copy(segment, offset, done);
    }
  }

  /** All of the page or block that the address lies in. */
  segmentAt(address: Address): Buffer {
    const start = segmentStart(address);
    if (this.owns(address)) {
      const block = this.blocks.at(address);
      return (block.isPatched ? this.patches.get(start)?.bytes : undefined) ?? block.bytes;
    }
    const slot = slotOf(start);
    const { epoch } = this.target.memory;
    const recent = this.recent[slot];
    if (recent?.start === start && recent.epoch === epoch) return recent.bytes;
    const bytes = this.patches.get(start)?.bytes ?? this.originalAt(start);
    this.recent[slot] = { start, epoch, bytes };
    return bytes;
  }

  writableSegmentAt(address: Address): Buffer {
    const start = segmentStart(address);
    const block = this.owns(address) ? this.blocks.at(address) : undefined;
    const known = block?.writer === this ? block : this.patches.get(start);
    if (known?.writer === this) return known.bytes;
    const bytes = Buffer.from(this.segmentAt(address));
    this.patches.set(start, { bytes, writer: this });
    if (block) block.isPatched = true;
    else this.recent[slotOf(start)] = undefined;
    return bytes;
  }

  typeAt(object: Address): Type {
    if (!this.owns(object)) return this.target.memory.typeAt(object);
    const { type } = this.blocks.at(object);
    if (!type) throw notAnObject(object);
    return type;
  }

  offsetOf(field: Field): number {
    return this.target.layouts.offsetOf(field);
  }

  placeOfAdded(object: Place, field: Field): Place | undefined {
    if (!this.target.layouts.isAdded(field)) return undefined;
    const holder = new Place(object.memory, () => ({
      bytes: addressBytes(holderOfAdded(this, object.address, field)),
    }));
    return holder.referent().offset(offsetInHolder(field));
  }

  sizeOf(type: Type): number {
    return this.target.layouts.sizeOf(type);
  }

  owns(address: Address): boolean {
    return isBlockAddress(address);
  }

  /** The value whose root `find` locates. */
  root(type: Type, find: () => Location, tupleNames?: TupleNames): Value {
    return new Value(this, type, new Place(this, find), tupleNames);
  }

  /** The value that these bytes are. */
  holding(type: Type, bytes: Buffer): Value {
    return new Value(this, type, Place.holding(this, bytes));
  }

  /** A reference to the object at this address. If it is the program's, it is valid only until the program runs. */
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
    return this.reference(type, this.allocate(type, stringBytes(text)));
  }

  /** A struct as an `object`. */
  box(value: Value): Value {
    const home = this.homeOf(value);
    // The struct may hold references, so it is copied again once they may have moved.
    return home.root(this.target.types.primitive('object'), () => {
      const bytes = Buffer.concat([Buffer.alloc(ObjectLayout.boxedValue), value.bytes()]);
      return { bytes: addressBytes(home.allocate(value.type, bytes)) };
    });
  }

  /** `T?`, with or without a value. The runtime need not have loaded it. */
  nullable(type: NamedType, value: Value | undefined): Value {
    const inner = type.nullableOf;
    if (!inner) throw notOfKind(typeName(type), 'nullable');
    const offset = this.target.layouts.alignmentOf(inner);
    return (value ? this.homeOf(value) : this).root(type, () => {
      const bytes = Buffer.alloc(offset + this.sizeOf(inner));
      bytes[0] = value ? 1 : 0;
      value?.bytes().copy(bytes, offset);
      return { bytes };
    });
  }

  constant(type: Type, constant: Constant): Value {
    if (constant.type === 'null') return this.null(type);
    return constant.type === 'string'
      ? this.string(constant.bytes.toString('utf16le'))
      : this.holding(type, constant.bytes);
  }

  /** `bytes` become the object, from its first word on. */
  allocate(type: Type | undefined, bytes: Buffer): Address {
    return this.blocks.add({ type, bytes, writer: this, isPatched: false });
  }

  /** The overlay through which the value is read. */
  homeOf({ place }: Value): Overlay {
    return place.memory instanceof Overlay ? place.memory : this;
  }

  private originalAt(start: Address): Buffer {
    return this.owns(start) ? this.blocks.at(start).bytes : this.target.memory.read(start, pageSize);
  }
}

/** A string object, from its first word to its terminator. */
export function stringBytes(text: string): Buffer {
  const bytes = Buffer.alloc(ObjectLayout.characters + (text.length + 1) * 2);
  bytes.writeInt32LE(text.length, ObjectLayout.length);
  bytes.write(text, ObjectLayout.characters, 'utf16le');
  return bytes;
}
