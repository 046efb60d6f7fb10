// The kernel starts a program with these on its stack, from the bottom up: the count of the arguments, pointers to them,
// a null, pointers to the variables, a null, the auxiliary vector, and the texts. A core has a copy of that vector.
import { wordIn } from '../platform/memory';
import { type Dump, variablesFrom } from './dump';
import type { DumpMemory } from './dump-memory';

/** The keys of the vector that point just above itself, and just above the texts. */
const Key = { randomBytes: 25, executableName: 31 };
const vectorReach = 4096;
const most = { pointers: 2 ** 14, texts: 2 ** 22 };

export function startUpIn(
  memory: DumpMemory,
  vector: Buffer,
  valueOf: (key: number) => number | undefined,
): ReturnType<Dump['startUp']> {
  const [low, high] = [valueOf(Key.randomBytes), valueOf(Key.executableName)];
  if (!low || !high || high <= low || high - low > most.texts) return undefined;
  const wordAt = (address: number): number | undefined => {
    const bytes = memory.bytesAt(address, 8);
    return bytes.length === 8 ? wordIn(bytes) : undefined;
  };
  const vectorStart = Array.from({ length: vectorReach / 8 }, (_, index) => low - (low % 8) - 8 * index).find((at) =>
    memory.bytesAt(at, 32).equals(vector.subarray(0, 32)),
  );
  const texts = memory.bytesAt(low, high - low);
  if (vectorStart === undefined || texts.length < high - low) return undefined;

  const textAt = (pointer: number): string[] =>
    pointer >= low && pointer < high
      ? [texts.toString('utf8', pointer - low, texts.indexOf(0, pointer - low))]
      : // The C library has put a variable that native code has set in its place.
        memory.bytesAt(pointer, vectorReach).toString().split('\0', 1);
  /** The list whose null lies here. A count is smaller than any pointer. */
  const listBefore = (end: number): number[] | undefined => {
    const pointers: number[] = [];
    for (let word; pointers.length < most.pointers; pointers.push(word)) {
      word = wordAt(end - 8 * (pointers.length + 1));
      if (word === undefined) return undefined;
      if (word < most.pointers) return pointers.reverse();
    }
    return undefined;
  };
  let end = vectorStart - 8;
  // Each variable that native code has removed leaves one more null.
  for (let nulls = 0; nulls < most.pointers && wordAt(end - 8) === 0; nulls++) end -= 8;
  const last = listBefore(end);
  if (!last) return undefined;
  const before = end - 8 * (last.length + 1);
  // With no variables at all, the last list is that of the arguments, and their count stands before it.
  const [args, variables] = wordAt(before) === 0 ? [listBefore(before), last] : [last, []];
  return args && { args: args.flatMap(textAt), variables: variablesFrom(variables.flatMap(textAt)) };
}
