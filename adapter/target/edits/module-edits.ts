// A module starts in generation 1, and each delta makes the next. A method's version is the generation that last gave
// it a body. New calls run the latest version, and a call that has begun stays in its own until it is remapped.
import type { CorCode } from '../../cordebug/code';
import { disposeAll } from '../../cordebug/com';
import { addTo } from '../../metadata/memo';
import { MergedMetadata } from '../../metadata/merged-metadata';
import type { PeImage } from '../../metadata/pe-image';
import type { Document } from '../../metadata/portable-pdb';
import type { Token } from '../../metadata/tokens';
import type { Delta } from './delta';
import type { LineMap } from './line-map';

/** The new text of a source file, and the way there from the one before. */
export interface NewText {
  document: Document;
  lines: LineMap | undefined;
}

export interface Edit {
  /** Nothing where no code has changed or moved, as for a comment at the end of a line. */
  delta: Delta | undefined;
  /** By path. They may be other modules' too. */
  texts: ReadonlyMap<string, NewText>;
}

/** An earlier version of a method that a call was running at the last edit. Only its frames lead to its code. */
export interface RunningVersion {
  method: Token;
  version: number;
  code: CorCode;
}

export const firstVersion = 1;

/** All that Hot Reload has done to one module. */
export class ModuleEdits implements Disposable {
  readonly all: Edit[] = [];
  private readonly deltas: Delta[] = [];
  private readonly versions = new Map<Token, number[]>();
  private running: RunningVersion[] = [];
  private known: MergedMetadata | undefined;

  constructor(private readonly built: PeImage) {}

  private get merged(): MergedMetadata {
    return (this.known ??= MergedMetadata.of(this.built.metadataBytes()));
  }

  /** What the module's metadata would be after one more delta. */
  metadataWith(delta: Delta): Buffer {
    return this.merged.with(delta.metadata).bytes([]);
  }

  /** The module's metadata as it is now. */
  get metadataBytes(): Buffer {
    return this.merged.bytes([...this.versions.keys()].filter((method) => this.deltaOf(method)?.deletes(method)));
  }

  get generation(): number {
    return firstVersion + this.deltas.length;
  }

  get runningVersions(): readonly RunningVersion[] {
    return this.running;
  }

  /** Takes ownership of the code of `running`. */
  add(edit: Edit, running: RunningVersion[]): void {
    this.all.push(edit);
    if (edit.delta) {
      this.deltas.push(edit.delta);
      this.known = this.merged.with(edit.delta.metadata);
    }
    for (const method of edit.delta?.methods ?? []) addTo(this.versions, method, this.generation);
    this[Symbol.dispose]();
    this.running = running;
  }

  latestVersionOf(method: Token): number {
    return this.versions.get(method)?.at(-1) ?? firstVersion;
  }

  /** Nothing for the latest. */
  versionAfter(method: Token, version: number): number | undefined {
    return this.versions.get(method)?.find((each) => each > version);
  }

  /** Nothing for a body that was built. */
  deltaOf(method: Token, version = this.latestVersionOf(method)): Delta | undefined {
    return this.deltas[version - firstVersion - 1];
  }

  [Symbol.dispose](): void {
    disposeAll(this.running.splice(0).map(({ code }) => code));
  }
}
