// The documented interfaces through which SOS reads a runtime. Only what ICorDebug lacks is asked here.
import { noDataAccess } from '../errors/values';
import { platform } from '../platform';
import { wordIn } from '../platform/memory';
import { Com, interfaceId } from './com';
import type { CorProcess } from './process';
import type { TypeId } from './type';

const sos = interfaceId('436f00f2-b42a-4b9f-870c-e73db66ae930');
const sos6 = interfaceId('11206399-4B66-4EDB-98EA-85654E59AD45');
const sos14 = interfaceId('9aa22aca-6dc6-4a0c-b4e0-70d2416b9837');
const dataProcess = interfaceId('5c552ab6-fc09-4cb3-8e36-22fa03c798b7');
const Slot = {
  threadStore: 3,
  module: 13,
  thread: 17,
  type: 37,
  fields: 39,
  field: 42,
  ofModule: 57,
  ofThread: 58,
  syncBlock: 59,
  handles: 61,
  stackReferences: 79,
};
const DataProcessSlot = { startMethodsAt: 27, nextMethodAt: 28, endMethodsAt: 29 };
const MethodInstanceSlot = { ilOffsetsAt: 12 };
const Slot6 = { collectibleData: 3 };
const Slot14 = { staticBases: 3, threadStaticBases: 4, initializationFlags: 5 };

// Offsets in the structures that those methods fill.
const largestStructure = 256;
const ThreadStore = { first: 24 };
const ThreadData = { managedId: 0, id: 4, next: 96 };
const TypeData = { module: 8, class: 16, virtuals: 38, token: 48, isDynamic: 60 };
const FieldsData = { first: 8 };
const FieldData = { kind: 0, token: 28, offset: 40, next: 56 };
const CollectibleData = { isCollectible: 8 };
const ModuleData = { index: 152 };
const SyncBlockData = { monitorState: 28, isHeld: 1 };
const HandleData = { size: 48, address: 8, dependent: 16, kind: 24, isStrong: 28 };
const StackData = {
  size: 56,
  register: 4,
  offset: 8,
  object: 24,
  flags: 32,
  isInterior: 1,
  source: 40,
  stackPointer: 48,
};
const LocalData = { flags: 16, self: 40 };

/** The base addresses of a type's GC statics and of its non-GC statics. 0 for what has not been allocated. */
export interface StaticBases {
  references: number;
  plain: number;
}

export interface RuntimeThread {
  /** Of the runtime's `Thread` structure. */
  address: number;
  /** The operating system's. */
  id: number;
  managedId: number;
}

export interface Handle {
  /** Of the word that holds its object. */
  address: number;
  kind: 'strong' | 'pinned' | 'dependent' | 'weak';
  /** What a dependent handle keeps alive. */
  dependent: number;
}

/** By the collector's number for each. One that is counted by references is strong only at times, and is not among them. */
export const handleKinds: Record<number, Handle['kind']> = { 2: 'strong', 3: 'pinned', 6: 'dependent', 7: 'pinned' };

export interface StackReference {
  object: number;
  /** Whether `object` may be any address, as that of a `ref` is. */
  isInterior: boolean;
  stackPointer: number;
  /** The same for the same slot of the same code, on any thread. */
  place: string;
}

const enumeratorNext = 6;
const itemsPerCall = 256;

function* itemsOf(enumerator: Com, size: number): Generator<Buffer, void> {
  const batch = Buffer.alloc(itemsPerCall * size);
  for (let count = itemsPerCall; count === itemsPerCall;) {
    count = enumerator.number(enumeratorNext, itemsPerCall, batch);
    for (let index = 0; index < count; index++) yield batch.subarray(index * size, (index + 1) * size);
  }
}

/** Reads a word of the program's memory, or a smaller number. */
export type ReadWord = (address: number, size?: 1 | 4) => number;

export const wordSize = 8;
/** An upper bound for the size of the runtime's `Thread` structure. */
export const threadSize = 4096;

function ask(com: Com, slot: number, ...args: number[]): Buffer {
  const answer = Buffer.alloc(largestStructure);
  com.call(slot, ...args, answer);
  return answer;
}

/** The debugging library reads the program through an object of the data access library, which it does not hand out. */
function dataAccessOf({ profile, identity }: CorProcess): Com | undefined {
  const object = profile.assumes('dataAccess') ? platform.runtimes.findDataAccess(identity) : undefined;
  const found = object === undefined ? undefined : new Com(object).tryAs(sos);
  if (!found) profile.refute('dataAccess');
  return found;
}

export class Sos {
  private readonly com: Com;

  constructor(process: CorProcess) {
    const found = dataAccessOf(process);
    if (!found) throw noDataAccess();
    this.com = found;
  }

  *threads(): Generator<RuntimeThread, void> {
    for (let address = wordIn(ask(this.com, Slot.threadStore), ThreadStore.first); address !== 0;) {
      const data = ask(this.com, Slot.thread, address);
      yield { address, id: data.readUInt32LE(ThreadData.id), managedId: data.readUInt32LE(ThreadData.managedId) };
      address = wordIn(data, ThreadData.next);
    }
  }

