// Giving a value to the program takes three steps, because each object that is made there is a func-eval, and may move
// all others. First the value is packed: its bytes are copied, and each object of the program's in it gets a handle.
// Then the objects that only the debugger has are made. Last, with no func-eval in between, all is written.
import { disposeAll } from '../../cordebug/com';
import { ElementType } from '../../cordebug/type';
import type { CorHandle, CorValue } from '../../cordebug/value';
import { cannotCopy, cannotPass } from '../../errors/calls';
import { attempt } from '../../errors/failure';
import { frameGone } from '../../errors/values';
import { type Address, addressBytes, addressIn, ObjectLayout, offsetAddress, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import { type AddressSlot, addressSlots, slotsInFields, slotsInRow } from '../../target/types/address-slots';
import { typeName } from '../../target/types/names';
import { isReferenceType, type NamedType, type Type } from '../../target/types/type';
import { isBlockAddress } from '../../values/blocks';
import { Place } from '../../values/place';
import { scalarName, type Value } from '../../values/value';

const mostObjects = 200;

/** What the program is asked to make. */
export type Blank =
  | { kind: 'string'; text: string }
  | { kind: 'array'; element: Type; length: number }
  | { kind: 'object'; type: NamedType };

/** An object of the program's, or one that it will have. */
interface Referent {
  handle?: CorHandle;
}

interface Contents {
  readonly bytes: Buffer;
  /** By offset. Nothing is null. */
  readonly references: ReadonlyMap<number, Referent | undefined>;
}

interface Draft extends Referent {
  readonly blank: Blank;
  /** What is to be written into the object, and from which offset on. */
  filling?: { start: number; contents: Contents };
}

const nullAddress = 0 as Address;
const addressOf = (referent: Referent | undefined): Address => referent?.handle?.referent ?? nullAddress;

export const hasFinalizer = (type: NamedType): boolean =>
  type.lineage.some((each) => each.base && each.definition.methods.some(({ name }) => name === 'Finalize'));

/** The runtime ties these to things of its own, which a copy would not have. */
const isTiedToRuntime = (type: NamedType): boolean =>
  hasFinalizer(type) || ['System.Delegate', 'System.Reflection.MemberInfo'].some((name) => type.ancestor(name));

function fitsNewArray(element: Type): boolean {
  if (element.kind !== 'named' || isReferenceType(element)) return isReferenceType(element);
  return !element.isEnum && !['nint', 'nuint', undefined].includes(scalarName(element));
}

/** The runtime's value for a primitive or a reference at any address. It hands one out only through a frame. */
export function valueAt({ threads }: Target, address: Address, kind: number): CorValue {
  for (const thread of threads.values())
    for (const frame of thread.frames()) return frame.native().valueAt(address, kind);
  throw frameGone();
}

/** A value on its way into the program. */
export class MarshalledValue implements Disposable {
  private readonly contents: Contents;
  private readonly referents = new Map<Address, Referent>();
  private readonly drafts: Draft[] = [];
  /** No handle can follow a pointer into an object, so it holds only until the program runs. */
  private hasInterior = false;

  constructor(
    private readonly target: Target,
    private readonly value: Value,
    private readonly copiesObjects: boolean,
  ) {
    try {
      this.contents = this.pack(value.type, value.bytes(), addressSlots(target.layouts, value.type));
      if (this.hasInterior && this.drafts.length > 0) throw cannotPass(typeName(value.type));
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** For a reference: the object, once `prepare` has run. Nothing for null. */
  get handle(): CorHandle | undefined {
    return this.contents.references.get(0)?.handle;
  }

  /** With each reference as it is now. */
  get bytes(): Buffer {
    const bytes = Buffer.from(this.contents.bytes);
    for (const [offset, referent] of this.contents.references) addressBytes(addressOf(referent)).copy(bytes, offset);
    return bytes;
  }

  /** Has the program make the objects that it lacks. */
  prepare(make: (blank: Blank) => CorHandle): void {
    for (const draft of this.drafts) draft.handle = make(draft.blank);
    for (const draft of this.drafts) {
      if (draft.filling) this.write(draft.filling.contents, offsetAddress(addressOf(draft), draft.filling.start));
    }
  }

  writeTo(address: Address): void {
    this.write(this.contents, address);
  }

  [Symbol.dispose](): void {
    disposeAll([...this.referents.values()].flatMap(({ handle }) => handle ?? []));
    this.referents.clear();
  }

  private write({ bytes, references }: Contents, address: Address): void {
    const { live, memory } = this.target;
    let done = 0;
    const writeUpTo = (end: number): void => {
      if (end > done) live.controller.writeMemory(offsetAddress(address, done), bytes.subarray(done, end));
    };
    try {
      for (const [offset, referent] of [...references].sort(([left], [right]) => left - right)) {
        writeUpTo(offset);
        using slot = valueAt(this.target, offsetAddress(address, offset), ElementType.object);
        slot.setReferent(addressOf(referent));
        done = offset + pointerSize;
      }
      writeUpTo(bytes.length);
    } finally {
      memory.forget();
    }
  }

  private pack(type: Type, bytes: Buffer, slots: readonly AddressSlot[]): Contents {
    const references = new Map<number, Referent | undefined>();
    for (const { offset, kind } of slots) {
      const address = addressIn(bytes, offset);
      if (kind === 'reference') references.set(offset, address === 0 ? undefined : this.referentAt(address));
      else if (this.isOurs(address)) throw cannotCopy(typeName(type));
      else this.hasInterior ||= kind === 'interior';
    }
    return { bytes: Buffer.from(bytes), references };
  }

  private isOurs(address: Address): boolean {
    return isBlockAddress(address) && attempt(() => this.value.place.memory.read(address, 0)) !== undefined;
  }

  private referentAt(address: Address): Referent {
    const known = this.referents.get(address);
    if (known) return known;
    if (isBlockAddress(address)) return this.draft(address);
    using object = this.target.process.objectAt(address);
    const referent = { handle: object.createHandle() };
    this.referents.set(address, referent);
    return referent;
  }

  private draft(address: Address): Draft {
    const { memory } = this.value.place;
    const object = this.value.at(memory.typeAt(address), Place.holding(memory, addressBytes(address)));
    const draft: Draft = { blank: this.blankFor(object) };
    if (this.drafts.push(draft) > mostObjects) throw cannotCopy(typeName(this.value.type));
    this.referents.set(address, draft);
    if (draft.blank.kind === 'string') return draft;
    const { start, size, slots } = this.dataOf(draft.blank);
    const bytes = memory.read(offsetAddress(address, start), size);
    draft.filling = { start, contents: this.pack(object.type, bytes, slots) };
    return draft;
  }

  private blankFor(object: Value): Blank {
    const { type } = object;
    if (type.kind === 'array' && type.isVector && fitsNewArray(type.element)) {
      return { kind: 'array', element: type.element, length: object.length };
    }
    if (type.kind !== 'named') throw cannotCopy(typeName(type));
    if (type.primitive === 'string') return { kind: 'string', text: object.text() };
    if (!type.isValueType && (!this.copiesObjects || isTiedToRuntime(type))) throw cannotCopy(typeName(type));
    return { kind: 'object', type };
  }

  /** Where an object's own data lies, and the addresses in that. */
  private dataOf(blank: Exclude<Blank, { kind: 'string' }>): { start: number; size: number; slots: AddressSlot[] } {
    const { layouts } = this.target;
    if (blank.kind === 'array') {
      const { element, length } = blank;
      const size = length * layouts.sizeOf(element);
      return { start: ObjectLayout.elements, size, slots: slotsInRow(layouts, element, length) };
    }
    const { type } = blank;
    const start = ObjectLayout.boxedValue;
    if (type.isValueType) return { start, size: layouts.sizeOf(type), slots: addressSlots(layouts, type) };
    const slots = type.lineage.flatMap((each) => slotsInFields(layouts, each));
    const inData = slots.map(({ offset, kind }) => ({ offset: offset - start, kind }));
    return { start, size: layouts.objectSize(type) - start, slots: inData };
  }
}
