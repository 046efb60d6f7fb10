// One link of an async chain: from a call to the rows for those who wait for it.
import { attempt } from '../../errors/failure';
import { memberName } from '../../target/generated-names';
import type { Target } from '../../target/target';
import { threadBlockedOn } from '../async/blocked-thread';
import type { AsyncCall } from '../async/model';
import { isAsyncVoid } from '../async/models';
import { type Waiter, waitersOf } from '../async/waiters';
import type { ModuleParts } from '../modules/parts';
import { type AwaitingRow, isFramework, label, type LabelRow } from './rows';
import { threadName } from './thread-name';

export type CallerRow = AwaitingRow | LabelRow;

export const deepestChain = 50;
export const cutMarker = label(`Cut: more than ${deepestChain} awaiting callers`);

/** Nothing unless the call waits at an await. */
export function awaitingRow(call: AsyncCall): AwaitingRow | undefined {
  const offset = call.awaitOffset;
  return offset === undefined ? undefined : { kind: 'awaiting', call, offset };
}

export function asCallers(target: Target, waiters: Waiter[]): CallerRow[] {
  return waiters.flatMap((waiter): CallerRow | CallerRow[] => {
    if (waiter.kind === 'call') return awaitingRow(waiter.call) ?? [];
    if (waiter.kind === 'unknown') return label(`Cannot be followed: a callback of ${waiter.typeName} comes next`);
    const thread = threadBlockedOn(target, waiter.event);
    return label(`Blocks ${thread ? threadName(target, thread) : 'a thread'}, which waits for the result`);
  });
}

export function isMain({ method: { declared } }: AsyncCall): boolean {
  const { member, inner } = memberName(declared.name);
  return declared.isStatic && member === 'Main' && !inner;
}

export function callersOf(target: Target, call: AsyncCall): CallerRow[] {
  const waiters = attempt(() => waitersOf(target, call));
  if (!waiters) return [label('Cannot be followed: the task of this call cannot be read')];
  // That the main thread waits for `Main` is not worth a line.
  return asCallers(target, isMain(call) ? waiters.filter(({ kind }) => kind !== 'thread') : waiters);
}

/** A chain has its true end at `Main`, at an `async void` method, or in one of the framework's own loops. */
export const expectsCaller = ({ userCode }: ModuleParts, call: AsyncCall): boolean =>
  !isMain(call) && !isAsyncVoid(call.method) && !isFramework(call.method.module, userCode);

/** For a call that has no callers. */
export function endMarker(parts: ModuleParts, call: AsyncCall): LabelRow[] {
  if (!expectsCaller(parts, call)) return [];
  const builder = call.customBuilder;
  const cause = builder ? `its builder is ${builder}` : 'nothing awaits this call directly';
  return [label(`Cannot be followed: ${cause}`)];
}
