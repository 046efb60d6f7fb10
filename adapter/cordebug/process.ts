import type { RuntimeProfile } from '../runtime/profile';
import type { Address } from './addon';
import { type Com, CorObject, disposableList, interfaceId } from './com';
import { whileInterrupting } from './linux/interrupter';
import { Registers } from './linux/registers';
import type { RuntimeImage } from './linux/runtime-image';
import { CorType, ElementType, type TypeId } from './type';
import { CorValue } from './value';

const process5 = interfaceId('21e9d9c0-fcb8-11df-8cff-0800200c9a66');
const process8 = interfaceId('2E6F28C1-85EB-4141-80AD-0A90944B9639');
const appDomain2 = interfaceId('096E81D5-ECDA-4202-83F5-C65980A9EF75');
const Slot = {
  stop: 3,
  continue: 4,
  isRunning: 5,
  hasQueuedCallbacks: 6,
  detach: 9,
  threadContext: 19,
  readMemory: 21,
  writeMemory: 22,
  logMessages: 24,
  appDomains: 26,
};
const Process5Slot = { getObject: 6, typeForId: 10, arrayLayout: 11, typeLayout: 12, typeFields: 13 };
const Process8Slot = { exceptionsOutsideMyCode: 3 };
const AppDomain2Slot = { arrayOrPointerType: 3 };

// Sizes and offsets in COR_TYPE_LAYOUT, COR_ARRAY_LAYOUT and COR_FIELD. A COR_TYPEID is two words, of which the second
// is 0; passed by value, it takes two arguments.
const TypeLayout = { size: 32, objectSize: 16, fieldCount: 20 };
const ArrayLayout = { size: 48, elementSize: 24 };
const FieldLayout = { size: 32, token: 0, offset: 4, typeId: 8 };

export interface CorField {
  token: number;
  /** From the start of an object, or of a struct's data. */
  offset: number;
  typeId: TypeId;
}

export class CorProcess extends CorObject {
  /** ICorDebugProcess5, which knows the heap and the layout of types. */
  readonly heap: Com = this.com.as(process5);

  constructor(
    com: Com,
    readonly image: RuntimeImage,
    readonly profile: RuntimeProfile,
  ) {
    super(com);
  }

  /** Returns once the program is held. Raises no callback, and needs a `continue` like one. */
  stop(pid: number, threadIds: Iterable<number>): void {
    whileInterrupting(this.profile, pid, threadIds, () => this.com.call(Slot.stop, 0));
  }

  continue(): void {
    this.com.call(Slot.continue, 0);
  }

  get isRunning(): boolean {
    return this.com.flag(Slot.isRunning);
  }

  get hasQueuedCallbacks(): boolean {
    return this.com.flag(Slot.hasQueuedCallbacks, 0);
  }

  detach(): void {
    this.com.call(Slot.detach);
  }

  /** Of a thread that is held in managed code. */
  registersOf(threadId: number): Registers {
    return new Registers((context) => this.com.call(Slot.threadContext, threadId, context.length, context));
  }

  /** Unlike a direct read, this hides the breakpoints in code. Returns how many bytes it read. */
  readMemory(address: Address, buffer: Buffer): number {
    return this.com.number(Slot.readMemory, address, buffer.length, buffer);
  }

  /** Not for references: the collector would not learn of them. */
  writeMemory(address: Address, bytes: Buffer): void {
    this.com.number(Slot.writeMemory, address, bytes.length, bytes);
  }

  enableLogMessages(): void {
    this.com.call(Slot.logMessages, 1);
  }

  reportExceptionsOutsideUserCode(enabled: boolean): void {
    using process = this.com.as(process8);
    process.call(Process8Slot.exceptionsOutsideMyCode, Number(enabled));
  }

  objectAt(address: Address): CorValue {
    return new CorValue(this.heap.object(Process5Slot.getObject, address));
  }

  typeOf(id: TypeId): CorType {
    return new CorType(this.heap.object(Process5Slot.typeForId, id, 0));
  }

  /** `kind` is an array, vector, pointer or by-ref `ElementType`. */
  composeType(kind: number, element: CorType, rank = kind === ElementType.vector ? 1 : 0): CorType {
    using domains = disposableList(this.com.objects(Slot.appDomains));
    using domain = domains[0]?.as(appDomain2);
    if (!domain) throw new Error('The runtime has no application domain');
    return new CorType(domain.object(AppDomain2Slot.arrayOrPointerType, kind, rank, element.identity));
  }

  elementSize(array: TypeId): number {
    const layout = Buffer.alloc(ArrayLayout.size);
    this.heap.call(Process5Slot.arrayLayout, array, 0, layout);
    return layout.readUInt32LE(ArrayLayout.elementSize);
  }

  /** What an object or a box takes on the heap, with the two words that come before its data. */
  objectSize(id: TypeId): number {
    const layout = Buffer.alloc(TypeLayout.size);
    this.heap.call(Process5Slot.typeLayout, id, 0, layout);
    return layout.readUInt32LE(TypeLayout.objectSize);
  }

  /** The instance fields that this type itself declares. */
  fields(id: TypeId): CorField[] {
    const layout = Buffer.alloc(TypeLayout.size);
    this.heap.call(Process5Slot.typeLayout, id, 0, layout);
    const count = layout.readUInt32LE(TypeLayout.fieldCount);
    if (count === 0) return [];
    const fields = Buffer.alloc(count * FieldLayout.size);
    this.heap.number(Process5Slot.typeFields, id, 0, count, fields);
    return Array.from({ length: count }, (_, index) => {
      const start = index * FieldLayout.size;
      return {
        token: fields.readUInt32LE(start + FieldLayout.token),
        offset: fields.readUInt32LE(start + FieldLayout.offset),
        typeId: fields.readUIntLE(start + FieldLayout.typeId, 6) as TypeId,
      };
    });
  }
}
