// Changes the runtime's machine code in the program's memory. The file stays as it is, as its mapping is private.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import type { CodePatch, CodePatches } from '../../runtime/async-versions';
import { memoryMapOf } from './processes';

const operandSize = 4;

/** Nothing for a byte that may be any. */
const bytesOf = (hex: string): (number | undefined)[] =>
  (hex.match(/\S\S/g) ?? []).map((pair) => (pair === '..' ? undefined : Number.parseInt(pair, 16)));

function offsetsOf(code: Buffer, pattern: string): number[] {
  const bytes = bytesOf(pattern);
  const start = Buffer.from(bytes.slice(0, bytes.indexOf(undefined)).map(Number));
  const offsets: number[] = [];
  for (let at = code.indexOf(start); at >= 0; at = code.indexOf(start, at + 1)) {
    if (bytes.every((byte, index) => byte === undefined || byte === code[at + index])) offsets.push(at);
  }
  return offsets;
}

/** The bytes to write at each offset. Nothing unless the code is as expected in every place. */
function changesIn(code: Buffer, { predicate, copies }: CodePatches): Map<number, Buffer> | undefined {
  const changes = new Map<number, Buffer>();
  // An earlier session has been here. The predicate is written last.
  if (offsetsOf(code, predicate.mended).length === 1) return changes;
  const [home] = offsetsOf(code, predicate.original);
  if (home === undefined) return undefined;
  const afterCall = (at: number, { call }: CodePatch): number => at + call + operandSize;
  const calleeAt = (at: number, patch: CodePatch): number => afterCall(at, patch) + code.readInt32LE(at + patch.call);

  for (const patch of [...copies, predicate]) {
    const offsets = offsetsOf(code, patch.original);
    if (offsets.length !== patch.count || offsets.some((at) => calleeAt(at, patch) !== calleeAt(home, predicate)))
      return undefined;
    for (const at of offsets) {
      const bytes = Buffer.from(bytesOf(patch.mended).map((byte, index) => byte ?? code.readUInt8(at + index)));
      if (patch !== predicate) bytes.writeInt32LE(home + predicate.entry - afterCall(at, patch), patch.call);
      changes.set(at, bytes);
    }
  }
  return changes;
}

/** The first executable mapping from the start of the runtime's module on. */
function codeRangeOf(pid: number, base: number): { start: number; end: number } | undefined {
  const mappings = [...memoryMapOf(pid).matchAll(/^([0-9a-f]+)-([0-9a-f]+) r-xp /gm)];
  return mappings
    .map(([, start = '', end = '']) => ({ start: Number.parseInt(start, 16), end: Number.parseInt(end, 16) }))
    .find(({ start }) => start >= base);
}

/** Applies all of them or none, and says which. No thread may be running that code. */
export function applyPatches(pid: number, runtimeBase: number, patches: CodePatches): boolean {
  const range = codeRangeOf(pid, runtimeBase);
  if (!range) return false;
  let file: number;
  try {
    file = openSync(`/proc/${pid}/mem`, 'r+');
  } catch {
    // The kernel may keep this process from another's memory.
    return false;
  }
  try {
    const code = Buffer.alloc(range.end - range.start);
    readSync(file, code, 0, code.length, range.start);
    const changes = changesIn(code, patches);
    for (const [offset, bytes] of changes ?? []) writeSync(file, bytes, 0, bytes.length, range.start + offset);
    return changes !== undefined;
  } catch {
    // Or it may forbid writes to code.
    return false;
  } finally {
    closeSync(file);
  }
}
