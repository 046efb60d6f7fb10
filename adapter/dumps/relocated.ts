// A loader adjusts the pointers in an image to where it has put it. Precompiled code has such pointers in its tables, as
// in those that tell where a runtime-async method will resume.
import { attempt } from '../errors/failure';
import { addTo, lazy } from '../metadata/memo';
import { type ByteSource, readPeHeaders } from '../metadata/pe-headers';

const pageSize = 4096;
const pointerSize = 8;
const pointerKind = 10;
const largestTable = 2 ** 24;

/** The offsets in the file at which pointers lie, by page. */
function pointersIn(file: ByteSource): { preferredBase: bigint; byPage: Map<number, number[]> } {
  const { sections = [], relocations, preferredBase = 0n } = attempt(() => readPeHeaders(file)) ?? {};
  const offsetOf = (rva: number): number | undefined => {
    const section = sections.find((each) => each.rva <= rva && rva < each.rva + each.fileSize);
    return section && section.fileOffset + rva - section.rva;
  };
  const byPage = new Map<number, number[]>();
  const start = relocations && offsetOf(relocations.rva);
  const table =
    start === undefined ? Buffer.alloc(0) : file.read(start, Math.min(relocations?.size ?? 0, largestTable));
  // Each block has the address of a page, its own size, and 16 bits for each place: a kind, and an offset in that page.
  for (let block = 0, size; block + 8 <= table.length; block += Math.max(size, 8)) {
    size = table.readUInt32LE(block + 4);
    for (let at = block + 8; at + 2 <= Math.min(block + size, table.length); at += 2) {
      const entry = table.readUInt16LE(at);
      const offset = entry >> 12 === pointerKind ? offsetOf(table.readUInt32LE(block) + (entry % pageSize)) : undefined;
      if (offset !== undefined) addTo(byPage, Math.floor(offset / pageSize), offset);
    }
  }
  return { preferredBase, byPage };
}

/** The file's bytes, as they are in an image that has been mapped at `base`. */
export function relocated(file: ByteSource, base: number): ByteSource {
  const pointers = lazy(() => pointersIn(file));
  return {
    read(offset, length) {
      const { preferredBase, byPage } = pointers();
      // With a margin for the pointers that lie across either end.
      const from = Math.max(0, offset - pointerSize);
      const bytes = Buffer.from(file.read(from, offset - from + length + pointerSize));
      for (let page = Math.floor(from / pageSize); page * pageSize < offset + length; page++) {
        for (const at of (byPage.get(page) ?? []).map((each) => each - from)) {
          if (at < 0 || at + pointerSize > bytes.length) continue;
          bytes.writeBigUInt64LE(BigInt.asUintN(64, bytes.readBigUInt64LE(at) + BigInt(base) - preferredBase), at);
        }
      }
      return bytes.subarray(offset - from, offset - from + length);
    },
  };
}
