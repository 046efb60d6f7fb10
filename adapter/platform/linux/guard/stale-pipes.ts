// When a debugger has gone, the runtime unlinks its two pipes and makes new ones, but never closes the old. So each
// session would leave two descriptors in the program. Only code in the program can close them: the runtime is offered
// the gate's library as a profiler, which does that, declines, and is unloaded.
import { closeSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { ask, numbers, text } from '../../diagnostics-protocol';
import type { SystemProcess } from '../../processes';
import { debuggerPortOf, runtimeFilesOf } from '../debugger-port';
import { gate } from '../gate';
import { descriptorsOf, isRunning } from '../procfs';

/** As native/gate/gate.h has it. */
const classId = Buffer.from('sharpstep-closes');

/** Of `holder`, for the pipes of the runtime in `target`. */
function pipesOf(holder: number, target: SystemProcess): [descriptor: number, file: string][] {
  const { pipeIn, pipeOut } = runtimeFilesOf(target);
  return descriptorsOf(holder).filter(([, file]) => file.includes(`/${pipeIn}`) || file.includes(`/${pipeOut}`));
}

/** Beside the two that it was given, a guard has inherited those that the debugging library opened. */
export function closeOwnEnds(target: SystemProcess): void {
  for (const [descriptor] of pipesOf(process.pid, target)) closeSync(descriptor);
}

/** The library spares a pipe whose other end is still open, as in a helper of the adapter's. So this may never end. */
export async function closeStalePipes(target: SystemProcess): Promise<void> {
  for (let pause = 5; isRunning(target) && pipesOf(target.pid, target).length > 0; pause *= 2) {
    await delay(pause);
    const { state, diagnosticsAddress } = debuggerPortOf(target);
    if (state === 'open')
      await ask(diagnosticsAddress, 'attachProfiler', numbers(0), classId, text(gate.library), numbers(0));
  }
}
