// The entries of a PE file's debug directory that lead to its symbols.

import { damagedMetadata } from '../errors/metadata';
import { ByteReader, formatGuid } from './byte-reader';
import { inflate } from './inflate';

export const DebugEntryType = { codeView: 2, embeddedPdb: 17, pdbChecksum: 19 } as const;

export interface DebugEntry {
  type: number;
  stamp: Buffer;
  /** Only meaningful for a CodeView entry. */
  isPortable: boolean;
  size: number;
  rva: number;
  fileOffset: number;
}

export interface CodeView {
  /** Where the compiler wrote the PDB. */
  path: string;
  guid: string;
  /** The 20 bytes that the matching Portable PDB has as its id. */
  pdbId: Buffer;
  age: number;
  isPortable: boolean;
}

export interface PdbChecksum {
  algorithm: string;
  checksum: Buffer;
}

const entrySize = 28;
const portableMinorVersion = 0x504d;

/** Real files have five or so. Without a bound, many entries could each claim the whole file as their data. */
const maxEntries = 64;

export function decodeDebugEntries(directory: Buffer): DebugEntry[] {
  const reader = new ByteReader(directory);
  return reader.repeat(Math.min(Math.floor(directory.length / entrySize), maxEntries), () => ({
    stamp: reader.skip(4).bytes(4),
    isPortable: reader.skip(2).u16() === portableMinorVersion,
    type: reader.u32(),
    size: reader.u32(),
    rva: reader.u32(),
    fileOffset: reader.u32(),
  }));
}

export function decodeCodeView({ stamp, isPortable }: DebugEntry, data: Buffer): CodeView {
  const reader = afterSignature(data, 'RSDS');
  const guid = reader.bytes(16);
  const age = reader.u32();
  return {
    path: reader.terminatedString(),
    guid: formatGuid(guid),
    pdbId: Buffer.concat([guid, stamp]),
    age,
    isPortable,
  };
}

export function decodePdbChecksum(data: Buffer): PdbChecksum {
  const reader = new ByteReader(data);
  return { algorithm: reader.terminatedString(), checksum: reader.rest() };
}

export function decodeEmbeddedPdb(data: Buffer): Buffer {
  const reader = afterSignature(data, 'MPDB');
  const size = reader.u32();
  return inflate(reader.rest(), size);
}

function afterSignature(data: Buffer, signature: string): ByteReader {
  if (data.toString('latin1', 0, signature.length) !== signature) {
    throw damagedMetadata(`a debug entry does not start with ${signature}`);
  }
  return new ByteReader(data, signature.length);
}
