import path from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { EngineThread, WorkerData } from '../engine/messages/requests';
import { allowOptimizing } from './small-heaps';

/** The more room V8 has, the longer it keeps garbage. Large data, such as PDBs, is in buffers, which these do not limit. */
const heapLimits = { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 1024 };

/** For the longest expressions and the interpreter's deepest nesting. Only the part that is used takes memory. */
const resourceLimits = { ...heapLimits, stackSizeMb: 64 };

const words = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));

export function startEngine(): EngineThread {
  const shared = {
    taken: words(1),
    nativeCalls: words(1),
    cancelled: words(1024),
    delivered: words(1),
    lastChange: words(1),
    lines: new SharedArrayBuffer(2 ** 16),
  };
  const { port1: lines, port2 } = new MessageChannel();
  const worker = new Worker(path.join(__dirname, 'engine-thread.js'), {
    resourceLimits,
    workerData: { shared, lines: port2 } satisfies WorkerData,
    transferList: [port2],
    // Otherwise Node sets up this thread's streams first, and the worker starts milliseconds later.
    stdout: true,
    stderr: true,
  });
  worker.stderr.on('data', (text: Buffer) => process.stderr.write(text));
  return { worker, shared, lines, allowOptimizing };
}
