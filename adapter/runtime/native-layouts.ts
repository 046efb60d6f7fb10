import { type Assumption, knownVersions, since } from './assumption';
import * as of from './structures';

const byContracts = "The runtime's description of itself must agree.";

/** The private structures and protocols of the runtime's native libraries. structures.ts has their numbers. */
export const nativeLayouts = {
  transport: {
    what: 'the messages between the runtime and its debugging library',
    versions: knownVersions,
    without: 'An attached program has no guard, and hangs if the debugger is killed.',
  },
  controllerLock: {
    what: "the runtime's lock over breakpoints",
    versions: knownVersions,
    check: 'Exactly one lock must have its flags.',
    without: 'A breakpoint, step or call can hang while a halted thread has that lock.',
  },
  dataAccess: {
    what: "the debugging library's pointer to the interfaces that SOS uses",
    versions: knownVersions,
    check: 'The object must be of the data access library, and have those interfaces.',
    without:
      'Thread statics, statics that are pointers, threads that wait for a Lock, and paths from roots are not shown.',
  },
  variableHomes: {
    what: "the debugging library's records of where optimized code keeps its variables",
    versions: knownVersions,
    check: 'Each must agree with what ICorDebug tells of it.',
    without: 'Optimized code shows no variables.',
  },
  jitConventions: {
    what: "the JIT's numbers for registers, its prologues and its frames",
    versions: knownVersions,
    without: 'Optimized code shows only the variables on its stack frame, and conditions are slower.',
  },
  methodTables: {
    what: 'the links between a method table and its class',
    versions: knownVersions,
    check: byContracts,
    stated: {
      '#RuntimeTypeSystem': 1,
      'MethodTable.EEClassOrCanonMT': of.MethodTable.class,
      'EEClass.MethodTable': of.EEClass.methodTable,
    },
    without: 'A variable that points at no object can end the session.',
  },
  reflectionHandles: {
    what: "the structures behind the handles in reflection's objects",
    versions: knownVersions,
    check: byContracts,
    stated: {
      '#RuntimeTypeSystem': 1,
      'MethodTable.MTFlags': of.MethodTable.flags,
      'MethodTable.MTFlags2': of.MethodTable.token,
      'MethodTable.Module': of.MethodTable.module,
      'ParamTypeDesc.TypeArg': of.handleFields[9].target,
      'MethodDesc.ChunkIndex': of.MethodDesc.chunkIndex,
      'MethodDesc.Flags': of.MethodDesc.flags,
      'MethodDesc.Flags3AndTokenRemainder': 0,
      MethodDescTokenRemainderBitCount: of.Chunk.halfBits,
      'MethodDescChunk.!': of.Chunk.size,
      'MethodDescChunk.FlagsAndTokenRange': of.Chunk.upperRow,
      'InstantiatedMethodDesc.PerInstInfo': of.handleFields[9].methodSize + of.Instantiation.args,
      'InstantiatedMethodDesc.Flags2': of.handleFields[9].methodSize + of.Instantiation.flags,
      'FieldDesc.DWord1': of.FieldDesc.row,
    },
    without: 'Methods, fields and open generic types have no summaries.',
  },
  typeObjects: {
    what: "a method table's pointer to its `Type` object",
    versions: knownVersions,
    check: 'The object must stand for that type.',
    stated: { '#RuntimeTypeSystem': 1, 'MethodTable.AuxiliaryData': of.MethodTable.auxiliaryData },
    without: 'Getters that use `typeof` or `GetType` are not interpreted.',
  },
  referenceMaps: {
    what: "the collector's map of the references in a type's objects",
    versions: knownVersions,
    check: byContracts,
    stated: {
      '#RuntimeTypeSystem': 1,
      'MethodTable.MTFlags': of.MethodTable.flags,
      'MethodTable.BaseSize': of.MethodTable.baseSize,
    },
    without: 'Paths from roots are not found.',
  },
  handleTables: {
    what: "the collector's tables of handles",
    versions: knownVersions,
    check:
      'The list must have a table that the debugging library has read, and each table and its segments must point at each other.',
    without: 'Under the server GC, some statics and handles may not be found as roots.',
  },
  objectHeader: {
    what: 'the hash code or lock in the word before an object',
    versions: knownVersions,
    check: byContracts,
    stated: {
      '#Object': 1,
      SyncBlockValueToObjectOffset: of.ObjectHeader.beforeObject,
      SyncBlockIsHashOrSyncBlockIndex: of.ObjectHeader.isHashOrIndex,
      SyncBlockIsHashCode: of.ObjectHeader.isHash,
      SyncBlockHashCodeMask: of.ObjectHeader.payload,
      SyncBlockIndexMask: of.ObjectHeader.payload,
      SyncBlockMaskLockThreadId: of.ObjectHeader.lockOwner,
    },
    without: "Getters that take a lock or use an object's default hash code are not interpreted.",
  },
  syncBlocks: {
    what: "the table of sync blocks, and a monitor's lock in its block",
    versions: since(11),
    check: byContracts,
    stated: {
      '#SyncBlock': 1,
      'SyncTableEntry.!': of.SyncTableEntry.size,
      'SyncTableEntry.SyncBlock': of.SyncTableEntry.block,
      'SyncTableEntry.Object': of.SyncTableEntry.object,
      'SyncBlockCache.FreeSyncTableIndex': of.SyncBlockCache.count,
      'SyncBlock.Lock': of.SyncBlock.lock,
      'SyncBlock.ThinLock': of.SyncBlock.thinLock,
    },
    without: 'Getters that take a contended lock are not interpreted, and a monitor is reported as a Lock.',
  },
  moduleStatics: {
    what: "the blocks that hold a module's statics",
    versions: [8],
    without: 'Thread statics of generic types, and statics that are pointers, are not shown.',
  },
  collectibleThreadStatics: {
    what: "a thread's handles to the thread statics of collectible types",
    versions: since(9),
    check: byContracts,
    stated: {
      '#Thread': 1,
      'MethodTable.AuxiliaryData': of.MethodTable.auxiliaryData,
      'ThreadStaticsInfo.!': of.ThreadStaticsInfo.size,
      'ThreadStaticsInfo.NonGCTlsIndex': of.ThreadStaticsInfo.plainIndex,
      'ThreadStaticsInfo.GCTlsIndex': of.ThreadStaticsInfo.referencesIndex,
      'ThreadLocalData.NonCollectibleTlsArrayData': of.ThreadLocalData.table,
      'ThreadLocalData.CollectibleTlsDataCount': of.ThreadLocalData.collectibleCount,
      'ThreadLocalData.CollectibleTlsArrayData': of.ThreadLocalData.collectibleHandles,
    },
    without: 'Those thread statics are not shown, and no thread static is a root.',
  },
  icu: {
    what: "the functions of the runtime's library for culture data",
    versions: knownVersions,
    without: 'Getters that need culture data which the program has not loaded are not interpreted.',
  },
  libraryReads: {
    what: "the system calls by which the debugging libraries read the program's memory and send messages",
    versions: knownVersions,
    check: 'The libraries must import them.',
    without: 'Stops are slower.',
  },
} satisfies Record<string, Assumption>;
