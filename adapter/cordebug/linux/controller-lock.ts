// The lock over the runtime's breakpoints and steppers. Nothing exports it, but it is the runtime's only static lock
// with these flags, so it is found by them. Where the layout is another, nothing is found and nobody seems to hold it.
import type { Address } from '../addon';
import type { ReadMemory } from './process-memory';

const Elf = { headerSize: 64, segments: 32, segmentSize: 54, segmentCount: 56 };
const Segment = { loadable: 1, address: 16, sizeInFile: 32, sizeInMemory: 40 };

/** Initialised, reentrant, taken in either mode of the collector, and taken by the runtime's debugger thread. */
const lockFlags = 0x80000019;
/** The id of the thread that holds the lock lies so many bytes before its flags. */
const layouts = [
  // .NET 8 and 9 have a critical section of their own make, and a flag that says so.
  { flags: lockFlags + 0x40000000, holder: 0x78 },
  // .NET 10 has a pthread mutex.
  { flags: lockFlags, holder: 0x38 },
];

export class ControllerLock {
  private holderAt: Address | null | undefined;
  private readonly word = Buffer.alloc(4);

  constructor(
    private readonly read: ReadMemory,
    private readonly runtimeBase: Address,
  ) {}

  /** The operating system's id of the thread that holds it at this moment. */
  get holder(): number | undefined {
    if (this.holderAt === undefined) this.holderAt = this.find();
    if (this.holderAt === null || this.read(this.holderAt, this.word) < this.word.length) return undefined;
    return this.word.readUInt32LE() || undefined;
  }

  private find(): Address | null {
    const found = this.zeroedData().flatMap(({ start, size }) => {
      const bytes = this.bytesAt(start, size);
      return layouts.flatMap(({ flags, holder }) => offsetsOf(flags, bytes).map((offset) => start + offset - holder));
    });
    const [only] = found;
    return only !== undefined && found.length === 1 ? ((this.runtimeBase + only) as Address) : null;
  }

  /** The parts of the runtime's module that are not in its file, where its statics are. */
  private zeroedData(): { start: number; size: number }[] {
    const header = this.bytesAt(0, Elf.headerSize);
    const first = Number(header.readBigUInt64LE(Elf.segments));
    const size = header.readUInt16LE(Elf.segmentSize);
    return Array.from({ length: header.readUInt16LE(Elf.segmentCount) }, (_, index) =>
      this.bytesAt(first + index * size, size),
    )
      .filter((segment) => segment.readUInt32LE() === Segment.loadable)
      .map((segment) => {
        const field = (offset: number): number => Number(segment.readBigUInt64LE(offset));
        const inFile = field(Segment.sizeInFile);
        return { start: field(Segment.address) + inFile, size: field(Segment.sizeInMemory) - inFile };
      });
  }

  /** Zeros for what cannot be read. */
  private bytesAt(offset: number, size: number): Buffer {
    const bytes = Buffer.alloc(size);
    if (size > 0) this.read((this.runtimeBase + offset) as Address, bytes);
    return bytes;
  }
}

/** The flags are followed by four bytes of padding, which sets them apart from the lower half of a pointer. */
function offsetsOf(flags: number, bytes: Buffer): number[] {
  const pattern = Buffer.alloc(8);
  pattern.writeUInt32LE(flags);
  const offsets: number[] = [];
  for (let at = bytes.indexOf(pattern); at >= 0; at = bytes.indexOf(pattern, at + 1)) offsets.push(at);
  return offsets;
}
