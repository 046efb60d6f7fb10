import path from 'node:path';
import { decompilingNotes, notDecompiled } from '../../../errors/decompiling';
import { asFailure, attempt, Failure } from '../../../errors/failure';
import type { DecompileRequest } from '../../../expressions/roslyn/protocol';
import type { Roslyn } from '../../../expressions/roslyn/roslyn';
import type { MethodDef, TypeDef } from '../../../metadata/definitions';
import type { Document } from '../../../metadata/portable-pdb';
import type { Module } from '../../../target/module';
import type { Thread } from '../../../target/thread';
import type { SourceFile, StopReason } from '../../messages/events';
import { seemsOfFramework } from '../likely-contents';
import type { ModuleParts } from '../parts';
import { documentOf, isCompilersOwn, outermost, typeAt } from './documents';
import { symbolsOf } from './method-symbols';

interface TypeSource {
  module: Module;
  document: Document;
  file: SourceFile;
  /** Once it has been tried. */
  text?: string | Failure;
}

/**
 * Gives source to code that has no symbols, a type at a time and only once the user has gone there. The framework's types
 * are large and lie under almost every statement, so it takes a more definite wish to have one of those decompiled.
 */
export class Decompiler {
  private readonly sources = new WeakMap<TypeDef, TypeSource>();
  private readonly reported = new Set<string>();
  private hasAsked = false;

  constructor(
    private readonly parts: ModuleParts,
    private readonly roslyn: Roslyn,
    /** Told when frames that the client may already show have got statements and names. */
    private readonly refresh: () => void,
  ) {}

  /** Symbols that are on their way will do better. */
  covers(module: Module): boolean {
    return this.parts.settings.decompile && !module.pdb && module.symbols.state !== 'downloading' && !module.isOurs;
  }

  coversLibrary(module: Module): boolean {
    return !seemsOfFramework(module) && this.covers(module);
  }

  /** Whether the method has no statements yet, and may get some. */
  isPending(module: Module, method: MethodDef): boolean {
    if (!this.covers(module)) return false;
    const type = outermost(method.owner);
    return !isCompilersOwn(type) && this.sources.get(type)?.text === undefined;
  }

  /** The file for a frame that has not been opened. Nothing is decompiled before the client asks for its text. */
  offer(module: Module, method: MethodDef): SourceFile | undefined {
    if (this.parts.settings.justMyCode || !this.isPending(module, method)) return undefined;
    return attempt(() => this.sourceOf(module, outermost(method.owner)).file);
  }

  /** Blocks the thread. A failure is reported, and leaves the method without statements. */
  decompile(module: Module, method: MethodDef): void {
    if (this.isPending(module, method)) this.fill(this.sourceOf(module, outermost(method.owner)));
  }

  /** For a frame that the user has chosen in a stack that the client already shows. */
  open(module: Module, method: MethodDef): void {
    if (!this.coversLibrary(module) || !this.isPending(module, method)) return;
    this.decompile(module, method);
    this.refresh();
  }

  /** If the program has stopped in code without symbols, the client is about to show that code. */
  openLocationOf({ top }: Thread, reason: StopReason): void {
    if (!top || this.parts.settings.justMyCode || reason.kind === 'pause') return;
    if (reason.breakpointIds ?? this.coversLibrary(top.module)) this.decompile(top.module, top.definition);
    this.warmUp();
  }

  /** The module's decompiled document of this path, if it has one, or why that cannot be used. */
  documentAt(module: Module, file: string): Document | string | undefined {
    const type = typeAt(module, file);
    if (!type) return undefined;
    if (module.pdb) return decompilingNotes.hasSymbols(module.name);
    if (!this.parts.settings.decompile) return decompilingNotes.isOff;
    const source = this.sourceOf(module, type);
    const text = source.text ?? this.fill(source);
    return text instanceof Failure ? text.message : source.document;
  }

  /** The next step may enter a library, and a process takes far longer over its first type than over the others. */
  private warmUp(): void {
    if (this.hasAsked || ![...this.parts.target.modules].some((module) => this.coversLibrary(module))) return;
    this.hasAsked = true;
    this.roslyn.askLater('warmUpDecompiler', () => ({})).catch(() => undefined);
  }

  private sourceOf(module: Module, type: TypeDef): TypeSource {
    const known = this.sources.get(type);
    if (known) return known;
    const document = documentOf(module, type);
    const read = (): Promise<string> => Promise.resolve(this.read(source));
    const file = this.parts.sources.serve(module, document, { origin: decompilingNotes.origin(module.name), read });
    const source: TypeSource = { module, document, file };
    this.sources.set(type, source);
    return source;
  }

  /** Tries again after a failure, as the user has asked again. */
  private read(source: TypeSource): string {
    if (typeof source.text === 'string') return source.text;
    const text = this.fill(source);
    if (text instanceof Failure) throw text;
    this.refresh();
    return text;
  }

  private fill(source: TypeSource): string | Failure {
    const { module, document } = source;
    const { emit } = this.parts;
    const id = `decompiling ${document.path}`;
    emit({ kind: 'progress', id, title: decompilingNotes.progress(path.parse(document.path).name) });
    this.hasAsked = true;
    try {
      const { text, usings, methods } = this.roslyn.ask('decompile', (received) => this.requestFor(source, received));
      module.decompiled.add(
        document,
        new Map(methods.map((method) => [method.token, symbolsOf(module, document, usings, method)])),
      );
      return (source.text = text);
    } catch (error) {
      const failure = notDecompiled(module.name, asFailure(error));
      if (!this.reported.has(failure.message)) emit({ kind: 'output', source: 'notice', text: `${failure.message}\n` });
      this.reported.add(failure.message);
      return (source.text = failure);
    } finally {
      emit({ kind: 'progress', id, done: true });
    }
  }

  private requestFor({ module, document }: TypeSource, received: Set<string>): DecompileRequest {
    const { mvid } = module.metadata;
    const image = received.has(mvid) ? undefined : module.copyOfImage();
    received.add(mvid);
    const paths = [module, ...this.parts.target.modules].flatMap((each) => each.path ?? []);
    return {
      mvid,
      path: module.path,
      image: image?.bytes.toString('base64'),
      isMapped: image?.isMapped,
      isOptimized: module.isOptimized,
      folders: [...new Set(paths.map((file) => path.dirname(file)))],
      type: document.token,
    };
  }
}
