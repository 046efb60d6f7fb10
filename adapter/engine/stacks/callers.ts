// One link of an async chain: from a call to the rows for those who wait for it.
import { attempt } from '../../errors/failure';
import { memberName } from '../../target/generated-names';
import { isBuilderField } from '../../target/generated-variables';
import { typeName } from '../../target/types/names';
import type { Target } from '../../target/target';
import type { RunParts } from '../run-parts';
import { isBlockedOn } from '../stepping/successor';
import { type AwaitingRow, isFramework, label, type LabelRow } from './rows';
import { resumeOffsetOf } from './suspension';
import { threadName } from './thread-name';
import { type AsyncCall, type Waiter, waitersOf } from './waiters';

export type Caller = AwaitingRow | LabelRow;

export const deepestChain = 50;
export const cutMarker = label(`Cut: more than ${deepestChain} awaiting callers`);

/** Nothing unless the call waits at an await. */
export function awaitingRow(call: AsyncCall): AwaitingRow | undefined {
  const offset = resumeOffsetOf(call);
  return offset === undefined ? undefined : { kind: 'awaiting', call, offset };
}

export function asCallers(target: Target, waiters: Waiter[]): Caller[] {
  return waiters.flatMap((waiter): Caller | Caller[] => {
    if (waiter.kind === 'call') return awaitingRow(waiter.call) ?? [];
    if (waiter.kind === 'unknown') return label(`Cannot be followed: a callback of ${waiter.typeName} comes next`);
    const thread = [...target.threads.values()].find((each) => isBlockedOn(target, each, waiter.event));
    return label(`Blocks ${thread ? threadName(target, thread) : 'a thread'}, which waits for the result`);
  });
}

const builderOf = ({ type }: AsyncCall): string => {
  const builder = type.fields.find(({ name }) => isBuilderField(name));
  return builder ? typeName(builder.type) : '';
};

function isMain({ method: { kickoff } }: AsyncCall): boolean {
  const { member, inner } = memberName(kickoff.name);
  return kickoff.isStatic && member === 'Main' && !inner;
}

export function callersOf(target: Target, call: AsyncCall): Caller[] {
  const waiters = attempt(() => waitersOf(call));
  if (!waiters) return [label('Cannot be followed: the task of this call cannot be read')];
  // That the main thread waits for `Main` is not worth a line.
  return asCallers(target, isMain(call) ? waiters.filter(({ kind }) => kind !== 'thread') : waiters);
}

/** A chain has its true end at `Main`, at an `async void` method, or in one of the framework's own loops. */
export const expectsCaller = ({ userCode }: RunParts, call: AsyncCall): boolean =>
  !isMain(call) &&
  !isFramework(call.type.module, userCode) &&
  builderOf(call) !== 'System.Runtime.CompilerServices.AsyncVoidMethodBuilder';

/** For a call that has no callers. */
export function endMarker(run: RunParts, call: AsyncCall): LabelRow[] {
  if (!expectsCaller(run, call)) return [];
  const builder = builderOf(call);
  const cause = builder.startsWith('System.') ? 'nothing awaits this call directly' : `its builder is ${builder}`;
  return [label(`Cannot be followed: ${cause}`)];
}
