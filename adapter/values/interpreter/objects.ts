import { needsRuntime, unknownCode } from '../../errors/interpreter';
import { type Address, ObjectLayout, offsetAddress } from '../../target/memory';
import { isInstanceOf } from '../../target/types/assignability';
import { typeName } from '../../target/types/names';
import { knownField } from '../../target/types/private-fields';
import { type ArrayType, isReferenceType, type NamedType, type Type } from '../../target/types/type';
import { stringBytes } from '../overlay';
import type { Dimension } from '../value';
import type { Machine } from './machine';
import { reflectionName } from './reflection-names';
import { longOf, asAddress, asStruct, type Slot } from './slots';
import { bytesOf, int32, word } from './storage';

const casts = new WeakMap<Type, WeakMap<Type, boolean>>();

/** Makes and reads objects, strings, arrays and boxes as the runtime lays them out. */
export class Objects {
  private readonly typesById = new Map<Address, Type>();
  private readonly offsets = new Map<Type, Map<string, number>>();

  constructor(private readonly machine: Machine) {}

  typeOf(object: Address): Type {
    const { overlay, heap } = this.machine;
    if (overlay.owns(object)) return overlay.typeAt(object);
    const id = heap.loadAddress(object);
    let type = this.typesById.get(id);
    if (!type) this.typesById.set(id, (type = overlay.typeAt(object)));
    return type;
  }

  /** False for null. */
  isInstance(object: Address, wanted: Type): boolean {
    return object !== 0 && this.isAssignable(this.typeOf(object), wanted);
  }

  isAssignable(actual: Type, wanted: Type): boolean {
    if (actual === wanted) return true;
    let known = casts.get(actual);
    if (!known) casts.set(actual, (known = new WeakMap()));
    let answer = known.get(wanted);
    if (answer === undefined) {
      answer = isInstanceOf(this.machine.types, actual, wanted);
      if (actual.kind === 'opaque') throw unknownCode(actual.name);
      known.set(wanted, answer);
    }
    return answer;
  }

  cast(object: Address, wanted: Type): void {
    if (object !== 0 && !this.isInstance(object, wanted)) throw this.invalidCast(object, wanted);
  }

  /** With all fields zero. For a struct, its box. */
  create(type: NamedType): Address {
    return this.machine.heap.allocate(this.machine.target.layouts.objectSize(type), type);
  }

  clone(object: Address): Address {
    const type = this.typeOf(object);
    const size = this.sizeOf(object, type);
    const copy = this.machine.heap.allocate(size, type);
    this.machine.heap.copy(copy, object, size);
    return copy;
  }

  /** Of a class's field, by its name in metadata. */
  fieldAddress(object: Address, name: string): Address {
    const type = this.typeOf(object);
    let offsets = this.offsets.get(type);
    if (!offsets) this.offsets.set(type, (offsets = new Map<string, number>()));
    let offset = offsets.get(name);
    if (offset === undefined) {
      const field = type.kind === 'named' ? knownField(type, name) : undefined;
      if (!field) throw needsRuntime(`the private fields of ${typeName(type)}`);
      offsets.set(name, (offset = this.machine.target.layouts.offsetOf(field)));
    }
    return offsetAddress(object, offset);
  }

  /** A field that holds a reference or a pointer. */
  field(object: Address, name: string): Address {
    return this.machine.heap.loadAddress(this.fieldAddress(object, name));
  }

  setField(object: Address, name: string, value: Address): void {
    this.machine.heap.store(word, this.fieldAddress(object, name), longOf(value));
  }

  /** Of a string or an array. */
  length(object: Address): number {
    return this.machine.heap.loadInt(object, ObjectLayout.length);
  }

  blankString(length: number): Address {
    const { heap, types } = this.machine;
    const string = heap.allocate(ObjectLayout.characters + (length + 1) * 2, types.primitive('string'));
    heap.store(int32, offsetAddress(string, ObjectLayout.length), length);
    return string;
  }

  string(text: string): Address {
    const string = this.blankString(text.length);
    this.machine.heap.write(string, stringBytes(text));
    return string;
  }

  text(string: Address): string {
    const characters = offsetAddress(string, ObjectLayout.characters);
    return this.machine.heap.read(characters, this.length(string) * 2).toString('utf16le');
  }

