import { platform } from '../platform';
import type { ExecutableKind } from '../platform/runtimes';

/** Tells from its bytes what a file is, as far as launching it goes. */
export type ProgramKind =
  /** A program for the .NET Framework takes its types from mscorlib. */
  { kind: 'assembly'; usesMscorlib: boolean } | { kind: 'library' } | ExecutableKind;

const CliFlags = { requires32Bit: 0x2, prefers32Bit: 0x20000 };

export function programKind(image: Buffer): ProgramKind {
  const native = platform.runtimes.executableKind(image);
  if (native) return native;
  const magic = image.toString('latin1', 0, 2);
  if (magic === 'MZ') return peKind(image);
  if (magic === '#!') return foreign('a script');
  if (image.length === 0) return foreign('empty');
  return foreign(image.subarray(0, 1024).includes(0) ? 'a binary file of another kind' : 'a text file');
}

const foreign = (nature: string): ProgramKind => ({ kind: 'foreign', nature });

function peKind(image: Buffer): ProgramKind {
  try {
    const cliHeader = findCliHeader(image);
    if (cliHeader === undefined) return foreign('a native Windows file');
    const entryPointToken = image.readUInt32LE(cliHeader + 20);
    if (entryPointToken === 0) return { kind: 'library' };
    const flags = image.readUInt32LE(cliHeader + 16);
    if (flags & CliFlags.requires32Bit && !(flags & CliFlags.prefers32Bit))
      return { kind: 'foreign', nature: 'a 32-bit program', isDotnet: true };
    return { kind: 'assembly', usesMscorlib: image.includes('\0mscorlib\0') };
  } catch (error) {
    if (error instanceof RangeError) return foreign('a damaged or truncated dll');
    throw error;
  }
}

/** The file offset of the header that makes a PE file an assembly (ECMA-335 II.25). */
function findCliHeader(image: Buffer): number | undefined {
  const coffHeader = image.readUInt32LE(0x3c) + 4;
  const optionalHeader = coffHeader + 20;
  const isPe32Plus = image.readUInt16LE(optionalHeader) === 0x20b;
  const address = image.readUInt32LE(optionalHeader + (isPe32Plus ? 224 : 208));

  const sections = optionalHeader + image.readUInt16LE(coffHeader + 16);
  for (let index = 0; index < image.readUInt16LE(coffHeader + 2); index++) {
    const section = sections + index * 40;
    const offset = address - image.readUInt32LE(section + 12);
    if (offset >= 0 && offset < image.readUInt32LE(section + 8)) return image.readUInt32LE(section + 20) + offset;
  }
  return undefined;
}
