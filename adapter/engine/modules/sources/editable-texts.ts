import { realpathSync } from 'node:fs';
import type { Document } from '../../../metadata/portable-pdb';
import { platform } from '../../../platform';
import { isTextOf } from '../../../symbols/source-checksum';
import { LineMap } from '../../../target/edits/line-map';

export const sameText = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one === other || (one !== undefined && other !== undefined && one.equals(other));

const maps = new WeakMap<Buffer, WeakMap<Buffer, LineMap>>();

export function linesBetween(before: Buffer, after: Buffer): LineMap {
  const from = maps.get(before) ?? new WeakMap<Buffer, LineMap>();
  const map = from.get(after) ?? new LineMap(before, after);
  maps.set(before, from.set(after, map));
  return map;
}

/** A file that Hot Reload follows. Each text is absent where the file was not there. */
export class EditableText {
  /** What the program's code was compiled from. */
  running: Buffer | undefined;
  /** What is on disk, as far as that has been seen. */
  saved: Buffer | undefined;
  /** Counts the changes on disk. */
  revision = 0;

  constructor(
    readonly path: string,
    readonly built: Buffer | undefined,
  ) {
    this.running = this.saved = built;
  }

  get isUnapplied(): boolean {
    return this.revision > 0 && !sameText(this.running, this.saved);
  }

  /** From the lines of the program's code to those that the editor shows. Nothing where they are the same. */
  get linesToSaved(): LineMap | undefined {
    return this.isUnapplied && this.running && this.saved ? linesBetween(this.running, this.saved) : undefined;
  }
}

/** The texts of the launched project's files. */
export class EditableTexts implements Iterable<EditableText> {
  private readonly byPath = new Map<string, EditableText>();

  [Symbol.iterator](): Iterator<EditableText> {
    return this.byPath.values();
  }

  add(file: string, built: Buffer | undefined): EditableText {
    const text = new EditableText(file, built);
    this.byPath.set(platform.paths.foldCase(file), text);
    return text;
  }

  /** By the path that the compiler knows. */
  get(file: string): EditableText | undefined {
    return this.byPath.get(platform.paths.foldCase(file));
  }

  /** By a client's path, which may lead through a link. */
  find(file: string): EditableText | undefined {
    try {
      return this.get(file) ?? this.get(realpathSync(file));
    } catch {
      return undefined;
    }
  }

  /** Nothing unless the file has been changed, and the document is the text that Hot Reload takes the program to have. */
  changed(document: Document): EditableText | undefined {
    const text = this.get(document.path);
    return text?.revision && text.running && isTextOf(document, text.running) ? text : undefined;
  }
}
