// Async methods without a state machine. One that ends without suspending gives the task that the runtime would make of
// its result or its exception. One that would suspend is declined.
import { needsRuntime, waits } from '../../../errors/interpreter';
import { Method } from '../../../target/types/type';
import { Unwinding } from '../execution';
import type { Machine } from '../machine';
import type { Slot } from '../slots';
import { word } from '../storage';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

const helpers = 'System.Runtime.CompilerServices.AsyncHelpers';
const tasks = 'System.Threading.Tasks';

/** These are async themselves, and give the result of what is complete. Every other async helper suspends. */
const awaits = new Set(['Await', 'AwaitTaskWithRareOptions']);

/** The caller sees nothing that the method does to async locals and the synchronization context. */
function keepingContexts<T>(machine: Machine, work: () => T): T {
  const { heap, types } = machine;
  const owner = types.core(helpers);
  machine.evaluate(machine.routine(types.core('System.Threading.Thread'), 'get_CurrentThread', 0), []);
  const homes = [0, 1, 2].map(() => heap.allocate(word.size));
  machine.call(machine.routine(owner, 'CaptureContexts', 3), homes.map(BigInt));
  const result = work();
  machine.call(machine.routine(owner, 'RestoreContexts', 4), [0, ...homes.map((home) => heap.load(word, home))]);
  return result;
}

function outcomeOf(call: Call): Slot | undefined | Unwinding {
  try {
    return call.interpret();
  } catch (error) {
    if (error instanceof Unwinding) return error;
    throw error;
  }
}

const taskReturning: Intrinsic = (call) => {
  const { machine, routine } = call;
  const type = routine.method.returnType;
  const kind = type.kind === 'named' && type.isCore ? /^(?:Value)?Task/.exec(type.definition.name)?.[0] : undefined;
  if (type.kind !== 'named' || !kind) throw needsRuntime(routine.name);
  const outcome = keepingContexts(machine, () => outcomeOf(call));
  const [ownerName, name, args]: [string, string, Slot[]] =
    outcome instanceof Unwinding
      ? [helpers, `${kind}FromException`, [BigInt(outcome.exception)]]
      : outcome === undefined
        ? [`${tasks}.${kind}`, 'get_CompletedTask', []]
        : [`${tasks}.${kind}`, 'FromResult', [outcome]];
  const owner = machine.types.core(ownerName);
  const maker = owner.definition.methods.find(
    (each) => each.name === name && each.genericParameters.length === type.args.length,
  );
  if (!maker) throw needsRuntime(routine.name);
  return machine.evaluate(machine.routineOf(new Method(owner, maker, type.args)), args);
};

const suspend: Intrinsic = () => {
  throw waits();
};

/** For a method that `isRuntimeAsync`. */
export function runtimeAsyncIntrinsic({ owner, definition }: Method): Intrinsic | undefined {
  if (owner.fullName !== helpers) return taskReturning;
  return awaits.has(definition.name) ? undefined : suspend;
}

export const runtimeAsync: Intrinsics = { [helpers]: { TailAwait: doNothing, AsyncSuspend: suspend } };
