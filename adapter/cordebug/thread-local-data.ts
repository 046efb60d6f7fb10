// From .NET 9 on, a thread holds the thread statics of a collectible type by weak handles. The debugging libraries
// crash on those, so they are read from memory. The others are in an array that the libraries do not count as a root.
import { attempt } from '../errors/failure';
import { MethodTable, ThreadLocalData, ThreadStaticsInfo } from '../runtime/structures';
import { type ReadWord, type StaticBases, threadSize, wordSize } from './sos';
import type { TypeId } from './type';

const indexLimit = 2 ** 24;

function threadLocalData(thread: number, read: ReadWord): number | undefined {
  return Array.from({ length: threadSize / wordSize }, (_, index) =>
    attempt(() => {
      const pointer = read(thread + index * wordSize);
      // Other structures point back at the thread from the same offset.
      const hasHandles = read(pointer + ThreadLocalData.collectibleHandles) !== 0;
      const count = read(pointer + ThreadLocalData.collectibleCount, 4);
      const isPlausible = count < indexLimit && hasHandles === count > 0;
      return isPlausible && read(pointer + ThreadLocalData.thread) === thread ? pointer : undefined;
    }),
  ).findLast((pointer) => pointer !== undefined);
}

/** The array that leads to the thread statics of all types that are not collectible. */
export function threadStaticsTable(thread: number, read: ReadWord): number | undefined {
  const data = threadLocalData(thread, read);
  return data && read(data + ThreadLocalData.table);
}

export function collectibleThreadBases(type: TypeId, thread: number, read: ReadWord): StaticBases | undefined {
  const data = threadLocalData(thread, read);
  if (data === undefined) return undefined;
  const baseOf = (indexAt: number): number => {
    // The top byte of a TLS index is its kind. All its bits are set until it has been allocated.
    const index = read(indexAt, 4) % indexLimit;
    if (index >= read(data + ThreadLocalData.collectibleCount, 4)) return 0;
    const handle = read(read(data + ThreadLocalData.collectibleHandles) + index * wordSize);
    return handle && read(handle);
  };
  const indexes = read(type + MethodTable.auxiliaryData) - ThreadStaticsInfo.size;
  return {
    plain: baseOf(indexes + ThreadStaticsInfo.plainIndex),
    references: baseOf(indexes + ThreadStaticsInfo.referencesIndex),
  };
}
