// A dump does not tell at which thread a debugger had stopped the program, or why. So a dump that is saved at a stop gets
// a last line that does. Other tools never read that far, as nothing in the headers points to it.
import { appendFileSync } from 'node:fs';
import type { DumpFile } from './dump-file';

export interface SavedStop {
  threadId: number;
  kind: string;
  description?: string;
}

const mark = '\nSharpstep stop: ';
const longestLine = 1024;

export function recordStop(file: string, { threadId, kind, description }: SavedStop): void {
  appendFileSync(file, `${mark}${threadId};${kind};${description?.split('\n', 1)[0]?.slice(0, 200) ?? ''}\n`);
}

export function savedStopOf({ source, size }: DumpFile): SavedStop | undefined {
  const end = source.read(Math.max(0, size - longestLine), longestLine).toString();
  const [, threadId, kind, description] = new RegExp(`${mark}(\\d+);([a-z ]+);(.*)\\n$`).exec(end) ?? [];
  return kind === undefined ? undefined : { threadId: Number(threadId), kind, description: description || undefined };
}
