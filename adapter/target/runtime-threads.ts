import type { CorProcess } from '../cordebug/process';
import { type RuntimeThread, sosOf } from '../cordebug/sos';
import type { Memory } from './memory';

const listed = new WeakMap<CorProcess, { epoch: number; threads: RuntimeThread[] }>();

/** The runtime's thread store, which is read once for each time that the program is synchronized. */
export function runtimeThreads({ process, memory }: { process: CorProcess; memory: Memory }): RuntimeThread[] {
  const known = listed.get(process);
  if (known?.epoch === memory.epoch) return known.threads;
  const threads = [...sosOf(process).threads()];
  listed.set(process, { epoch: memory.epoch, threads });
  return threads;
}
