/** An address in the debugged program. It has 47 bits, so a number holds it exactly. */
export type Address = number & { readonly brand: 'Address' };

/** Fills `buffer` from the program's memory as far as it can, and returns how many bytes it read. */
export type ReadMemory = (address: Address, buffer: Buffer) => number;

/** Zeros for what cannot be read. */
export function bytesAt(read: ReadMemory, address: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  if (size > 0) read(address as Address, bytes);
  return bytes;
}

/** Each place at which `needle` starts. */
export function offsetsOf(needle: Buffer, bytes: Buffer): number[] {
  const offsets: number[] = [];
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1)) offsets.push(at);
  return offsets;
}

export const wordIn = (bytes: Buffer, offset = 0): number => Number(bytes.readBigUInt64LE(offset));
