import type { Address } from '../memory';

/** A label in the code, or an address outside it. */
export type Destination = { label: string | number } | { address: number };

export const int32 = (value: number): Buffer => Buffer.from(Int32Array.of(value).buffer);
export const int64 = (value: bigint): Buffer => Buffer.from(BigInt64Array.of(value).buffer);

/** Collects machine code whose place is not known yet. Instructions are written in hex. */
export class Assembler {
  size = 0;
  private readonly parts: Buffer[] = [];
  private readonly labels = new Map<string | number, number>();
  private readonly references: { at: number; end: number; to: Destination }[] = [];

  emit(...parts: (string | Buffer)[]): void {
    for (const part of parts) {
      const bytes = typeof part === 'string' ? Buffer.from(part, 'hex') : part;
      this.parts.push(bytes);
      this.size += bytes.length;
    }
  }

  /** An instruction that has the distance from its own end to `to`, between these two parts of it. */
  refer(before: string | Buffer, to: Destination, after: string | Buffer = ''): void {
    this.emit(before);
    const at = this.size;
    this.emit(int32(0), after);
    this.references.push({ at, end: this.size, to });
  }

  place(label: string | number): void {
    this.labels.set(label, this.size);
  }

  /** Nothing if a destination is too far from there. */
  finish(start: Address): Buffer | undefined {
    const code = Buffer.concat(this.parts);
    for (const { at, end, to } of this.references) {
      const distance = ('address' in to ? to.address - start : (this.labels.get(to.label) ?? NaN)) - end;
      if ((distance | 0) !== distance) return undefined;
      code.writeInt32LE(distance, at);
    }
    return code;
  }
}
