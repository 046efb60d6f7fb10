import { damagedMetadata, notAnAssembly } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import {
  DebugEntryType,
  decodeCodeView,
  decodeDebugEntries,
  decodeEmbeddedPdb,
  decodePdbChecksum,
  type CodeView,
  type DebugEntry,
  type PdbChecksum,
} from './debug-directory';
import type { MethodDef } from './definitions';
import { lazy, memo } from './memo';
import { Metadata } from './metadata';
import { readMethodBody, type MethodBody } from './method-body';
import { readDirectory, readExactly, readPeHeaders, type ByteSource } from './pe-headers';
import { Table, tableOf, unlessNil, type Token } from './tokens';
import { statedVersion } from './version-resource';

export type { ByteSource, CodeView, PdbChecksum };

const cliHeaderSize = 72;
const nativeHeaderOffset = 64;
const nativeEntryPointFlag = 0x10;
const codeTypeMask = 0x03;
/** A larger resource section has icons in it, and is not worth reading for the version. */
const smallResources = 0x4000;

/**
 * A dll, either as the `file` is or as a loader has `mapped` it, with each section at its relative virtual address
 * (RVA). Only the ranges that an answer needs are read.
 */
export class PeImage {
  constructor(
    private readonly source: ByteSource,
    readonly layout: 'file' | 'mapped' = 'file',
  ) {}

  /** False too for what is no PE file at all. */
  get isManaged(): boolean {
    return this.headers()?.cli !== undefined;
  }

  get isReadyToRun(): boolean {
    const native = this.cliHeader()?.native;
    return native !== undefined && this.bytesAt(native.rva, 4).toString('latin1') === 'RTR\0';
  }

  get entryPoint(): Token | undefined {
    const header = this.cliHeader();
    if (!header || header.flags & nativeEntryPointFlag) return undefined;
    return tableOf(header.entryPoint) === Table.MethodDef ? unlessNil(header.entryPoint) : undefined;
  }

  get metadata(): Metadata {
    return this.openMetadata();
  }

  /** From the resources where they tell it, as opening the metadata of every module would slow a program's start. */
  get assemblyVersion(): string | undefined {
    const directory = this.headers()?.resources;
    const resources = directory && this.bytesAt(directory.rva, Math.min(directory.size, smallResources));
    return (resources && statedVersion(resources)) ?? this.metadata.assembly?.version;
  }

  /** A ReadyToRun dll also has an entry for the symbols of its native code, which may come first. */
  get codeView(): CodeView | undefined {
    const entries = this.debugEntries(DebugEntryType.codeView);
    const entry = entries.find(({ isPortable }) => isPortable) ?? entries[0];
    return entry && decodeCodeView(entry, this.dataOf(entry));
  }

  get pdbChecksums(): PdbChecksum[] {
    return this.debugEntries(DebugEntryType.pdbChecksum).map((entry) => decodePdbChecksum(this.dataOf(entry)));
  }

  metadataBytes(): Buffer {
    const directory = this.cliHeader()?.metadata;
    if (!directory) throw notAnAssembly();
    return this.bytesAt(directory.rva, directory.size);
  }

  embeddedPdb(): Buffer | undefined {
    const [entry] = this.debugEntries(DebugEntryType.embeddedPdb);
    return entry && decodeEmbeddedPdb(this.dataOf(entry));
  }

  bytesAt(rva: number, length: number): Buffer {
    const isMapped = this.layout === 'mapped';
    const section = this.headers()?.sections.find(
      (each) => rva >= each.rva && rva + length <= each.rva + (isMapped ? each.virtualSize : each.fileSize),
    );
    if (!section) throw damagedMetadata(`the address 0x${rva.toString(16)} lies outside the file's sections`);
    return readExactly(this.source, isMapped ? rva : section.fileOffset + rva - section.rva, length);
  }

  /** Nothing for a method without IL: abstract, external, or supplied by the runtime. */
  methodBody(method: MethodDef): MethodBody | undefined {
    return method.rva === 0 || method.implFlags & codeTypeMask ? undefined : this.bodyAt(method.rva);
  }

  private readonly headers = lazy(() => readPeHeaders(this.source));

  private readonly cliHeader = lazy(() => {
    const directory = this.headers()?.cli;
    if (!directory) return undefined;
    const bytes = this.bytesAt(directory.rva, cliHeaderSize);
    const reader = new ByteReader(bytes, 8);
    return {
      metadata: readDirectory(reader),
      flags: reader.u32(),
      entryPoint: reader.u32() as Token,
      native: readDirectory(new ByteReader(bytes, nativeHeaderOffset)),
    };
  });

  private readonly openMetadata = lazy(() => new Metadata(this.metadataBytes()));

  private readonly bodyAt = memo((rva: number) => readMethodBody(this.bytesAt.bind(this), rva, this.metadata));

  private readonly debugDirectory = lazy(() => {
    const directory = this.headers()?.debug;
    return directory ? decodeDebugEntries(this.bytesAt(directory.rva, directory.size)) : [];
  });

  private debugEntries(type: number): DebugEntry[] {
    return this.debugDirectory().filter((entry) => entry.type === type);
  }

  private dataOf({ rva, fileOffset, size }: DebugEntry): Buffer {
    return this.layout === 'mapped' ? this.bytesAt(rva, size) : readExactly(this.source, fileOffset, size);
  }
}
