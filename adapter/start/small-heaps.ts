// V8 sizes its heaps for a server: over a long session the main thread's young generation grows to 16 MB, and each old
// one gathers 8 MB of garbage or more. Only flags change that, and an editor passes none. They are set once both threads
// have loaded, as V8 takes compiled code, Node's own too, only under the flags that it was made with.
import { runInNewContext } from 'node:vm';
import { isFastPathOn } from '../platform/fast-paths';

const isNode20 = process.versions.node.startsWith('20.');

/** Each as V8 has it, and as it is wanted. */
const flags = [
  ['--semi-space-growth-factor=2', '--semi-space-growth-factor=1'],
  // The optimizing compiler takes 5 MB for a function into which it inlines all that it may.
  ['--max-inlined-bytecode-size-absolute=4600', '--max-inlined-bytecode-size-absolute=400'],
  // Node 20 has no tier between the baseline compiler and that one, and spends as long on optimizing the code of a step
  // as on running it.
  ...(isNode20 ? [['--interrupt-budget=67584', '--interrupt-budget=600000'] as const] : []),
  ['--no-expose-gc', '--expose-gc'],
] as const;

const checkMs = 200;
const mostGarbage = 2 * 2 ** 20;
const idleShare = 0.1;
/** A collection of a larger heap would be felt. There V8's own limits count for little beside what is live. */
const largestSmallHeap = 24 * 2 ** 20;

/** It takes milliseconds to load, which a start can use better. */
const v8 = () => process.getBuiltinModule('node:v8');

function setFlags(column: 0 | 1): void {
  if (isFastPathOn('heaps')) for (const flag of flags) v8().setFlagsFromString(flag[column]);
}

export const leaveStartingFlags = (): void => setFlags(1);

/** That compiler's own code and working memory are 4 MB, which is much for what it gains on a step. */
export function allowOptimizing(isAllowed: boolean): void {
  if (isNode20 && isFastPathOn('heaps')) v8().setFlagsFromString(isAllowed ? '--turbofan' : '--no-turbofan');
}

export function underStartingFlags<T>(action: () => T): T {
  setFlags(0);
  allowOptimizing(true);
  try {
    return action();
  } finally {
    setFlags(1);
  }
}

const oldSize = (): number =>
  v8()
    .getHeapSpaceStatistics()
    .reduce((sum, { space_name: name, space_used_size: size }) => (name.startsWith('new') ? sum : sum + size), 0);

/** For each thread, once both have loaded. It collects between two pieces of work, and only after much of it. */
export function keepHeapSmall(): void {
  let collect: (() => void) | undefined;
  let live: number | undefined;
  let use = performance.eventLoopUtilization();
  const check = (): void => {
    const isIdle = performance.eventLoopUtilization(use).utilization < idleShare;
    use = performance.eventLoopUtilization();
    if (!collect) setFlags(1);
    collect ??= runInNewContext('globalThis.gc') as typeof collect;
    const size = oldSize();
    live = Math.min(size, live ?? size - mostGarbage / 2);
    if (size - live < (isIdle ? mostGarbage / 2 : mostGarbage) || size > largestSmallHeap) return;
    collect?.();
    live = oldSize();
  };
  if (isFastPathOn('heaps')) setInterval(check, checkMs).unref();
}
