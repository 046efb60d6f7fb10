// The parts of 64-bit little-endian ELF that cores and libraries share.
import type { ByteSource } from '../metadata/pe-image';
import { wordIn } from '../platform/memory';
import type { ImageFormat } from './dump';

export const elfMagic = '\x7fELF';
export const Header = {
  size: 64,
  class: 4,
  order: 5,
  type: 16,
  machine: 18,
  segments: 32,
  sections: 40,
  entrySize: 54,
  count: 56,
};
export const segmentHeaderSize = 56;
export const SegmentType = { load: 1, note: 4 };
const writable = 2;
const buildIdNote = 3;
/** Symbol servers pad a shorter id with zeros. */
const buildIdDigits = 40;
/** Upper bounds for a library, whose headers may be anybody's bytes. */
const most = { segments: 64, notes: 4096, size: 2 ** 30 };

export interface Segment {
  type: number;
  flags: number;
  offset: number;
  address: number;
  fileSize: number;
  memorySize: number;
}

export function segmentsIn(table: Buffer): Segment[] {
  return Array.from({ length: Math.floor(table.length / segmentHeaderSize) }, (_, index) => {
    const at = index * segmentHeaderSize;
    return {
      type: table.readUInt32LE(at),
      flags: table.readUInt32LE(at + 4),
      offset: wordIn(table, at + 8),
      address: wordIn(table, at + 16),
      fileSize: wordIn(table, at + 32),
      memorySize: wordIn(table, at + 40),
    };
  });
}

const aligned = (size: number): number => Math.ceil(size / 4) * 4;

/** Up to the first that does not fit. */
export function* notesIn(bytes: Buffer): Generator<{ owner: string; type: number; data: Buffer }, void> {
  for (let at = 0; at + 12 <= bytes.length;) {
    const [nameSize, size] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
    const start = at + 12 + aligned(nameSize);
    if (start + size > bytes.length) return;
    const [owner = ''] = bytes.toString('latin1', at + 12, at + 12 + Math.min(nameSize, 16)).split('\0');
    yield { owner, type: bytes.readUInt32LE(at + 8), data: bytes.subarray(start, start + size) };
    at = start + aligned(size);
  }
}

/** None unless it is a library or an executable of a likely size. */
function segmentsOf(image: ByteSource): Segment[] {
  const header = image.read(0, Header.size);
  if (header.length < Header.size || header.toString('latin1', 0, 4) !== elfMagic) return [];
  const [table, count] = [wordIn(header, Header.segments), header.readUInt16LE(Header.count)];
  if (table > most.size || count > most.segments || header.readUInt16LE(Header.entrySize) !== segmentHeaderSize)
    return [];
  const segments = segmentsIn(image.read(table, count * segmentHeaderSize));
  const total = segments.reduce((sum, each) => sum + Math.max(each.offset, each.fileSize, each.memorySize), 0);
  return total < most.size ? segments : [];
}

const idFrom = (recorded: Buffer): string => recorded.toString('hex').padEnd(buildIdDigits, '0');

export const elfFormat: ImageFormat = {
  idOf(image) {
    // The notes lie in the first segment, where an offset in the file is also the distance from the base.
    const notes = segmentsOf(image)
      .filter(({ type }) => type === SegmentType.note)
      .flatMap(({ offset, fileSize }) => [...notesIn(image.read(offset, Math.min(fileSize, most.notes)))]);
    const id = notes.find(({ owner, type }) => owner === 'GNU' && type === buildIdNote)?.data;
    return id && id.length > 0 && id.length <= 32 ? idFrom(id) : undefined;
  },
  idFrom,
  keyOf: (id, owner) => (owner === 'runtime' ? `elf-buildid-coreclr-${id}` : `elf-buildid-${id}`),
  constantRanges: (file) =>
    segmentsOf(file)
      .filter(({ type, flags }) => type === SegmentType.load && !(flags & writable))
      .map(({ address, offset, fileSize }) => ({ distance: address, fileOffset: offset, size: fileSize })),
};
