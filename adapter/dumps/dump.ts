import type { ByteSource } from '../metadata/pe-image';
import type { Address } from '../platform/memory';
import type { DumpFile } from './dump-file';
import type { DumpMemory } from './dump-memory';

/** Bytes of a loaded image that no program changes, so that its file can stand in for them. */
export interface ConstantRange {
  /** From the image's base address. */
  distance: number;
  fileOffset: number;
  size: number;
}

/** The system's format for executables and libraries. Both a file and the start of a loaded image have the headers. */
export interface ImageFormat {
  /** What tells one build from all others. Nothing if the bytes are no such image. */
  idOf(image: ByteSource): string | undefined;
  /** The same, from the form in which a single-file program records it. */
  idFrom(recorded: Buffer): string;
  /** The middle part of a file's path on a symbol server. The debugging libraries also lie under the runtime's id. */
  keyOf(id: string, owner: 'itself' | 'runtime'): string;
  constantRanges(file: ByteSource): ConstantRange[];
}

export interface NativeImage {
  /** On the machine where the dump was written. */
  path: string;
  base: Address;
  id: string | undefined;
}

/** A dump in either format. All that it tells comes from the file, and may be false. */
export interface Dump {
  readonly file: DumpFile;
  readonly format: ImageFormat;
  readonly memory: DumpMemory;
  /** The number by which ICorDebug knows its system and processor. */
  readonly corDebugPlatform: number;
  readonly pid: number;
  readonly mainThreadId: number;
  /** `cause` is the name of a signal, or the code of a system's exception. Nothing for a dump of a running program. */
  readonly crash: { threadId: number; cause: string } | undefined;
  /** The executable comes first. */
  readonly images: readonly NativeImage[];
  /** The registers, as the runtime's CONTEXT structure. */
  contextOf(threadId: number): Buffer | undefined;
  /** What the program was started with. */
  startUp(): { args: string[]; variables: Map<string, string> } | undefined;
}

export const fileNameOf = (path: string): string => path.slice(path.search(/[^\\/]*$/));

export function variablesFrom(entries: string[]): Map<string, string> {
  const pairs = entries.flatMap((entry): [string, string][] => {
    const at = entry.indexOf('=', 1);
    return at < 0 ? [] : [[entry.slice(0, at), entry.slice(at + 1)]];
  });
  return new Map(pairs.reverse());
}
