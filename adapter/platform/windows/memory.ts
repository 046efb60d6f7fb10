import { type Address, bytesAt, type ReadMemory, wordIn } from '../memory';
import { Access, currentProcess, kernel32, withProcess } from './win32';

const pageSize = 4096;
const Region = { size: 48, allocationBase: 8 };

/** Windows reads all or nothing, so a read that fails is repeated a page at a time. */
export function memoryOf(process: number): ReadMemory {
  const read = (address: number, buffer: Buffer): boolean =>
    kernel32.ReadProcessMemory(process, address, buffer, buffer.length, 0) !== 0;
  return (address, buffer) => {
    if (address <= 0 || buffer.length === 0) return 0;
    if (read(address, buffer)) return buffer.length;
    let done = 0;
    while (done < buffer.length) {
      const part = buffer.subarray(done, done + pageSize - ((address + done) % pageSize));
      if (!read(address + done, part)) break;
      done += part.length;
    }
    return done;
  };
}

/** The handle stays open for as long as this process lives. */
export function openMemory(pid: number): ReadMemory | undefined {
  const process = kernel32.OpenProcess(Access.read, 0, pid);
  return process === 0 ? undefined : memoryOf(process);
}

const ownMemory = memoryOf(currentProcess);

export const probeOwnMemory = (address: number, size: number): Buffer => bytesAt(ownMemory, address, size);

/** A string that a Win32 function has handed out a pointer to. */
export const ownStringAt = (pointer: number): string =>
  probeOwnMemory(pointer, 2 * kernel32.lstrlenW(pointer)).toString('utf16le');

/** The start of the module, or the stack, that the address lies in. */
export function allocationBaseOf(process: number, address: number): number {
  const region = Buffer.alloc(Region.size);
  kernel32.VirtualQueryEx(process, address, region, region.length);
  return wordIn(region, Region.allocationBase);
}

/** Windows raises a stack overflow when this much is left. That covers its guard pages and the runtime's guarantee. */
const stackReserve = 8 * pageSize;

export function stackFloor(pid: number, address: Address): Address | undefined {
  const base = withProcess(pid, Access.read, (process) => allocationBaseOf(process, address));
  return base ? ((base + stackReserve) as Address) : undefined;
}
