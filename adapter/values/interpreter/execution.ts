// Runs steps, and handles exceptions in two passes as the runtime does. The first, at the throw, runs filters and finds
// the handler. The second is a JavaScript exception, which runs the finally blocks of each call that it passes.
import { invalidCode } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import { type Activation, finished } from './activation';
import type { Handler, Region } from './routine';
import { isZero } from './slots';

export class Unwinding extends Error {
  constructor(
    readonly exception: Address,
    /** Nothing where no interpreted code catches it. */
    readonly catcher?: { activation: Activation; handler: Handler },
  ) {
    super('An interpreted exception is on its way to its handler');
  }
}

export const contains = ({ start, end }: Region, index: number): boolean => start <= index && index < end;

/** Ends the innermost call, and gives its caller. */
function leave(activation: Activation): Activation {
  const { machine, caller } = activation;
  if (!caller) throw invalidCode();
  activation.end();
  return (machine.current = caller);
}

const stepsInBatch = 256;

/** The calls that instructions start run in this one loop, so their depth does not depend on JavaScript's stack. */
function runSteps(outermost: Activation): void {
  const { machine } = outermost;
  const { budget } = machine;
  for (;;) {
    const activation = machine.current ?? outermost;
    const { steps } = activation.code;
    let count = 0;
    while (activation.next !== finished && machine.current === activation && count < stepsInBatch) {
      count++;
      const index = activation.next++;
      (steps[index] ??= machine.link(activation, index))(activation);
    }
    budget.spend(count);
    if (activation.next !== finished || machine.current !== activation) continue;
    if (activation === outermost) return;
    leave(activation).proceed(activation.result);
  }
}

/** Runs a whole method, a finally block or a filter, with the handlers that lie inside it. */
export function execute(activation: Activation, region: Region): void {
  const { machine } = activation;
  const outer = machine.current;
  machine.current = activation;
  activation.next = region.start;
  try {
    for (let unwinding: Unwinding | undefined; ;) {
      try {
        if (!unwinding || unwindTo(activation, region, unwinding)) return runSteps(activation);
      } catch (error) {
        if (!(error instanceof Unwinding)) throw error;
        unwinding = error;
        continue;
      }
      // The handlers around this region go on from its end, where none of those inside it applies.
      activation.next = region.end;
      throw unwinding;
    }
  } finally {
    for (let inner = machine.current; inner !== activation;) inner = leave(inner);
    machine.current = outer;
  }
}

/** Whether the exception is caught in this region, or by one of the calls that it has started. */
function unwindTo(outermost: Activation, region: Region, unwinding: Unwinding): boolean {
  for (let inner = outermost.machine.current ?? outermost; inner !== outermost; inner = leave(inner)) {
    if (unwind(inner, inner.code, unwinding)) return true;
  }
  return unwind(outermost, region, unwinding);
}

/** Whether the exception is caught in this region. */
function unwind(activation: Activation, region: Region, { exception, catcher }: Unwinding): boolean {
  const at = activation.next - 1;
  for (const handler of activation.code.handlers) {
    if (!contains(handler.guarded, at) || !contains(region, handler.block.start)) continue;
    if (catcher?.activation === activation && catcher.handler === handler) {
      (activation.caught ??= new Map()).set(handler, exception);
      activation.height = activation.base;
      activation.push(BigInt(exception));
      activation.next = handler.block.start;
      return true;
    }
    if (handler.kind === 'finally' || handler.kind === 'fault') execute(activation, handler.block);
  }
  return false;
}

function passesFilter(activation: Activation, filter: Region, exception: Address): boolean {
  const { stack, base, height, next } = activation;
  activation.stack = [BigInt(exception)];
  activation.base = 0;
  activation.height = 1;
  try {
    execute(activation, filter);
    return !isZero(activation.pop());
  } catch (error) {
    if (error instanceof Unwinding) return false;
    throw error;
  } finally {
    activation.stack = stack;
    activation.base = base;
    activation.height = height;
    activation.next = next;
  }
}

function catches(activation: Activation, { filter, catchType }: Handler, exception: Address): boolean {
  if (filter) return passesFilter(activation, filter, exception);
  if (catchType === undefined) return false;
  return activation.machine.objects.isInstance(exception, activation.routine.method.resolve(catchType));
}

/** The first pass. */
export function findCatcher(thrower: Activation | undefined, exception: Address): Unwinding {
  for (let activation = thrower; activation; activation = activation.caller) {
    const at = activation.next - 1;
    const { handlers } = activation.code;
    // An exception never leaves a filter.
    const filter = handlers.find((handler) => handler.filter && contains(handler.filter, at))?.filter;
    for (const handler of handlers) {
      const applies = contains(handler.guarded, at) && (!filter || contains(filter, handler.block.start));
      if (applies && catches(activation, handler, exception)) return new Unwinding(exception, { activation, handler });
    }
    if (filter || activation.routine.isWrappedInTask) break;
  }
  return new Unwinding(exception);
}

/** The exception that the innermost catch block around the running instruction was given. */
export function caughtException(activation: Activation): Address {
  const at = activation.next - 1;
  const handler = activation.code.handlers.find((each) => activation.caught?.has(each) && contains(each.block, at));
  const exception = handler && activation.caught?.get(handler);
  if (exception === undefined) throw invalidCode();
  return exception;
}
