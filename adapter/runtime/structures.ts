// The numbers behind native-layouts.ts: offsets and sizes in bytes, and flags. A table that differs between versions is
// keyed by the first version that each row is for.
import type { ByVersion } from './assumption';

/** A message of the transport is a header and then its data, which for an event is the event. */
export const MessageHeader = { size: 48, kind: 0, dataSize: 4, address: 24, eventType: 28, count: 32 } as const;
export const MessageKind = { closeSession: 4, event: 5, readMemory: 6 } as const;
export const EventType = {
  breakpoint: 0x100,
  syncComplete: 0x102,
  threadStatesSet: 0x124,
  asyncBreak: 0x200,
  continue: 0x201,
  removeBreakpoint: 0x20a,
  detach: 0x22f,
  /** Takes a thread to leave out, and whether the others are frozen. */
  setThreadStates: 0x232,
} as const;
export type EventLayout = Record<'size' | 'type' | 'pid' | 'thread' | 'arguments', number>;
export const events: ByVersion<EventLayout> = {
  8: { size: 64, type: 8, pid: 12, thread: 32, arguments: 48 },
  11: { size: 64, type: 0, pid: 4, thread: 24, arguments: 48 },
};
/** The runtime's `DebuggerBreakpoint`: its vtable pointer, and its count of the threads that are at it. */
export const Breakpoint = { methods: 0, threadsAtIt: 56, size: 60 } as const;

/** A NativeVarInfo, which follows the vtable of an ICorDebugVariableHome and its pointer to the code. */
export const HomeRecord = { inObject: 16, size: 32, start: 0, end: 4, kind: 16 } as const;
export const HomeKind = { register: 0, floatRegister: 2, stack: 3, twoRegisters: 5 } as const;
export const homeFields: ByVersion<Record<'variable' | 'first' | 'second', number>> = {
  8: { variable: 8, first: 24, second: 28 },
  11: { variable: 12, first: 20, second: 24 },
};

export const MethodTable = {
  flags: 0,
  baseSize: 4,
  token: 8,
  module: 24,
  auxiliaryData: 32,
  class: 40,
  kindMask: 0x80000030,
  genericDefinition: 0x30,
  hasElements: 0x80000000,
  elementSizeMask: 0xffff,
  hasReferences: 0x01000000,
} as const;
/** The collector's map of a type's references ends where the method table begins. These are distances back from there. */
export const ReferenceMap = { count: 8, firstRun: 24, runSize: 16 } as const;
/** Handles lie in blocks of one kind, and the blocks in segments. A segment's header ends with lists for each kind. */
export const HandleSegment = {
  size: 0x10000,
  blocks: 120,
  blockSize: 512,
  firstBlock: 0x1000,
  kindOfBlock: 1560,
  dataOfBlock: 1680,
  listsOfKinds: 1920,
  bytesOfKind: 6,
  countsOfKinds: [12, 13, 14],
} as const;
/** It leads to a list of buckets, the first of which leads to a list of tables. */
export const HandleTableMap = { size: 24, capacity: 16, firstCapacity: 10 } as const;
export const EEClass = { methodTable: 16 } as const;
/** A type without a method table. Its handle is its address with a tag. */
export const TypeDesc = { tag: 2 } as const;
export const MethodDesc = { chunkIndex: 2, flags: 6, kindMask: 7, instantiated: 5 } as const;
/** What follows the `MethodDesc` of a generic method. */
export const Instantiation = { args: 8, flags: 16, kindMask: 7, definition: 1 } as const;
/** MethodDescs lie in chunks. The chunk has the upper bits of their metadata rows, and each MethodDesc the lower. */
export const Chunk = { size: 24, upperRow: 18, halfBits: 12 } as const;
export const FieldDesc = { row: 8 } as const;
/** How far a method table's row is shifted, where a `TypeDesc` has its target, and the size of a `MethodDesc`. */
export const handleFields = {
  8: { rowShift: 16, target: 8, methodSize: 8 },
  9: { rowShift: 8, target: 16, methodSize: 16 },
} satisfies ByVersion<unknown>;
/** Where a method table's auxiliary data has the `RuntimeType`. */
export const typeObjectOffsets: ByVersion<number> = { 8: 8, 9: 16 };

/** The word before an object holds its hash code, or a thin lock, or the index of a sync block with room for both. */
export const ObjectHeader = {
  beforeObject: 4,
  isHashOrIndex: 0x08000000,
  isHash: 0x04000000,
  payload: 0x03ffffff,
  lockOwner: 0xffff,
} as const;

export const SyncTableEntry = { size: 16, block: 0, object: 8 } as const;
export const SyncBlockCache = { count: 108 } as const;
/** It has a handle to a `Lock`, or until there is one, a copy of the header's thin lock. */
export const SyncBlock = { lock: 0, thinLock: 8 } as const;

/** .NET 8's. An entry table is a pointer and a count. */
export const ModuleStaticsLayout = {
  MethodTable: { loaderModule: 0x18, vtable: 0x40, virtualsInChunk: 8, mostOptionalWords: 8 },
  Class: { optionalFields: 8, entryInOptionalFields: 16, comFieldsSize: 24 },
  EntryTable: { inModuleBlock: 8, inThreadBlock: 0, entrySize: 16, flagsInEntry: 8 },
} as const;

/** The indexes of a type's thread statics lie before its auxiliary data. */
export const ThreadStaticsInfo = { size: 40, plainIndex: 0, referencesIndex: 4 } as const;
export const ThreadLocalData = { collectibleCount: 4, table: 8, collectibleHandles: 16, thread: 24 } as const;
