import { CorObject, interfaceId } from './com';
import type { CorFunction } from './code';
import { type CorClass, type CorType, ElementType, pointersOf } from './type';
import { CorValue } from './value';

const eval2 = interfaceId('FB0D9CE7-BE66-4683-9D32-A42A04E2FD91');
const Slot = { abort: 9, getResult: 10, createValue: 12 };
const Eval2Slot = { call: 3, construct: 5, allocate: 6, newArray: 7, newString: 8 };
const wasAborted = 0x131319;

/** One func-eval. It is only set up here, and runs on its thread once the program is continued. */
export class CorEval extends CorObject {
  /** `typeArgs` are those of the method's type, then its own. A virtual method is always dispatched. */
  call(method: CorFunction, typeArgs: readonly CorType[], args: readonly CorValue[]): void {
    this.second(Eval2Slot.call, method.identity, ...counted(typeArgs), ...counted(args));
  }

  construct(constructor: CorFunction, typeArgs: readonly CorType[], args: readonly CorValue[]): void {
    this.second(Eval2Slot.construct, constructor.identity, ...counted(typeArgs), ...counted(args));
  }

  /** An object, or a struct's box, on which no constructor has run. */
  allocate(type: CorClass, typeArgs: readonly CorType[]): void {
    this.second(Eval2Slot.allocate, type.identity, ...counted(typeArgs));
  }

  /** The runtime makes only vectors of references, and of primitives other than `nint`. */
  newArray(element: CorType, length: number): void {
    this.second(Eval2Slot.newArray, element.identity, 1, Uint32Array.of(length), Uint32Array.of(0));
  }

  newString(text: string): void {
    this.second(Eval2Slot.newString, Buffer.from(`${text}\0`, 'utf16le'), text.length);
  }

  /** A primitive argument that exists only in the debugger. `kind` is its element type. */
  literal(kind: number, bytes: Buffer): CorValue {
    const value = new CorValue(this.com.object(Slot.createValue, kind, 0));
    value.setBytes(bytes);
    return value;
  }

  null(): CorValue {
    return new CorValue(this.com.object(Slot.createValue, ElementType.class, 0));
  }

  /** Requests an abort of the func-eval. Success does not mean that it has ended. */
  abort(): void {
    this.com.call(Slot.abort);
  }

  /** Once it is complete: its result or its exception. Nothing for `void`. */
  result(): CorValue | 'aborted' | undefined {
    const pointer = new BigUint64Array(1);
    if (this.com.call(Slot.getResult, pointer) === wasAborted) return 'aborted';
    return pointer[0] ? CorValue.from(Number(pointer[0])) : undefined;
  }

  private second(slot: number, ...args: (number | NodeJS.TypedArray)[]): void {
    using extended = this.com.as(eval2);
    extended.call(slot, ...args);
  }
}

/** An empty array would be passed as a null pointer, which the runtime rejects even with a count of 0. */
const counted = (objects: readonly CorObject[]): [number, BigUint64Array] => [
  objects.length,
  BigUint64Array.of(...pointersOf(objects), 0n),
];
