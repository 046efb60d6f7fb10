// A Linux core: an ELF file with a segment for each range of memory, and notes on the threads and the mapped files.
import { constants } from 'node:os';
import { notADump, unsupportedDump } from '../errors/dumps';
import { type Address, wordIn } from '../platform/memory';
import { type CoreProcessor, coreProcessors } from './core-registers';
import { startUpIn } from './core-start-up';
import { type Dump, fileNameOf, type NativeImage } from './dump';
import type { DumpFile } from './dump-file';
import { DumpMemory } from './dump-memory';
import { elfFormat, Header, notesIn, type Segment, segmentHeaderSize, segmentsIn, SegmentType } from './elf';
import { type Range, Ranges } from './ranges';

const coreType = 4;
const [class64, bigEndian] = [2, 2];
/** In place of the count of segments, which is then in the first section's header. */
const countIsElsewhere = 0xffff;
const SectionHeader = { size: 64, info: 44 };
const Note = { status: 1, vectors: 2, process: 3, auxiliaryVector: 6, files: 0x46494c45 };
const Status = { signal: 12, threadId: 32, registers: 112 };
const ProcessInfo = { pid: 24 };
const entryPointKey = 9;

interface Mapping extends Range {
  path: string;
}

interface CoreThread {
  signal: number;
  integers: Buffer;
  vectors?: Buffer;
}

/** Throws unless this is a core of a supported processor. */
export function processorOfCore(file: DumpFile): CoreProcessor {
  const header = file.table(0, Header.size);
  const short = (at: number): number =>
    header[Header.order] === bigEndian ? header.readUInt16BE(at) : header.readUInt16LE(at);
  if (short(Header.type) !== coreType) throw notADump(file.path, 'a program or a library, and no dump');
  const processor = coreProcessors[short(Header.machine)] ?? `processor number ${short(Header.machine)}`;
  if (typeof processor === 'string') throw unsupportedDump(file.path, `Linux on ${processor}`);
  if (header[Header.class] !== class64 || header[Header.order] === bigEndian)
    throw file.damaged('its header contradicts itself');
  return processor;
}

export class Core implements Dump {
  readonly format = elfFormat;
  readonly memory: DumpMemory;
  readonly corDebugPlatform: number;
  readonly images: NativeImage[];
  pid = 0;
  private readonly threads = new Map<number, CoreThread>();
  private readonly mappings = new Ranges<Mapping>();
  private readonly fileStarts: Mapping[] = [];
  private auxiliaryVector: Buffer = Buffer.alloc(0);

  constructor(
    readonly file: DumpFile,
    private readonly processor: CoreProcessor,
  ) {
    this.corDebugPlatform = processor.corDebugPlatform;
    this.memory = new DumpMemory(file);
    const segments = this.readSegments();
    for (const { type, address, fileSize, offset } of segments)
      if (type === SegmentType.load) this.memory.add(address, fileSize, offset);
    const notes = segments.find(({ type }) => type === SegmentType.note);
    if (notes) this.readNotes(file.table(notes.offset, notes.fileSize));
    if (this.threads.size === 0) throw file.damaged('it lists no threads');
    this.images = this.findImages();
    if (this.images.some(({ path }) => fileNameOf(path).startsWith('ld-musl-')))
      throw unsupportedDump(file.path, 'Linux with musl, such as Alpine');
  }

  get mainThreadId(): number {
    return this.pid;
  }

  get crash(): Dump['crash'] {
    const [threadId, thread] = [...this.threads].find(([, { signal }]) => signal !== 0) ?? [];
    if (threadId === undefined || !thread) return undefined;
    const name = Object.entries(constants.signals).find(([, number]) => number === thread.signal)?.[0];
    // Tools that dump a running program stop it first.
    return name === 'SIGSTOP' ? undefined : { threadId, cause: name ?? `signal ${thread.signal}` };
  }

  contextOf(threadId: number): Buffer | undefined {
    const thread = this.threads.get(threadId);
    return thread && this.processor.context(thread.integers, thread.vectors);
  }

  startUp(): ReturnType<Dump['startUp']> {
    return startUpIn(this.memory, this.auxiliaryVector, (key) => this.auxiliary(key));
  }

  private readSegments(): Segment[] {
    const { file } = this;
    const header = file.table(0, Header.size);
    let count = header.readUInt16LE(Header.count);
    if (count === countIsElsewhere)
      count = file.table(wordIn(header, Header.sections), SectionHeader.size).readUInt32LE(SectionHeader.info);
    return segmentsIn(file.table(wordIn(header, Header.segments), count * segmentHeaderSize));
  }

  private readNotes(notes: Buffer): void {
    let thread: CoreThread | undefined;
    for (const { owner, type, data } of notesIn(notes)) {
      if (owner !== 'CORE') continue;
      if (type === Note.status && data.length >= Status.registers + this.processor.size) {
        thread = { signal: data.readUInt16LE(Status.signal), integers: data.subarray(Status.registers) };
        this.threads.set(data.readUInt32LE(Status.threadId), thread);
      } else if (type === Note.vectors && thread) thread.vectors = data;
      else if (type === Note.process && data.length >= ProcessInfo.pid + 4)
        this.pid = data.readUInt32LE(ProcessInfo.pid);
      else if (type === Note.auxiliaryVector) this.auxiliaryVector = data;
      else if (type === Note.files) this.readMappings(data);
    }
  }

  /** A count and a page size, then three words for each mapping, and then all their paths. */
  private readMappings(note: Buffer): void {
    const count = note.length >= 16 ? wordIn(note) : Infinity;
    const pathsStart = 16 + 24 * count;
    if (pathsStart > note.length) throw this.file.damaged('its list of files is longer than the space for it');
    const paths = note.toString('utf8', pathsStart).split('\0', count);
    paths.forEach((listed, index) => {
      const [start = 0, end = 0, page] = [0, 8, 16].map((field) => wordIn(note, 16 + 24 * index + field));
      // The file had been replaced, as by a new deployment, while the program ran.
      const path = listed.replace(/ \(deleted\)$/, '');
      const mapping = { start, size: end - start, path };
      this.mappings.add(mapping);
      if (page === 0 && Number.isSafeInteger(end)) this.fileStarts.push(mapping);
    });
  }

  /** Each file counts at its lowest address. */
  private findImages(): NativeImage[] {
    const lowest = new Map<string, number>();
    for (const { path, start } of this.fileStarts) lowest.set(path, Math.min(start, lowest.get(path) ?? start));
    const executable = this.mappings.at(this.auxiliary(entryPointKey) ?? 0)?.path;
    return [...lowest]
      .map(([path, base]) => ({ path, base: base as Address, id: elfFormat.idOf(this.memory.from(base)) }))
      .sort((one, other) => Number(other.path === executable) - Number(one.path === executable));
  }

  private auxiliary(key: number): number | undefined {
    const vector = this.auxiliaryVector;
    for (let at = 0; at + 16 <= vector.length; at += 16) if (wordIn(vector, at) === key) return wordIn(vector, at + 8);
    return undefined;
  }
}
