import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { diffArrays } from 'diff';
import type { Span } from '../sequence-points';

/** Lines of the old text, from `from` on, and those of the new one that are the same or have taken their place. */
export interface Hunk {
  isChanged: boolean;
  from: number;
  count: number;
  to: number;
  newCount: number;
}

/** Two texts that differ in more lines than this count as wholly different: the work grows with the square. */
const mostEdits = 4000;

/** C# ends a line at each of these. Indentation does not count, so a block that is wrapped in another keeps its lines. */
const linesOf = (bytes: Buffer): string[] =>
  legacyHookDecode(bytes)
    .split(/\r\n|[\r\n\u0085\u2028\u2029]/)
    .map((line) => line.trim());

/** Where each line of a text has gone in another version of it. Lines count from 1. */
export class LineMap {
  private readonly hunks: Hunk[] = [];

  constructor(before: Buffer, after: Buffer) {
    const [old, fresh] = [linesOf(before), linesOf(after)];
    const changes = diffArrays(old, fresh, { maxEditLength: mostEdits }) ?? [
      { removed: true, added: false, count: old.length },
      { removed: false, added: true, count: fresh.length },
    ];
    let [from, to] = [1, 1];
    for (const { added, removed, count } of changes) {
      const isChanged = added || removed;
      let hunk = this.hunks.at(-1);
      if (!isChanged || !hunk?.isChanged) this.hunks.push((hunk = { isChanged, from, count: 0, to, newCount: 0 }));
      if (!added) [hunk.count, from] = [hunk.count + count, from + count];
      if (!removed) [hunk.newCount, to] = [hunk.newCount + count, to + count];
    }
  }

  /** A line beyond the text lies in a hunk of its own, which has not changed. */
  hunkOf(line: number): Hunk {
    const last = this.hunks.at(-1) ?? { from: 1, count: 0, to: 1, newCount: 0 };
    const [from, to] = [last.from + last.count, last.to + last.newCount];
    const beyond = { isChanged: false, from, count: Infinity, to, newCount: Infinity };
    return this.hunks.find((hunk) => line < hunk.from + hunk.count) ?? beyond;
  }

  /** A line that was changed goes to the one in its place, and one that was deleted to the next. */
  line(line: number): number {
    const { from, to, newCount } = this.hunkOf(line);
    return to + Math.max(0, Math.min(line - from, newCount - 1));
  }

  span<T extends Span>(span: T): T {
    const line = this.line(span.line);
    return { ...span, line, endLine: Math.max(line, this.line(span.endLine)) };
  }
}
