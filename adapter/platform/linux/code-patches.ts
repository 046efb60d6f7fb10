// Changes the runtime's machine code in the program's memory. The file stays as it is, as its mapping is private.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import type { CodePatch } from './async-versions';
import { memoryMapOf } from './procfs';

const operandSize = 4;

interface Pattern {
  /** Nothing for a byte that may be any. */
  bytes: (number | undefined)[];
  operands: { name: string; offset: number }[];
}

function parse(text: string): Pattern {
  const pattern: Pattern = { bytes: [], operands: [] };
  for (const [pair, name] of text.matchAll(/<(\w+)>|\S\S/g)) {
    if (name) {
      pattern.operands.push({ name, offset: pattern.bytes.length });
      pattern.bytes.push(...Array<undefined>(operandSize));
    } else pattern.bytes.push(pair === '..' ? undefined : Number.parseInt(pair, 16));
  }
  return pattern;
}

function offsetsOf(code: Buffer, { bytes }: Pattern): number[] {
  const start = Buffer.from(bytes.slice(0, bytes.indexOf(undefined)).map(Number));
  const offsets: number[] = [];
  for (let at = code.indexOf(start); at >= 0; at = code.indexOf(start, at + 1)) {
    if (bytes.every((byte, index) => byte === undefined || byte === code[at + index])) offsets.push(at);
  }
  return offsets;
}

/** The bytes to write at each offset. Nothing unless the code is as expected in every place. */
function changesIn(code: Buffer, patches: readonly CodePatch[]): Map<number, Buffer> | undefined {
  const changes = new Map<number, Buffer>();
  // An earlier session has been here, and has written them all.
  const last = patches.at(-1)?.mended;
  if (last && offsetsOf(code, parse(last)).length === 1) return changes;

  const functions = new Map<string, number>();
  const places = new Map<number, Pattern>();
  for (const { original, mended, count = 1, labels = {} } of patches) {
    const pattern = parse(original);
    const offsets = offsetsOf(code, pattern);
    if (offsets.length !== count) return undefined;
    for (const at of offsets) {
      for (const { name, offset } of pattern.operands) {
        const callee = at + offset + operandSize + code.readInt32LE(at + offset);
        if ((functions.get(name) ?? callee) !== callee) return undefined;
        functions.set(name, callee);
      }
      for (const [name, offset] of Object.entries(labels)) functions.set(name, at + offset);
      if (mended) places.set(at, parse(mended));
    }
  }

  for (const [at, { bytes, operands }] of places) {
    const change = Buffer.from(bytes.map((byte, index) => byte ?? code.readUInt8(at + index)));
    for (const { name, offset } of operands) {
      const callee = functions.get(name);
      if (callee === undefined) return undefined;
      change.writeInt32LE(callee - (at + offset + operandSize), offset);
    }
    changes.set(at, change);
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
export function applyPatches(pid: number, runtimeBase: number, patches: readonly CodePatch[]): boolean {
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
