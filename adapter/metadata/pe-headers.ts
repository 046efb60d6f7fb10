import { damagedMetadata } from '../errors/metadata';
import { ByteReader } from './byte-reader';

export interface ByteSource {
  /** May give fewer bytes at the end of the source. */
  read(offset: number, length: number): Buffer;
}

interface Directory {
  rva: number;
  size: number;
}

interface Section {
  rva: number;
  virtualSize: number;
  fileOffset: number;
  fileSize: number;
  isWritable: boolean;
}

interface PeHeaders {
  /** With the size in memory, it is how symbol servers know a build. */
  timeStamp: number;
  imageSize: number;
  /** The address for which the pointers of a 64-bit image are written. */
  preferredBase: bigint;
  relocations: Directory | undefined;
  sections: readonly Section[];
  resources: Directory | undefined;
  debug: Directory | undefined;
  cli: Directory | undefined;
}

const dosHeaderSize = 64;
const fileHeaderSize = 24;
const sectionHeaderSize = 40;
const preferredBaseOffset = 24;
const imageSizeOffset = 56;
const writableFlag = 0x8000_0000;
const DirectoryIndex = { resources: 2, relocations: 5, debug: 6, cli: 14 } as const;

/** Where the optional header counts its directories, by its magic number: PE32 and PE32+. */
const directoryCountOffsets = new Map([
  [0x10b, 92],
  [0x20b, 108],
]);

const smallRead = 0x10000;

export function readExactly(source: ByteSource, offset: number, length: number): Buffer {
  // A source may allocate all that it is asked for, so the last byte of a large range is probed first.
  const isThere = length <= smallRead || source.read(offset + length - 1, 1).length === 1;
  const bytes = isThere ? source.read(offset, length) : undefined;
  if (bytes?.length !== length) throw damagedMetadata('the file is cut short');
  return bytes;
}

/** Nothing, for a file of some other format. The machine field is ignored: ReadyToRun scrambles it for each system. */
export function readPeHeaders(source: ByteSource): PeHeaders | undefined {
  const dos = source.read(0, dosHeaderSize);
  if (dos.length < dosHeaderSize || dos.toString('latin1', 0, 2) !== 'MZ') return undefined;
  const start = dos.readUInt32LE(dosHeaderSize - 4);
  const file = source.read(start, fileHeaderSize);
  if (file.length < fileHeaderSize || file.toString('latin1', 0, 4) !== 'PE\0\0') return undefined;

  const sectionCount = file.readUInt16LE(6);
  const optionalSize = file.readUInt16LE(20);
  const reader = new ByteReader(
    readExactly(source, start + fileHeaderSize, optionalSize + sectionCount * sectionHeaderSize),
  );
  const optionalHeader = reader.bytes(optionalSize);
  const directories = readDirectories(optionalHeader);
  return {
    timeStamp: file.readUInt32LE(8),
    imageSize: new ByteReader(optionalHeader, imageSizeOffset).u32(),
    preferredBase: optionalHeader.readBigUInt64LE(preferredBaseOffset),
    relocations: directories[DirectoryIndex.relocations],
    sections: reader.repeat(sectionCount, () => sectionOf(reader.bytes(sectionHeaderSize))),
    resources: directories[DirectoryIndex.resources],
    debug: directories[DirectoryIndex.debug],
    cli: directories[DirectoryIndex.cli],
  };
}

export function readDirectory(reader: ByteReader): Directory | undefined {
  const directory = { rva: reader.u32(), size: reader.u32() };
  return directory.rva === 0 ? undefined : directory;
}

function readDirectories(optionalHeader: Buffer): (Directory | undefined)[] {
  const countOffset = directoryCountOffsets.get(new ByteReader(optionalHeader).u16());
  if (countOffset === undefined) throw damagedMetadata('the PE header is of an unknown kind');
  const reader = new ByteReader(optionalHeader, countOffset);
  return reader.repeat(Math.min(reader.u32(), DirectoryIndex.cli + 1), () => readDirectory(reader));
}

function sectionOf(header: Buffer): Section {
  const reader = new ByteReader(header, 8);
  const isWritable = header.readUInt32LE(sectionHeaderSize - 4) >= writableFlag;
  return { virtualSize: reader.u32(), rva: reader.u32(), fileSize: reader.u32(), fileOffset: reader.u32(), isWritable };
}
