import { existsSync } from 'node:fs';
import path from 'node:path';
import { unknownSource } from '../../../errors/symbols';
import type { Document } from '../../../metadata/portable-pdb';
import type { SourceText } from '../../../symbols/source-store';
import type { Module } from '../../../target/module';
import type { SourceFile } from '../../messages/events';

interface Served {
  file: SourceFile;
  identity: string;
  text: SourceText;
}

/** The same for one text in two modules, such as two copies of an assembly. */
const identityOf = (document: Document): string => `${document.hash.toString('hex')} ${document.path}`;

/**
 * The documents that are no file, and whose text the client gets from the debugger. A reference lasts for the session.
 */
export class ServedSources {
  private readonly all: Served[] = [];
  private readonly byIdentity = new Map<string, Served>();
  private readonly byPath = new Map<string, Served>();

  offer(module: Module, document: Document, text: SourceText): SourceFile {
    const identity = identityOf(document);
    const known = this.byIdentity.get(identity);
    if (known) return known.file;
    // Clients keep breakpoints by path, and many packages have a `/_/src/Guard.cs` of their own.
    const isTaken = this.byPath.has(document.path) || existsSync(document.path);
    const name = isTaken ? path.posix.join('/', `${module.name}#${module.id}`, document.path) : document.path;
    const served = { file: { path: name, reference: this.all.length + 1, origin: text.origin }, identity, text };
    this.all.push(served);
    this.byIdentity.set(identity, served);
    this.byPath.set(name, served);
    return served.file;
  }

  /** The path under which the engine knows a file that the client names. */
  pathOf(file: SourceFile): string {
    return this.find(file)?.file.path ?? file.path;
  }

  /** Those of the documents that are served under this path. Nothing if the path is not that of a served one. */
  documentsAt(file: string, documents: readonly Document[]): Document[] | undefined {
    const served = this.byPath.get(file);
    return served && documents.filter((document) => identityOf(document) === served.identity);
  }

  read(file: SourceFile): Promise<string> {
    const served = this.find(file);
    if (!served) throw unknownSource(file.reference ?? 0);
    return served.text.read();
  }

  /** A client may keep a reference from an earlier session, in which it stood for another file. */
  private find({ path: file, reference = 0 }: SourceFile): Served | undefined {
    const served = this.all[reference - 1];
    const fits = served && (file === '' || path.win32.basename(file) === path.win32.basename(served.file.path));
    return this.byPath.get(file) ?? (fits ? served : undefined);
  }
}
