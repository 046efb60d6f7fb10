import type { CodeAccess, Extent } from '../hit-filter';
import { type Address, wordIn } from '../memory';
import { openMemory } from './memory';
import { Access, kernel32, withProcess } from './win32';

const Region = { size: 48, length: 24, state: 32, free: 0x10000 };
const Protection = { readWrite: 0x04, executeRead: 0x20, executeReadWrite: 0x40 };
const [commit, reserveAndCommit] = [0x1000, 0x3000];
const shadowStackPolicy = 15;
/** Windows allocates at multiples of this. */
const granule = 0x10000;
const dataSize = 0x1000;
/** Half of what a jump can cover, which leaves room for the operands of the instructions that are moved. */
const reach = 2 ** 30;

function allocateNear(process: number, address: Address): Address | undefined {
  const region = Buffer.alloc(Region.size);
  const aligned = (at: number): number => Math.ceil(at / granule) * granule;
  for (let at = aligned(Math.max(granule, address - reach)); at < address + reach;) {
    if (kernel32.VirtualQueryEx(process, at, region, region.length) === 0) break;
    const isFree = region.readUInt32LE(Region.state) === Region.free;
    if (isFree && kernel32.VirtualAllocEx(process, at, granule, reserveAndCommit, Protection.executeRead) !== 0)
      return kernel32.VirtualAllocEx(process, at, dataSize, commit, Protection.readWrite) ? (at as Address) : undefined;
    at = aligned(at + (isFree ? granule : wordIn(region, Region.length)));
  }
  return undefined;
}

/** Whatever the protection of that memory is. */
export function overwrite(process: number, address: Address, bytes: Buffer): boolean {
  const before = Buffer.alloc(4);
  if (kernel32.VirtualProtectEx(process, address, bytes.length, Protection.executeReadWrite, before) === 0)
    return false;
  const isWritten = kernel32.WriteProcessMemory(process, address, bytes, bytes.length, 0) !== 0;
  kernel32.VirtualProtectEx(process, address, bytes.length, before.readUInt32LE(), before);
  kernel32.FlushInstructionCache(process, address, bytes.length);
  return isWritten;
}

/** The executables of .NET 9 and later have one where the processor does. */
function lacksShadowStack(process: number): boolean {
  const flags = Buffer.alloc(4);
  const isKnown = kernel32.GetProcessMitigationPolicy(process, shadowStackPolicy, flags, flags.length) !== 0;
  return isKnown && flags.readUInt32LE() % 2 === 0;
}

export function openCodeAccess(pid: number): CodeAccess | undefined {
  const read = openMemory(pid);
  if (!read) return undefined;
  const blocks: Address[] = [];
  const codeIn = (block: Address): Extent => ({ start: (block + dataSize) as Address, size: granule - dataSize });

  return {
    mayForgeCalls: withProcess(pid, Access.read, lacksShadowStack) ?? false,
    read,
    spareNear(address) {
      const known = blocks.find((block) => Math.abs(block - address) <= reach);
      const block = known ?? withProcess(pid, Access.write, (process) => allocateNear(process, address));
      if (block === undefined) return { code: [], data: [] };
      if (known === undefined) blocks.push(block);
      return { code: [codeIn(block)], data: [{ start: block, size: dataSize }] };
    },
    writerAt: (address) => (bytes) => {
      if (!withProcess(pid, Access.write, (process) => overwrite(process, address, bytes)))
        throw new Error("Windows has refused a write to the program's code");
    },
  };
}
