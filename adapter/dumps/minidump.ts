// A Windows minidump: a directory of streams, which list the threads, the modules and the ranges of memory.
import { unsupportedDump } from '../errors/dumps';
import { type Address, wordIn } from '../platform/memory';
import { type Dump, type NativeImage, variablesFrom } from './dump';
import type { DumpFile } from './dump-file';
import { DumpMemory } from './dump-memory';
import { peFormat, peId } from './pe';

export const minidumpMagic = 'MDMP';
const Header = { size: 32, count: 8, directory: 12 };
const Stream = { threads: 3, modules: 4, memory: 5, exception: 6, system: 7, fullMemory: 9, misc: 15 };
const ThreadEntry = { size: 48, id: 0, environmentBlock: 16, contextSize: 40, context: 44 };
const ModuleEntry = { size: 108, base: 0, imageSize: 8, timeStamp: 16, name: 20 };
const System = { size: 24, processor: 0, platform: 20 };
const windowsNt = 2;
const processors: Partial<Record<number, string>> = { 0: 'x86', 5: '32-bit Arm', 9: 'x64', 12: 'arm64' };
/** From a thread's environment block to the process's, from that to its parameters, and into those. */
const Offset = { processBlock: 0x60, parameters: 0x20, commandLine: 0x70, variables: 0x80, variablesSize: 0x3f0 };
/** Task Manager and ProcDump record one of these in a dump of a running program. */
const breakpointCodes = [0, 0x80000003];
const most = { path: 2 ** 16, context: 2 ** 16, variables: 2 ** 22, modules: 2 ** 14 };

const entriesOf = (list: Buffer, size: number): Buffer[] =>
  Array.from({ length: Math.floor(list.length / size) }, (_, index) => list.subarray(index * size, (index + 1) * size));

export class Minidump implements Dump {
  readonly format = peFormat;
  readonly corDebugPlatform = 1;
  readonly memory: DumpMemory;
  readonly images: NativeImage[];
  readonly pid: number;
  readonly mainThreadId: number;
  readonly crash: Dump['crash'];
  private readonly directory: Buffer[];
  private readonly threads: Map<number, Buffer>;

  /** Throws unless it is of Windows on x64. `requireTarget` is told so before anything else is read. */
  constructor(
    readonly file: DumpFile,
    requireTarget: (target: string) => void,
  ) {
    const header = file.table(0, Header.size);
    const count = header.readUInt32LE(Header.count);
    this.directory = entriesOf(file.table(header.readUInt32LE(Header.directory), 12 * count), 12);
    const system = this.stream(Stream.system, System.size);
    if (!system) throw file.damaged('it does not tell its system');
    if (system.readUInt32LE(System.platform) !== windowsNt)
      throw unsupportedDump(file.path, "another system than Windows, in Breakpad's format");
    const processor = processors[system.readUInt16LE(System.processor)] ?? 'an unknown processor';
    if (processor !== 'x64') throw unsupportedDump(file.path, `Windows on ${processor}`);
    requireTarget('win32-x64');

    this.memory = new DumpMemory(file);
    this.readMemoryLists();
    const threads = this.list(Stream.threads, ThreadEntry.size);
    this.threads = new Map(threads.map((thread) => [thread.readUInt32LE(ThreadEntry.id), thread]));
    if (!threads[0]) throw file.damaged('it lists no threads');
    this.mainThreadId = threads[0].readUInt32LE(ThreadEntry.id);
    this.pid = this.stream(Stream.misc, 12)?.readUInt32LE(8) ?? 0;
    this.images = this.list(Stream.modules, ModuleEntry.size)
      .slice(0, most.modules)
      .map((module) => this.imageOf(module));
    const exception = this.stream(Stream.exception, 12);
    const code = exception?.readUInt32LE(8) ?? 0;
    if (exception && !breakpointCodes.includes(code))
      this.crash = { threadId: exception.readUInt32LE(0), cause: `the exception 0x${code.toString(16).toUpperCase()}` };
  }

  contextOf(threadId: number): Buffer | undefined {
    const thread = this.threads.get(threadId);
    const size = Math.min(thread?.readUInt32LE(ThreadEntry.contextSize) ?? 0, most.context);
    return thread && this.file.source.read(thread.readUInt32LE(ThreadEntry.context), size);
  }

  startUp(): ReturnType<Dump['startUp']> {
    const wordAt = (address: number, offset: number): number => {
      const bytes = address === 0 ? undefined : this.memory.bytesAt(address + offset, 8);
      return bytes?.length === 8 ? wordIn(bytes) : 0;
    };
    const textAt = (address: number, size: number): string | undefined => {
      const bytes = address === 0 || size > most.variables ? undefined : this.memory.bytesAt(address, size);
      return bytes?.length === size ? bytes.toString('utf16le') : undefined;
    };
    const thread = this.threads.get(this.mainThreadId);
    const processBlock = wordAt(thread ? wordIn(thread, ThreadEntry.environmentBlock) : 0, Offset.processBlock);
    const parameters = wordAt(processBlock, Offset.parameters);
    const line = textAt(wordAt(parameters, Offset.commandLine + 8), wordAt(parameters, Offset.commandLine) % 2 ** 16);
    const block = textAt(wordAt(parameters, Offset.variables), wordAt(parameters, Offset.variablesSize));
    if (line === undefined || block === undefined) return undefined;
    const args = (line.match(/"[^"]*"|\S+/g) ?? []).map((each) => each.replaceAll('"', ''));
    return { args, variables: variablesFrom(block.split('\0\0', 1)[0]?.split('\0') ?? []) };
  }

  /** Nothing if it is missing, or smaller than it must be. */
  private stream(type: number, leastSize: number): Buffer | undefined {
    const entry = this.directory.find((each) => each.readUInt32LE(0) === type);
    const size = entry?.readUInt32LE(4) ?? 0;
    return entry && size >= leastSize ? this.file.table(entry.readUInt32LE(8), size) : undefined;
  }

  /** For a stream that is a count and that many entries. */
  private list(type: number, entrySize: number): Buffer[] {
    const stream = this.stream(type, 4);
    return stream ? entriesOf(stream.subarray(4, 4 + stream.readUInt32LE(0) * entrySize), entrySize) : [];
  }

  private readMemoryLists(): void {
    for (const range of this.list(Stream.memory, 16))
      this.memory.add(wordIn(range), range.readUInt32LE(8), range.readUInt32LE(12));
    // Here the ranges lie one after another, from the offset that follows the count.
    const full = this.stream(Stream.fullMemory, 16);
    if (!full) return;
    let offset = wordIn(full, 8);
    for (const range of entriesOf(full.subarray(16), 16).slice(0, wordIn(full))) {
      this.memory.add(wordIn(range), wordIn(range, 8), offset);
      offset += wordIn(range, 8);
    }
  }

  private imageOf(module: Buffer): NativeImage {
    const name = module.readUInt32LE(ModuleEntry.name);
    const size = Math.min(this.file.table(name, 4).readUInt32LE(), most.path);
    return {
      path: this.file.table(name + 4, size).toString('utf16le'),
      base: wordIn(module, ModuleEntry.base) as Address,
      id: peId(module.readUInt32LE(ModuleEntry.timeStamp), module.readUInt32LE(ModuleEntry.imageSize)),
    };
  }
}
