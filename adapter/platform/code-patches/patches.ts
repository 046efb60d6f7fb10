// Mends the runtime's machine code in the program's memory. The files that are named for a platform have .NET 11's patches:
//
// When runtime-async code awaits a method that returns a task and is not `async`, the JIT compiles that method's IL a
// second time, as its "async version". The runtime's debugger support takes that body for one of its own stubs, as both
// have the flag "thunk" (0x10): it binds no breakpoint there, and a step that comes to it is lost. An async version also
// has the flag "async variant" (0x04), and lacks "drops the result" (0x20). The patches make it look at all three.
//
// It also misses every async variant that was compiled before a debugger attached, runtime-async methods included: it
// looks for the existing bodies of a method under its ordinary variant only. One patch makes it look under both.

import { type Address, offsetsOf, type ReadMemory } from '../memory';

/**
 * Machine code in hexadecimal. `..` stands for a byte that may be any, and is kept. `<name>` stands for an operand of x64
 * that leads to that place, and `<bl name>` and `<b name>` for arm64's call and jump. A name must lead to the same address
 * wherever it is in the originals.
 */
export interface CodePatch {
  /** Without it, the patch is new code, which goes into the room after the runtime's. */
  original?: string;
  /** Written over the start of the original. Without it, the code only tells where its functions are. */
  mended?: string;
  /** In how many places the code is, if not in one. */
  count?: number;
  /** Names that it gives to offsets in itself. */
  labels?: Readonly<Record<string, number>>;
}

/** The runtime's code or its constants, in a program. */
export interface RuntimeSection {
  start: Address;
  size: number;
  read: ReadMemory;
  /** Tells whether it could. */
  write(address: Address, bytes: Buffer): boolean;
}

const operandSize = 4;
const smallestPage = 4096;
const alignment = 16;
const branches: Partial<Record<string, number>> = { bl: 0x94000000, b: 0x14000000 };
const branchBits = 26;

interface Operand {
  name: string;
  offset: number;
  /** The opcode, for arm64. */
  branch: number | undefined;
}

interface Pattern {
  /** Nothing for a byte that may be any. */
  bytes: (number | undefined)[];
  operands: Operand[];
}

function parse(text: string): Pattern {
  const pattern: Pattern = { bytes: [], operands: [] };
  for (const [pair, kind = '', name] of text.matchAll(/<(?:(bl?) )?(\w+)>|\S\S/g)) {
    if (name) {
      pattern.operands.push({ name, offset: pattern.bytes.length, branch: branches[kind] });
      pattern.bytes.push(...Array<undefined>(operandSize));
    } else pattern.bytes.push(pair === '..' ? undefined : Number.parseInt(pair, 16));
  }
  return pattern;
}

/** From the start of the pattern. */
function distanceIn(code: Buffer, { offset, branch }: Operand): number {
  const word = code.readInt32LE(offset);
  const unused = 32 - branchBits;
  return offset + (branch === undefined ? operandSize + word : ((word << unused) >> unused) * operandSize);
}

function encode(distance: number, { offset, branch }: Operand): number {
  if (branch === undefined) return distance - offset - operandSize;
  return branch | (((distance - offset) / operandSize) & (2 ** branchBits - 1));
}

function placesOf(code: Buffer, { bytes }: Pattern): number[] {
  const start = Buffer.from(bytes.slice(0, bytes.indexOf(undefined)).map(Number));
  return offsetsOf(start, code).filter((at) =>
    bytes.every((byte, index) => byte === undefined || byte === code[at + index]),
  );
}

/** The bytes to write at each offset. Nothing unless the code is as expected in every place. */
function changesIn(
  code: Buffer,
  used: number,
  patches: readonly CodePatch[],
  named: Map<string, number>,
): Map<number, Buffer> | undefined {
  const changes = new Map<number, Buffer>();
  // An earlier session has been here, and has written them all.
  const last = patches.at(-1)?.mended;
  if (last && placesOf(code, parse(last)).length === 1) return changes;

  const places = new Map<number, Pattern>();
  for (const { original, mended = '', count = 1, labels = {} } of patches) {
    const [before, after] = [parse(original ?? ''), parse(mended)];
    const namesAt = (at: number): (readonly [string, number])[] => [
      ...before.operands.map((operand) => [operand.name, at + distanceIn(code.subarray(at), operand)] as const),
      ...Object.entries(labels).map(([name, offset]) => [name, at + offset] as const),
    ];
    const agrees = (at: number): boolean => namesAt(at).every(([name, place]) => (named.get(name) ?? place) === place);
    const offsets = original ? placesOf(code, before).filter(agrees) : [Math.ceil(used / alignment) * alignment];
    if (offsets.length !== count) return undefined;
    for (const at of offsets) {
      if (!original) used = at + after.bytes.length;
      for (const [name, place] of namesAt(at)) named.set(name, place);
      if (mended) places.set(at, after);
    }
  }
  if (used > code.length) return undefined;

  for (const [at, { bytes, operands }] of places) {
    const change = Buffer.from(bytes.map((byte, index) => byte ?? code.readUInt8(at + index)));
    for (const operand of operands) {
      const place = named.get(operand.name);
      if (place === undefined) return undefined;
      change.writeInt32LE(encode(place - at, operand), operand.offset);
    }
    changes.set(at, change);
  }
  return changes;
}

/**
 * Applies all of them, in their order, or none, and says which. No thread may be running code whose instructions move.
 * `known` has the names that no original gives.
 */
export function applyPatches(
  runtime: RuntimeSection,
  patches: readonly CodePatch[],
  known: Record<string, Address> = {},
): boolean {
  const { start, size } = runtime;
  // The rest of the code's last page is executable too, and unused.
  const code = Buffer.alloc(Math.ceil((start + size) / smallestPage) * smallestPage - start);
  runtime.read(start, code);
  const named = new Map(Object.entries(known).map(([name, address]) => [name, address - start]));
  const changes = changesIn(code, size, patches, named);
  return changes !== undefined && [...changes].every(([at, bytes]) => runtime.write((start + at) as Address, bytes));
}
