// The module that holds the runtime, as it lies in the program's memory.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../errors/failure';
import { Contracts } from '../../runtime/contracts';
import type { Address } from '../addon';
import type { ReadMemory } from './process-memory';

const Elf = { headerSize: 64, segments: 32, segmentSize: 54, segmentCount: 56 };
const Segment = { loadable: 1, flags: 4, writable: 2, address: 16, sizeInFile: 32, sizeInMemory: 40 };
/** The exported `DotNetRuntimeContractDescriptor`. */
const Descriptor = { magic: 'DNCCDAC\0', size: 40, jsonSize: 12, json: 16, pointers: 32 };
const longestDescription = 2 ** 20;

const wordIn = (bytes: Buffer, offset = 0): number => Number(bytes.readBigUInt64LE(offset));

/** The collector has a description of its own. */
const isOfRuntime = (contracts: Contracts | undefined): boolean => contracts?.stated('#Object') !== undefined;

/** Of a runtime that no program has loaded, so that its globals have no addresses. */
export function contractsInFolder(folder: string): Contracts | undefined {
  const file = path.join(folder, 'libcoreclr.so');
  const text = existsSync(file) ? readFileSync(file, 'latin1') : '';
  return text
    .match(/\{"version":[^\0]*/g)
    ?.map((json) => attempt(() => new Contracts(json, () => 0)))
    .find(isOfRuntime);
}

export class RuntimeImage {
  constructor(
    readonly read: ReadMemory,
    private readonly base: Address,
  ) {}

  /** Its statics: those with a first value in its file, or those that start as zeros. */
  statics(which: 'initialised' | 'zeroed'): { start: Address; bytes: Buffer }[] {
    const header = this.bytesAt(this.base, Elf.headerSize);
    const first = this.base + wordIn(header, Elf.segments);
    const size = header.readUInt16LE(Elf.segmentSize);
    return Array.from({ length: header.readUInt16LE(Elf.segmentCount) }, (_, index) =>
      this.bytesAt(first + index * size, size),
    )
      .filter((each) => each.readUInt32LE() === Segment.loadable && each.readUInt32LE(Segment.flags) & Segment.writable)
      .map((segment) => {
        const inFile = wordIn(segment, Segment.sizeInFile);
        const [from, to] = which === 'zeroed' ? [inFile, wordIn(segment, Segment.sizeInMemory)] : [0, inFile];
        const start = (this.base + wordIn(segment, Segment.address) + from) as Address;
        return { start, bytes: this.bytesAt(start, to - from) };
      });
  }

  /** Nothing before .NET 9. */
  contracts(): Contracts | undefined {
    for (const { bytes } of this.statics('initialised')) {
      for (let at = bytes.indexOf(Descriptor.magic); at >= 0; at = bytes.indexOf(Descriptor.magic, at + 1)) {
        const contracts = attempt(() => this.contractsIn(bytes.subarray(at, at + Descriptor.size)));
        if (isOfRuntime(contracts)) return contracts;
      }
    }
    return undefined;
  }

  private contractsIn(descriptor: Buffer): Contracts {
    const size = Math.min(descriptor.readUInt32LE(Descriptor.jsonSize), longestDescription);
    const json = this.bytesAt(wordIn(descriptor, Descriptor.json), size).toString();
    const pointers = wordIn(descriptor, Descriptor.pointers);
    return new Contracts(json.replace(/\0+$/, ''), (index) => wordIn(this.bytesAt(pointers + 8 * index, 8)));
  }

  /** Zeros for what cannot be read. */
  private bytesAt(address: number, size: number): Buffer {
    const bytes = Buffer.alloc(size);
    if (size > 0) this.read(address as Address, bytes);
    return bytes;
  }
}
