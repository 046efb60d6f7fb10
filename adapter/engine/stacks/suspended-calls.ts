// The async calls that wait at an await. No thread has them on its stack, so they are looked for on the heap.
import { walkHeap } from '../../cordebug/heap';
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import { stateMachineOfType } from '../../target/generated-names';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { type Field, type NamedType, namedPart } from '../../target/types/type';
import { Overlay } from '../../values/overlay';
import { awaitingRow } from './callers';
import type { AwaitingRow } from './rows';
import { asAsyncCall, machineField, taskOf } from './waiters';

/** A state machine that is an object of its own, or a box with one that is a struct in its `field`. */
interface Holder {
  type: NamedType;
  field?: Field;
}

function holderWithId(target: Target, id: TypeId): Holder | undefined {
  const type = target.runtimeTypes.withId(id);
  if (type?.kind !== 'named') return undefined;
  const field = machineField(type);
  if (field) return namedPart(field.type)?.isValueType ? { type, field } : undefined;
  const kind = stateMachineOfType(type.module, type.definition)?.kind;
  return kind && kind !== 'iterator' && !type.isValueType ? { type } : undefined;
}

function suspendedIn(overlay: Overlay, object: Address, { type, field }: Holder): AwaitingRow | undefined {
  const holder = overlay.reference(type, object);
  const call = asAsyncCall(field ? holder.fieldOf(field) : holder);
  // A box is zeroed when its call ends, and 0 is also the number of the first await.
  return call && (!field || taskOf(call)) && awaitingRow(call);
}

/** Those that nothing refers to any more are among them: they will never go on, which may be the very fault. */
export function suspendedCalls(target: Target, report: (fraction: number) => void): AwaitingRow[] {
  const overlay = new Overlay(target);
  const holders = new Map<TypeId, Holder | null>();
  const rows: AwaitingRow[] = [];
  const visit = (object: Address, id: TypeId): void => {
    let holder = holders.get(id);
    if (holder === undefined) holders.set(id, (holder = attempt(() => holderWithId(target, id)) ?? null));
    const row = holder && attempt(() => suspendedIn(overlay, object, holder));
    if (row) rows.push(row);
  };
  walkHeap(target.process, visit, report);
  return rows;
}
