// An async method that throws before its first await has no task yet, so nothing in memory says who will get the
// exception. The caller's IL does: it shows what is done with the task that the call is about to return.
import { variableOf } from '../../metadata/instructions';
import type { IlOffset } from '../../metadata/tokens';
import { callsAhead, callsIn } from '../../target/call-sites';
import type { Frame } from '../../target/frame';
import { instructionsOf } from '../../target/instructions';

type TaskUse =
  /** The exception is thrown again at this offset: as it is by an await, or inside an `AggregateException` by a wait. */
  { kind: 'awaits' | 'waits'; offset: IlOffset } | { kind: 'returns' } | { kind: 'keeps' };

const awaits = /^(Await|GetAwaiter|GetResult)$/;
const waits = /^(Wait|WaitAll|get_Result)$/;
/** Their result fails when the task does. */
const relays = /^(ConfigureAwait|AsTask|WhenAll|WaitAsync|Unwrap)$/;
const longestUse = 32;

/** `callee` is the name of the method that the frame has called. */
export function taskUse(frame: Frame, callee: string): TaskUse {
  const { module, definition } = frame;
  const ahead = callsAhead(frame);
  const call =
    ahead.find(({ name }) => `.${callee}`.endsWith(`.${name}`)) ?? ahead.find(({ name }) => name === 'Invoke');
  if (!call) return { kind: 'keeps' };

  const code = instructionsOf(module, definition);
  let stored: number | undefined;
  let next = call.offset;
  for (let count = 0; count < longestUse; count++) {
    const instruction = code.find(({ offset }) => offset === next);
    if (!instruction) break;
    const { name, offset } = instruction;
    next = name === 'br' || name === 'br.s' ? (instruction.operand as IlOffset) : instruction.next;
    const called = callsIn(module, definition, { start: offset, end: instruction.next })[0]?.name;
    if (stored !== undefined && name.startsWith('ldloc') && variableOf(instruction) === stored) stored = undefined;
    else if (stored === undefined && called !== undefined) {
      if (awaits.test(called)) return { kind: 'awaits', offset };
      if (waits.test(called)) return { kind: 'waits', offset };
      if (offset !== call.offset && !relays.test(called)) break;
    } else if (stored === undefined && name.startsWith('stloc')) stored = variableOf(instruction);
    else if (stored === undefined && name === 'ret') return { kind: 'returns' };
    // The constants are the `false` or `true` of `ConfigureAwait`. Any other option may suppress the exception.
    else if (!/^(nop|br|br\.s|ldc\.i4\.[01])$/.test(name)) break;
  }
  return { kind: 'keeps' };
}
