const SIZE = 16;

/** A System.Decimal: `magnitude` / 10^`scale`, with a sign of its own, because zero may have one too. */
export class Decimal {
  static readonly MAX_MAGNITUDE = (1n << 96n) - 1n;
  static readonly MAX_SCALE = 28;

  constructor(
    readonly negative: boolean,
    readonly magnitude: bigint,
    readonly scale: number,
  ) {}

  /** From its layout in memory: the flags, the high 32 bits, the low 64 bits. */
  static fromBytes(bytes: Buffer): Decimal {
    const magnitude = (BigInt(bytes.readUInt32LE(4)) << 64n) | bytes.readBigUInt64LE(8);
    return new Decimal(bytes.readInt32LE(0) < 0, magnitude, bytes.readUInt8(2));
  }

  toBytes(): Buffer {
    const bytes = Buffer.alloc(SIZE);
    bytes.writeUInt8(this.scale, 2);
    bytes.writeUInt8(this.negative ? 0x80 : 0, 3);
    bytes.writeUInt32LE(Number(this.magnitude >> 64n), 4);
    bytes.writeBigUInt64LE(BigInt.asUintN(64, this.magnitude), 8);
    return bytes;
  }

  /** As .NET prints it in the invariant culture: trailing zeros stay, and a zero has no sign. */
  toString(): string {
    const sign = this.negative && this.magnitude !== 0n ? '-' : '';
    const digits = this.magnitude.toString().padStart(this.scale + 1, '0');
    if (this.scale === 0) return sign + digits;
    return `${sign}${digits.slice(0, -this.scale)}.${digits.slice(-this.scale)}`;
  }
}
