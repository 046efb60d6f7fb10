// Native executables and libraries. adapter/metadata reads assemblies.
import { type Address, bytesAt, type ReadMemory } from '../memory';
import type { DataSection, ExecutableKind } from '../runtimes';

/** From the signature "PE". */
const Header = { machine: 4, sectionCount: 6, timeStamp: 8, optionalSize: 20, flags: 22, optional: 24, imageSize: 80 };
const cliDirectory = { pe32: Header.optional + 208, pe32Plus: Header.optional + 224 };
const importAddressDirectory = Header.optional + 208;
const Section = { size: 40, sizeInMemory: 8, address: 12 };
const Machine = { x86: 0x14c, x64: 0x8664 };
const isLibrary = 0x2000;
const headersSize = 4096;

function headerOf(image: Buffer): Buffer | undefined {
  if (image.length < 64 || image.toString('latin1', 0, 2) !== 'MZ') return undefined;
  const header = image.subarray(image.readUInt32LE(0x3c));
  return header.length > cliDirectory.pe32Plus + 4 && header.toString('latin1', 0, 4) === 'PE\0\0' ? header : undefined;
}

/** Nothing for an assembly. */
export function executableKind(image: Buffer): ExecutableKind | undefined {
  const header = headerOf(image);
  if (!header || header.readUInt16LE(Header.flags) & isLibrary) return undefined;
  const machine = header.readUInt16LE(Header.machine);
  if (header.readUInt32LE(machine === Machine.x86 ? cliDirectory.pe32 : cliDirectory.pe32Plus) !== 0) return undefined;
  // Every host names one of the libraries through which a runtime is loaded.
  const hostsRuntime = ['hostfxr', 'coreclr', 'nethost'].some(
    (name) => image.includes(name) || image.includes(name, 0, 'utf16le'),
  );
  if (machine !== Machine.x64) {
    const nature = machine === Machine.x86 ? 'a 32-bit program' : 'a program for another processor';
    return { kind: 'foreign', nature, isDotnet: hostsRuntime };
  }
  if (image.includes('DotNetRuntimeDebugHeader')) return { kind: 'nativeAot' };
  return hostsRuntime
    ? { kind: 'host' }
    : { kind: 'foreign', nature: 'a native executable that hosts no .NET runtime' };
}

/** As symbol servers know a build: by its time stamp and its size in memory. */
export function hasId(image: Buffer, id: Buffer): boolean {
  const header = headerOf(image);
  const fields = [Header.timeStamp, Header.imageSize].flatMap((offset) => header?.subarray(offset, offset + 4) ?? []);
  return Buffer.concat(fields).equals(id);
}

/** From VS_FIXEDFILEINFO. Not a number if the file has none. */
export function majorFileVersionOf(image: Buffer): number {
  const info = image.lastIndexOf('bd04effe00000100', undefined, 'hex');
  return info < 0 ? NaN : image.readUInt16LE(info + 10);
}

/** The addresses of the functions that a loaded 64-bit module imports. */
export function importTableOf(read: ReadMemory, base: Address): DataSection | undefined {
  const directory = headerOf(bytesAt(read, base, headersSize))?.subarray(importAddressDirectory);
  if (!directory) return undefined;
  const start = (base + directory.readUInt32LE()) as Address;
  return { start, bytes: bytesAt(read, start, directory.readUInt32LE(4)) };
}

export const dataSections = (read: ReadMemory, base: Address): DataSection[] => sectionsNamed('.data', read, base);

export const sectionsNamed = (name: string, read: ReadMemory, base: Address): DataSection[] =>
  extentsOf(name, read, base).map(({ start, size }) => ({ start, bytes: bytesAt(read, start, size) }));

/** Where a loaded module's sections of this name lie. */
export function extentsOf(name: string, read: ReadMemory, base: Address): { start: Address; size: number }[] {
  const header = headerOf(bytesAt(read, base, headersSize));
  if (!header) return [];
  const first = Header.optional + header.readUInt16LE(Header.optionalSize);
  return Array.from({ length: header.readUInt16LE(Header.sectionCount) }, (_, index) =>
    header.subarray(first + index * Section.size),
  )
    .filter((section) => section.toString('latin1', 0, name.length + 1) === `${name}\0`)
    .map((section) => ({
      start: (base + section.readUInt32LE(Section.address)) as Address,
      size: section.readUInt32LE(Section.sizeInMemory),
    }));
}
