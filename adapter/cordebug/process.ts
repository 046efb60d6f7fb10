import { platform } from '../platform';
import type { NativeArgument } from '../platform/addon';
import type { Address } from '../platform/memory';
import type { Registers } from '../platform/processor';
import type { RuntimeProfile } from '../runtime/profile';
import { type Com, CorObject, disposableList, interfaceId } from './com';
import { CorModule } from './module';
import { CorThread } from './thread';
import { CorType, ElementType, type TypeId } from './type';
import { CorValue } from './value';

const process5 = interfaceId('21e9d9c0-fcb8-11df-8cff-0800200c9a66');
const appDomain2 = interfaceId('096E81D5-ECDA-4202-83F5-C65980A9EF75');
const Slot = { threads: 7, threadContext: 19, readMemory: 21, appDomains: 26 };
const Process5Slot = { getObject: 6, typeForId: 10, arrayLayout: 11, typeLayout: 12, typeFields: 13 };
const AppDomainSlot = { assemblies: 14 };
const AppDomain2Slot = { arrayOrPointerType: 3 };

// Sizes and offsets in COR_TYPE_LAYOUT, COR_ARRAY_LAYOUT and COR_FIELD.
const TypeLayout = { size: 32, objectSize: 16, fieldCount: 20 };
const ArrayLayout = { size: 48, elementSize: 24 };
const FieldLayout = { size: 32, token: 0, offset: 4, typeId: 8 };

const byValue = (id: TypeId): NativeArgument[] => platform.callingConvention.typeIdArguments(id);

interface CorField {
  token: number;
  /** From the start of an object, or of a struct's data. */
  offset: number;
  typeId: TypeId;
}

/** The methods of ICorDebugProcess that inspect the program. `CorController` has those that need a live one. */
export class CorProcess extends CorObject {
  /** ICorDebugProcess5, which knows the heap and the layout of types. */
  readonly heap: Com = this.com.as(process5);

  constructor(
    com: Com,
    readonly profile: RuntimeProfile,
  ) {
    super(com);
  }

  threads(): CorThread[] {
    return this.com.objects(Slot.threads).map((thread) => new CorThread(thread));
  }

  modules(): CorModule[] {
    using domains = disposableList(this.com.objects(Slot.appDomains));
    using assemblies = disposableList(domains.flatMap((domain) => domain.objects(AppDomainSlot.assemblies)));
    return assemblies.flatMap((assembly) => CorModule.allIn(assembly));
  }

  /** Of a thread that is stopped in managed code. */
  registersOf(threadId: number): Registers {
    return platform.processor.readRegisters((context) =>
      this.com.call(Slot.threadContext, threadId, context.length, context),
    );
  }

  /** Unlike a direct read, this hides the breakpoints in code. Returns how many bytes it read. */
  readMemory(address: Address, buffer: Buffer): number {
    return this.com.number(Slot.readMemory, address, buffer.length, buffer);
  }

  /** As the JIT has written it. */
  codeAt(address: Address, size: number): Buffer {
    const bytes = Buffer.alloc(size);
    this.readMemory(address, bytes);
    return bytes;
  }

  /** With those that are still being loaded, for which no callback has come yet. */
  get assemblyCount(): number {
    using domains = disposableList(this.com.objects(Slot.appDomains));
    using assemblies = disposableList(domains.flatMap((domain) => domain.objects(AppDomainSlot.assemblies)));
    return assemblies.length;
  }

  objectAt(address: Address): CorValue {
    return new CorValue(this.heap.object(Process5Slot.getObject, address));
  }

  typeOf(id: TypeId): CorType {
    return new CorType(this.heap.object(Process5Slot.typeForId, ...byValue(id)));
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
    this.heap.call(Process5Slot.arrayLayout, ...byValue(array), layout);
    return layout.readUInt32LE(ArrayLayout.elementSize);
  }

  /** What an object or a box takes on the heap, with the two words that come before its data. */
  objectSize(id: TypeId): number {
    const layout = Buffer.alloc(TypeLayout.size);
    this.heap.call(Process5Slot.typeLayout, ...byValue(id), layout);
    return layout.readUInt32LE(TypeLayout.objectSize);
  }

  /** Of the instance fields that this type itself declared when it was loaded. */
  fieldCount(id: TypeId): number {
    const layout = Buffer.alloc(TypeLayout.size);
    this.heap.call(Process5Slot.typeLayout, ...byValue(id), layout);
    return layout.readUInt32LE(TypeLayout.fieldCount);
  }

  /** The instance fields that this type itself declares. */
  fields(id: TypeId): CorField[] {
    const count = this.fieldCount(id);
    if (count === 0) return [];
    const fields = Buffer.alloc(count * FieldLayout.size);
    this.heap.number(Process5Slot.typeFields, ...byValue(id), count, fields);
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
