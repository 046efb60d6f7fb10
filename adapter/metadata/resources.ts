// A `.resources` file has a header, a table of where each name is, the names with the position of each one's value,
// and then the values.
import { ByteReader } from './byte-reader';

const magic = 0xbeefcace;
const stringTypeCode = 1;

const alignedTo8 = (position: number): number => position + (-position & 7);

/** Seven bits to a byte, the lowest first. */
function readLength(reader: ByteReader): number {
  for (let length = 0, shift = 0; ; shift += 7) {
    const byte = reader.u8();
    length += (byte & 0x7f) * 2 ** shift;
    if (byte < 0x80) return length;
  }
}

/** None, for a file of another format. */
export function* stringResources(file: Buffer): Generator<[name: string, text: string]> {
  if (file.length < 4 || file.readUInt32LE() !== magic) return;
  const header = new ByteReader(file, 8);
  header.bytes(header.u32() + 4);
  const count = header.u32();
  header.repeat(header.u32(), () => header.bytes(readLength(header)));
  const table = new ByteReader(file, alignedTo8(header.position) + count * 4);
  const positions = table.repeat(count, () => table.u32());
  const values = table.u32();
  for (const position of positions) {
    const entry = new ByteReader(file, table.position + position);
    const name = entry.bytes(readLength(entry)).toString('utf16le');
    const value = new ByteReader(file, values + entry.u32());
    if (readLength(value) === stringTypeCode) yield [name, value.bytes(readLength(value)).toString()];
  }
}
