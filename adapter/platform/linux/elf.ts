import type { Extent } from '../hit-filter';
import { type Address, bytesAt, type ReadMemory, wordIn } from '../memory';
import type { DataSection, ExecutableKind } from '../runtimes';

const Header = { size: 64, machine: 18, segments: 32, segmentSize: 54, segmentCount: 56 };
const Segment = {
  loadable: 1,
  flags: 4,
  executable: 1,
  writable: 2,
  readable: 4,
  anyAccess: 7,
  address: 16,
  sizeInFile: 32,
  sizeInMemory: 40,
};
const pageSize = 4096;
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

const extentOf = (segment: Buffer, base: Address): Extent => ({
  start: (base + wordIn(segment, Segment.address)) as Address,
  size: wordIn(segment, Segment.sizeInMemory),
});

export const codeOf = (read: ReadMemory, base: Address): Extent | undefined =>
  segmentsOf(read, base, Segment.executable).map((segment) => extentOf(segment, base))[0];

/** Some linkers give the headers a read-only segment of their own, before the code. */
export const constantsOf = (read: ReadMemory, base: Address): Extent | undefined =>
  segmentsOf(read, base, Segment.anyAccess)
    .filter((segment) => segment.readUInt32LE(Segment.flags) === Segment.readable)
    .map((segment) => extentOf(segment, base))
    .at(-1);

/**
 * What is left of the pages in which a loaded module's code starts and ends, and of that in which its data ends. A page
 * that two segments share is not used.
 */
export function spareOf(read: ReadMemory, base: Address): { code: Extent[]; data: Extent[] } {
  const extentsOf = (flag: number): { start: number; end: number }[] =>
    segmentsOf(read, base, flag).map((segment) => {
      const { start, size } = extentOf(segment, base);
      return { start, end: start + size };
    });
  const used = extentsOf(Segment.anyAccess);
  const between = (start: number, end: number): Extent[] =>
    used.some((each) => each.start < end && start < each.end) || start === end
      ? []
      : [{ start: start as Address, size: end - start }];
  const before = ({ start }: { start: number }): Extent[] => between(Math.floor(start / pageSize) * pageSize, start);
  const after = ({ end }: { end: number }): Extent[] => between(end, Math.ceil(end / pageSize) * pageSize);
  const code = extentsOf(Segment.executable);
  // The loader makes the first of two writable segments read-only.
  const data = extentsOf(Segment.writable).slice(-1);
  return { code: [...code.flatMap(before), ...code.flatMap(after)], data: data.flatMap(after) };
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
