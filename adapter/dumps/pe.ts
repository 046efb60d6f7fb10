import { attempt } from '../errors/failure';
import { type ByteSource, readPeHeaders } from '../metadata/pe-headers';
import type { ConstantRange, ImageFormat } from './dump';

export const peId = (timeStamp: number, imageSize: number): string =>
  timeStamp.toString(16).toUpperCase().padStart(8, '0') + imageSize.toString(16);

/** An assembly lies in memory either mapped by its sections, or just as its file is. */
export function sectionsOf(image: ByteSource, isMapped: boolean): (ConstantRange & { isWritable: boolean })[] {
  const sections = attempt(() => readPeHeaders(image))?.sections ?? [];
  return sections.map(({ rva, virtualSize, fileOffset, fileSize, isWritable }) => ({
    distance: isMapped ? rva : fileOffset,
    fileOffset,
    size: Math.min(virtualSize, fileSize),
    isWritable,
  }));
}

export const peFormat: ImageFormat = {
  idOf(image) {
    const headers = attempt(() => readPeHeaders(image));
    return headers && peId(headers.timeStamp, headers.imageSize);
  },
  idFrom: (recorded) => (recorded.length === 8 ? peId(recorded.readUInt32LE(0), recorded.readUInt32LE(4)) : ''),
  keyOf: (id) => id,
  constantRanges: (file) => sectionsOf(file, true).filter(({ isWritable }) => !isWritable),
};
