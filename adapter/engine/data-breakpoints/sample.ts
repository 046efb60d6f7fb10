import { disposeAll } from '../../cordebug/com';
import { attempt } from '../../errors/failure';
import { type Address, addressBytes, addressIn, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import { addressSlots } from '../../target/types/address-slots';
import { inlineLength, instanceFields, isComposite } from '../../target/types/fields';
import type { Layouts } from '../../target/types/layouts';
import type { Type } from '../../target/types/type';
import { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import { WeakObject } from './weak-object';

/** In characters. A longer string is compared as any other object is. */
const longestKeptText = 65_536;

/** Where the data of a value lies. A copy of a struct can carry anything in its padding. */
function dataRanges(layouts: Layouts, type: Type, start = 0): [number, number][] {
  const isByFields = isComposite(type) && inlineLength(type) === undefined && !type.definition.layout?.size;
  if (!isByFields) return [[start, start + layouts.sizeOf(type)]];
  return instanceFields(type).flatMap((field) => dataRanges(layouts, field.type, start + layouts.offsetOf(field)));
}

function textAt(target: Target, address: Address): string | undefined {
  const type = target.types.primitive('string');
  if (address === 0 || attempt(() => target.memory.typeAt(address)) !== type) return undefined;
  const value = new Overlay(target).reference(type, address);
  return value.length <= longestKeptText ? value.text() : undefined;
}

/** A value as it was at one time. It keeps no object alive, as that may lead back to the one that is watched. */
export class Sample implements Disposable {
  /** As it was last shown, for when an object of it has been collected. */
  shown: string | undefined;
  private readonly bytes: Buffer;
  private readonly references = new Map<number, { object: WeakObject; text: string | undefined }>();
  private owners = 1;

  constructor(
    private readonly target: Target,
    readonly type: Type,
    bytes: Buffer,
  ) {
    this.bytes = Buffer.from(bytes);
    for (const { offset, kind } of addressSlots(target.layouts, type)) {
      const address = kind === 'reference' ? addressIn(bytes, offset) : undefined;
      if (address)
        this.references.set(offset, { object: new WeakObject(target, address), text: textAt(target, address) });
    }
  }

  /** Whether it refers to any but strings, of which it keeps the characters. */
  get hasObjects(): boolean {
    return [...this.references.values()].some(({ text }) => text === undefined);
  }

  /** An object that has moved is the same, and so is a string with the same characters. */
  equals(bytes: Buffer): boolean {
    const own = Buffer.from(this.bytes);
    for (const [offset, { object, text }] of this.references) {
      const address = addressIn(bytes, offset);
      if (address !== object.address && (text === undefined || text !== textAt(this.target, address))) return false;
      bytes.copy(own, offset, offset, offset + pointerSize);
    }
    return (
      own.equals(bytes) ||
      dataRanges(this.target.layouts, this.type).every(
        ([start, end]) => own.compare(bytes, start, end, start, end) === 0,
      )
    );
  }

  /** Nothing if an object of it has been collected. */
  valueIn(overlay: Overlay): Value | undefined {
    const references = [...this.references];
    if (references.some(([, { object, text }]) => !object.address && text === undefined)) return undefined;
    return overlay.root(this.target.types.current(this.type), () => {
      const bytes = Buffer.from(this.bytes);
      for (const [offset, { object, text }] of references) {
        const address = object.address ?? (text === undefined ? overlay.null() : overlay.string(text)).objectAddress;
        addressBytes(address).copy(bytes, offset);
      }
      return { bytes };
    });
  }

  /** For one more owner, who disposes of it too. */
  share(): this {
    this.owners++;
    return this;
  }

  [Symbol.dispose](): void {
    if (--this.owners === 0) disposeAll([...this.references.values()].map(({ object }) => object));
  }
}