  array(type: ArrayType, dimensions: readonly Dimension[]): Address {
    const { heap } = this.machine;
    if (dimensions.some(({ length }) => length < 0)) throw this.machine.raising('OverflowException');
    const count = dimensions.reduce((product, { length }) => product * length, 1);
    const array = heap.allocate(elementsOffset(type) + count * this.machine.storageOf(type.element).size, type);
    heap.store(int32, offsetAddress(array, ObjectLayout.length), count);
    if (!type.isVector) {
      const bounds = [...dimensions.map(({ length }) => length), ...dimensions.map(({ lowerBound }) => lowerBound)];
      heap.write(offsetAddress(array, ObjectLayout.elements), Buffer.from(Int32Array.from(bounds).buffer));
    }
    return array;
  }

  vector(element: Type, length: number): Address {
    return this.array(this.machine.types.array(element), [{ lowerBound: 0, length }]);
  }

  vectorOf(element: Type, items: readonly Slot[]): Address {
    const vector = this.vector(element, items.length);
    const storage = this.machine.storageOf(element);
    this.machine.heap.write(this.elements(vector), Buffer.concat(items.map((item) => bytesOf(storage, item))));
    return vector;
  }

  arrayType(array: Address): ArrayType {
    const type = this.typeOf(array);
    if (type.kind !== 'array') throw needsRuntime(`${typeName(type)} as an array`);
    return type;
  }

  elements(array: Address): Address {
    return offsetAddress(array, elementsOffset(this.arrayType(array)));
  }

  dimensions(array: Address): Dimension[] {
    const type = this.arrayType(array);
    if (type.isVector) return [{ lowerBound: 0, length: this.length(array) }];
    return this.machine.overlay.reference(type, array).dimensions;
  }

  /** Arrays are covariant, so a store of a reference is checked. */
  requireStorable(array: Address, item: Address): void {
    if (item === 0 || this.isInstance(item, this.arrayType(array).element)) return;
    throw this.machine.raising('ArrayTypeMismatchException');
  }

  box(type: Type, slot: Slot): Address {
    if (isReferenceType(type)) return asAddress(slot);
    if (type.kind !== 'named') throw needsRuntime(`boxing ${typeName(type)}`);
    const inner = type.nullableOf;
    if (inner) {
      const bytes = asStruct(slot);
      if (bytes[0] === 0) return 0 as Address;
      return this.box(inner, this.machine.storageOf(inner).read(bytes, this.machine.target.layouts.alignmentOf(inner)));
    }
    const box = this.create(type);
    this.machine.heap.store(this.machine.storageOf(type), offsetAddress(box, ObjectLayout.boxedValue), slot);
    return box;
  }

  /** The address of the data. An enum and its underlying type pass for each other. */
  unbox(type: Type, box: Address): Address {
    const stored = (each: Type): Type => (each.kind === 'named' ? (each.enumBase ?? each) : each);
    const actual = this.typeOf(box);
    if (actual !== type && stored(actual) !== stored(type)) throw this.invalidCast(box, type);
    return offsetAddress(box, ObjectLayout.boxedValue);
  }

  /** `unbox.any`. */
  unboxed(type: Type, object: Address): Slot {
    if (isReferenceType(type)) {
      this.cast(object, type);
      return longOf(object);
    }
    const { heap, target } = this.machine;
    const storage = this.machine.storageOf(type);
    const inner = type.kind === 'named' ? type.nullableOf : undefined;
    if (!inner) return heap.load(storage, this.unbox(type, object));
    const bytes = Buffer.alloc(storage.size);
    if (object === 0) return bytes;
    if (this.typeOf(object) !== inner) throw this.invalidCast(object, type);
    bytes[0] = 1;
    heap.read(this.unbox(inner, object), target.layouts.sizeOf(inner)).copy(bytes, target.layouts.alignmentOf(inner));
    return bytes;
  }

  private sizeOf(object: Address, type: Type): number {
    const { layouts } = this.machine.target;
    if (type.kind === 'array') return elementsOffset(type) + this.length(object) * layouts.sizeOf(type.element);
    if (type.kind !== 'named') throw unknownCode(typeName(type));
    return layouts.objectSize(type);
  }

  private invalidCast(object: Address, wanted: Type): Error {
    const [from, to] = [this.typeOf(object), wanted].map((type) => reflectionName(type, 'inMessage'));
    return this.machine.raising('InvalidCastException', `Unable to cast object of type '${from}' to type '${to}'.`);
  }
}

const elementsOffset = ({ isVector, rank }: ArrayType): number => ObjectLayout.elements + (isVector ? 0 : rank * 8);
