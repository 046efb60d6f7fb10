// From .NET 9 on, the runtime's module carries a description of its own structures for diagnostic tools.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../errors/failure';
import { platform } from '../platform';
import { type Address, bytesAt, type ReadMemory, wordIn } from '../platform/memory';
import { Contracts } from '../runtime/contracts';

/** The exported `DotNetRuntimeContractDescriptor`. */
const Descriptor = { magic: 'DNCCDAC\0', size: 40, jsonSize: 12, json: 16, pointers: 32 };
const longestDescription = 2 ** 20;

/** The collector has a description of its own. */
const isOfRuntime = (contracts: Contracts | undefined): boolean => contracts?.stated('#Object') !== undefined;

/** Of a runtime that no program has loaded, so that its globals have no addresses. */
export function contractsInFolder(folder: string): Contracts | undefined {
  const file = path.join(folder, platform.runtimes.libraries.runtime);
  const text = existsSync(file) ? readFileSync(file, 'latin1') : '';
  return text
    .match(/\{"version":[^\0]*/g)
    ?.map((json) => attempt(() => new Contracts(json, () => 0)))
    .find(isOfRuntime);
}

/** Of the runtime that is loaded at `base`. */
export function contractsInMemory(read: ReadMemory, base: Address): Contracts | undefined {
  for (const { bytes } of platform.runtimes.dataSections(read, base)) {
    for (let at = bytes.indexOf(Descriptor.magic); at >= 0; at = bytes.indexOf(Descriptor.magic, at + 1)) {
      const contracts = attempt(() => describedBy(read, bytes.subarray(at, at + Descriptor.size)));
      if (isOfRuntime(contracts)) return contracts;
    }
  }
  return undefined;
}

function describedBy(read: ReadMemory, descriptor: Buffer): Contracts {
  const size = Math.min(descriptor.readUInt32LE(Descriptor.jsonSize), longestDescription);
  const json = bytesAt(read, wordIn(descriptor, Descriptor.json), size).toString();
  const pointers = wordIn(descriptor, Descriptor.pointers);
  return new Contracts(json.replace(/\0+$/, ''), (index) => wordIn(bytesAt(read, pointers + 8 * index, 8)));
}
