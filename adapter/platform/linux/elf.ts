import { type Address, bytesAt, type ReadMemory, wordIn } from '../memory';
import type { DataSection, ExecutableKind } from '../runtimes';

const Header = { size: 64, machine: 18, segments: 32, segmentSize: 54, segmentCount: 56 };
const Segment = { loadable: 1, flags: 4, executable: 1, writable: 2, address: 16, sizeInFile: 32, sizeInMemory: 40 };
const machines: Partial<Record<NodeJS.Architecture, number>> = { x64: 62, arm64: 183 };

export function executableKind(image: Buffer): ExecutableKind | undefined {
  if (image.toString('latin1', 0, 4) !== '\x7fELF') return undefined;
  if (image.length < Header.machine + 2 || image.readUInt16LE(Header.machine) !== machines[process.arch])
    return { kind: 'foreign', nature: 'an executable for another processor' };
  // The section that holds the compiled methods.
  if (image.includes('\0__managedcode\0')) return { kind: 'nativeAot' };
  // Every host names one of the libraries through which a runtime is loaded.
  const hostsRuntime = ['hostfxr', 'libcoreclr', 'libnethost'].some((name) => image.includes(name));
  return hostsRuntime
    ? { kind: 'host' }
    : { kind: 'foreign', nature: 'a native executable that hosts no .NET runtime' };
}

/** The headers of those segments of a loaded module that have this flag. */
function segmentsOf(read: ReadMemory, base: Address, flag: number): Buffer[] {
  const header = bytesAt(read, base, Header.size);
  const first = base + wordIn(header, Header.segments);
  const size = header.readUInt16LE(Header.segmentSize);
  return Array.from({ length: header.readUInt16LE(Header.segmentCount) }, (_, index) =>
    bytesAt(read, first + index * size, size),
  ).filter((each) => each.readUInt32LE() === Segment.loadable && each.readUInt32LE(Segment.flags) & flag);
}

export function codeOf(read: ReadMemory, base: Address): { start: Address; size: number } | undefined {
  const [segment] = segmentsOf(read, base, Segment.executable);
  if (!segment) return undefined;
  return { start: (base + wordIn(segment, Segment.address)) as Address, size: wordIn(segment, Segment.sizeInMemory) };
}

/** The static variables of the module that is loaded at `base`: its `.data`, or its `.bss`. */
export function staticsOf(read: ReadMemory, base: Address, which: 'initialised' | 'zeroed'): DataSection[] {
  return segmentsOf(read, base, Segment.writable).map((segment) => {
    const inFile = wordIn(segment, Segment.sizeInFile);
    const [from, to] = which === 'zeroed' ? [inFile, wordIn(segment, Segment.sizeInMemory)] : [0, inFile];
    const start = (base + wordIn(segment, Segment.address) + from) as Address;
    return { start, bytes: bytesAt(read, start, to - from) };
  });
}
