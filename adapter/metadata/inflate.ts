import { inflateRawSync } from 'node:zlib';
import { damagedMetadata } from '../errors/metadata';

/** Far beyond any real PDB or source file, and still short enough to become a string. */
const maxInflatedSize = 500 * 1024 * 1024;

/** Undoes Deflate, stopping at the size that the file promised. */
export function inflate(compressed: Buffer, size: number): Buffer {
  if (size <= 0 || size > maxInflatedSize) throw damagedMetadata(`compressed data claims to hold ${size} bytes`);
  let inflated: Buffer;
  try {
    inflated = inflateRawSync(compressed, { maxOutputLength: size });
  } catch (error) {
    throw damagedMetadata('compressed data does not unpack', error);
  }
  if (inflated.length !== size) throw damagedMetadata('compressed data is cut short');
  return inflated;
}
