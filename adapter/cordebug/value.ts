import type { Address } from '../platform/memory';
import { Com, CorObject, interfaceId } from './com';
import { type CorClass, CorType } from './type';

const value2 = interfaceId('5E0B54E7-D88A-4626-9420-A691E0A78B49');
const genericValue = interfaceId('CC7BCAF8-8A68-11d2-983C-0000F808342D');
const referenceValue = interfaceId('CC7BCAF9-8A68-11d2-983C-0000F808342D');
const heapValue2 = interfaceId('E3AC4D6C-9CB7-43e6-96CC-B21540E5083C');
const handleValue = interfaceId('029596E8-276B-46a1-9821-732E96BBB00B');
const boxValue = interfaceId('CC7BCAFC-8A68-11d2-983C-0000F808342D');
const objectValue = interfaceId('18AD3D6E-B7D2-11d2-BD04-0000F80849BD');
const anyValue = interfaceId('CC7BCAF7-8A68-11d2-983C-0000F808342D');
const ValueSlot = { getSize: 4, getAddress: 5 };
const Value2Slot = { getExactType: 3 };
const GenericSlot = { getValue: 7, setValue: 8 };
const ReferenceSlot = { getValue: 8, setValue: 9, dereference: 10 };
const ObjectSlot = { getField: 8 };
const BoxSlot = { getObject: 9 };
const HeapValue2Slot = { createHandle: 3 };
const HandleSlot = { dispose: 13 };
const handleKinds = { strong: 1, weak: 2 };

/** An ICorDebugValue, used only for locals, arguments, statics and results. What they lead to is read from memory. */
export class CorValue extends CorObject {
  /** Takes ownership of the value at `pointer`, which may be a handle. */
  static from(pointer: number): CorValue {
    using value = new Com(pointer);
    const handle = value.tryAs(handleValue);
    return handle ? new CorHandle(handle) : new CorValue(value.share());
  }

  /** Nothing for a value that is in a register. */
  get address(): Address | undefined {
    const address = this.com.addressFrom(ValueSlot.getAddress);
    return address === 0 ? undefined : address;
  }

  /** Where the value points, if it is a reference or a pointer. */
  get referent(): Address | undefined {
    using reference = this.com.tryAs(referenceValue);
    return reference?.addressFrom(ReferenceSlot.getValue);
  }

  exactType(): CorType {
    using typed = this.com.as(value2);
    return new CorType(typed.object(Value2Slot.getExactType));
  }

  bytes(): Buffer {
    const referent = this.referent;
    if (referent !== undefined) return Buffer.from(BigUint64Array.of(BigInt(referent)).buffer);
    using generic = this.com.as(genericValue);
    const bytes = Buffer.alloc(this.com.number(ValueSlot.getSize));
    generic.call(GenericSlot.getValue, bytes);
    return bytes;
  }

  /** For a primitive. */
  setBytes(bytes: Buffer): void {
    using generic = this.com.as(genericValue);
    generic.call(GenericSlot.setValue, bytes);
  }

  /** For a reference. The runtime stores it through the collector's write barrier. */
  setReferent(object: Address): void {
    using reference = this.com.as(referenceValue);
    reference.call(ReferenceSlot.setValue, object);
  }

  /** What a reference or a `ref` leads to; for a box, the struct inside it. */
  dereference(): CorValue {
    using reference = this.com.as(referenceValue);
    using target = reference.object(ReferenceSlot.dereference);
    using box = target.tryAs(boxValue);
    using contents = box?.object(BoxSlot.getObject);
    return new CorValue((contents ?? target).as(anyValue));
  }

  /** For an object. The runtime reads garbage if the token is not of a field of `owner`. */
  field(owner: CorClass, token: number): CorValue {
    using object = this.com.as(objectValue);
    return new CorValue(object.object(ObjectSlot.getField, owner.identity, token));
  }

  /** Another reference to the same value. Releasing it leaves a handle in place. */
  share(): CorValue {
    return new CorValue(this.com.as(anyValue));
  }

  /** For an object on the heap: follows it when the collector moves it and, unless it is weak, keeps it alive. */
  createHandle(kind: keyof typeof handleKinds = 'strong'): CorHandle {
    using heap = this.com.as(heapValue2);
    return new CorHandle(heap.object(HeapValue2Slot.createHandle, handleKinds[kind]));
  }
}

export class CorHandle extends CorValue {
  override [Symbol.dispose](): void {
    // This fails only when the program has ended, and then there is no handle left to free.
    if (this.identity !== 0) this.com.attempt(HandleSlot.dispose);
    super[Symbol.dispose]();
  }
}
