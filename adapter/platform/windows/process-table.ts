import { wordIn } from '../memory';
import { ntdll } from './win32';

const processInformation = 5;
const lengthMismatch = 0xc0000004 | 0;
/** SYSTEM_PROCESS_INFORMATION, which is followed by that of each thread. */
const Entry = { next: 0, threadCount: 4, startTime: 32, pid: 80, parent: 88, threads: 256 };
const ThreadEntry = { size: 80, id: 48 };

export interface TableEntry {
  pid: number;
  parentPid: number;
  startTime: string;
  /** The oldest first. */
  threadIds: number[];
}

/** Every process of the system, whoever owns it. */
export function processTable(): TableEntry[] {
  let table = Buffer.alloc(2 ** 18);
  while (ntdll.NtQuerySystemInformation(processInformation, table, table.length, 0) === lengthMismatch) {
    table = Buffer.alloc(2 * table.length);
  }
  const entries: TableEntry[] = [];
  for (let entry = table; ; entry = entry.subarray(entry.readUInt32LE(Entry.next))) {
    const threadIds = Array.from({ length: entry.readUInt32LE(Entry.threadCount) }, (_, index) =>
      wordIn(entry, Entry.threads + index * ThreadEntry.size + ThreadEntry.id),
    );
    const startTime = String(entry.readBigUInt64LE(Entry.startTime));
    entries.push({ pid: wordIn(entry, Entry.pid), parentPid: wordIn(entry, Entry.parent), startTime, threadIds });
    if (entry.readUInt32LE(Entry.next) === 0) return entries;
  }
}