  *handles(): Generator<Handle, void> {
    using handles = this.com.object(Slot.handles);
    for (const data of itemsOf(handles, HandleData.size)) {
      const isStrong = data.readUInt32LE(HandleData.isStrong) !== 0;
      const kind = handleKinds[data.readUInt32LE(HandleData.kind)] ?? (isStrong ? 'strong' : 'weak');
      yield { address: wordIn(data, HandleData.address), kind, dependent: wordIn(data, HandleData.dependent) };
    }
  }

  /** Those that the collector would be told of, less the ones that are null. */
  stackReferences(threadId: number): StackReference[] {
    using references = this.com.object(Slot.stackReferences, threadId);
    const read = (data: Buffer): StackReference => ({
      object: wordIn(data, StackData.object),
      isInterior: (data.readUInt32LE(StackData.flags) & StackData.isInterior) !== 0,
      stackPointer: wordIn(data, StackData.stackPointer),
      place: [
        wordIn(data, StackData.source),
        data.readInt32LE(StackData.register),
        data.readInt32LE(StackData.offset),
      ].join(),
    });
    return Array.from(itemsOf(references, StackData.size), read).filter(({ object }) => object !== 0);
  }

  /** The type must declare it. `kind` is the element type that it is stored as. */
  field(type: TypeId, token: number): { kind: number; offset: number } {
    let data = ask(this.com, Slot.field, wordIn(ask(this.com, Slot.fields, type), FieldsData.first));
    while (data.readUInt32LE(FieldData.token) !== token) data = ask(this.com, Slot.field, wordIn(data, FieldData.next));
    return { kind: data.readUInt32LE(FieldData.kind), offset: data.readUInt32LE(FieldData.offset) };
  }

  /** For an address in any compiled body: of any tier, and of any instantiation of a generic method. */
  ilOffsetAt(address: number): number | undefined {
    using process = this.com.as(dataProcess);
    const methods = new BigUint64Array(1);
    if (process.call(DataProcessSlot.startMethodsAt, address, 0, methods) !== 0) return undefined;
    try {
      using method = process.optionalObject(DataProcessSlot.nextMethodAt, methods);
      // A prologue, an epilogue and code without a mapping have negative ones.
      const offset = Int32Array.of(-1);
      method?.call(MethodInstanceSlot.ilOffsetsAt, address, 1, new Uint32Array(1), offset);
      return offset.find((each) => each >= 0);
    } finally {
      process.attempt(DataProcessSlot.endMethodsAt, methods[0] ?? 0);
    }
  }

  /** Takes the index of a sync block. */
  isMonitorHeld(index: number): boolean {
    return (ask(this.com, Slot.syncBlock, index).readUInt32LE(SyncBlockData.monitorState) & SyncBlockData.isHeld) !== 0;
  }

  isCollectible(type: TypeId): boolean {
    using described = this.com.as(sos6);
    return ask(described, Slot6.collectibleData, type).readUInt32LE(CollectibleData.isCollectible) !== 0;
  }

  /** From .NET 9 on. */
  initializationFlags(type: TypeId): number {
    using statics = this.com.as(sos14);
    return statics.number(Slot14.initializationFlags, type);
  }

  /** From .NET 9 on. The base address of the non-GC statics, or 0. */
  plainBase(type: TypeId): number {
    using statics = this.com.as(sos14);
    const plain = Buffer.alloc(wordSize);
    statics.number(Slot14.staticBases, type, plain);
    return wordIn(plain, 0);
  }

  /** From .NET 9 on. It crashes on a collectible type. */
  threadStaticBases(type: TypeId, thread: number): StaticBases {
    using statics = this.com.as(sos14);
    const plain = Buffer.alloc(wordSize);
    const references = statics.number(Slot14.threadStaticBases, type, thread, plain);
    return { references, plain: wordIn(plain, 0) };
  }

  type(type: TypeId): { module: number; class: number; virtuals: number; token: number; hasDynamicStatics: boolean } {
    const data = ask(this.com, Slot.type, type);
    return {
      module: wordIn(data, TypeData.module),
      class: wordIn(data, TypeData.class),
      virtuals: data.readUInt16LE(TypeData.virtuals),
      token: data.readUInt32LE(TypeData.token),
      hasDynamicStatics: data.readUInt32LE(TypeData.isDynamic) !== 0,
    };
  }

  /** Up to .NET 8, as are the next two. */
  moduleIndex(module: number): number {
    return wordIn(ask(this.com, Slot.module, module), ModuleData.index);
  }

  /** The block that has a module's statics, and its byte of flags for each type. */
  staticsOfModule(module: number): { block: number; flags: number } {
    const data = ask(this.com, Slot.ofModule, module);
    return { block: wordIn(data, LocalData.self), flags: wordIn(data, LocalData.flags) };
  }

  /** It refuses unless the thread has used a thread static of the module that is a reference, in a type that is not generic. */
  threadBlockOfModule(thread: number, moduleIndex: number): number {
    return wordIn(ask(this.com, Slot.ofThread, thread, moduleIndex), LocalData.self);
  }
}

const opened = new WeakMap<CorProcess, Sos>();

export function sosOf(process: CorProcess): Sos {
  let found = opened.get(process);
  if (!found) opened.set(process, (found = new Sos(process)));
  return found;
}
