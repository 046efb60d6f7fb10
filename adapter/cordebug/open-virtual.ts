// Opens a program that is only data. The debugging library reads it through a data target.
import path from 'node:path';
import { platform } from '../platform';
import { addon } from '../platform/addon';
import type { Address, ReadMemory } from '../platform/memory';
import { profileOf } from '../platform/profile';
import { check, Com, interfaceId } from './com';
import { contractsInMemory } from './contracts';
import { CorProcess } from './process';

const corDebugProcess = interfaceId('3d6f5f64-7538-11d3-8d5b-00104b35e7ef');

export interface DataTarget {
  /** The number by which ICorDebug knows the system and the processor. */
  platform: number;
  runtimeBase: Address;
  readMemory: ReadMemory;
  /** As many of the bytes as are there. */
  bytesAt: (address: number, size: number) => Buffer;
  contextOf: (threadId: number) => Buffer | undefined;
}

export function openVirtualProcess(libraryFolder: string, target: DataTarget): CorProcess {
  const { runtimes, aids } = platform;
  const exported = runtimes.loadDebuggingLibrary(path.join(libraryFolder, runtimes.libraries.debugging));
  const profile = profileOf(libraryFolder, () => contractsInMemory(target.readMemory, target.runtimeBase));
  aids.faultHandler?.(undefined);

  const dataTarget = addon().createDataTarget(target.platform, target.bytesAt, target.contextOf);
  const dataAccess = Buffer.from(`${path.join(libraryFolder, runtimes.libraries.dataAccess)}\0`, 'utf16le');
  // The structure's own version, and then the newest runtime that the debugger takes. Every .NET counts as 4.0 here.
  const newest = Uint16Array.of(0, 4, 0, 0xffff, 0xffff);
  const [created, flags] = [new BigUint64Array(1), new Uint32Array(1)];
  const open = exported('OpenVirtualProcessImpl2');
  check(
    addon().callFunction(open, target.runtimeBase, dataTarget, dataAccess, newest, corDebugProcess, created, flags),
  );
  return new CorProcess(new Com(Number(created[0])), profile);
}
