// The async calls that wait at an await. No thread has them on its stack, so they are looked for on the heap.
import { walkHeap } from '../../cordebug/heap';
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { Overlay } from '../../values/overlay';
import type { AsyncCall } from './model';
import { asyncModels, fromEither } from './models';

/** Gives the calls that an object of one type holds. */
type Holder = (object: Address) => AsyncCall[];

function holderWithId(overlay: Overlay, id: TypeId): Holder | undefined {
  const { target } = overlay;
  const type = target.runtimeTypes.withId(id);
  if (type?.kind !== 'named') return undefined;
  const callsIn = fromEither((model) => model.holderOf(target, type));
  return callsIn && ((object) => callsIn(overlay.reference(type, object)));
}

/** Those that nothing refers to any more are among them: they will never go on, which may be the very fault. */
export function suspendedCalls(target: Target, report: (fraction: number) => void): AsyncCall[] {
  const overlay = new Overlay(target);
  const holders = new Map<TypeId, Holder | null>();
  const calls: AsyncCall[] = [];
  const visit = (object: Address, id: TypeId): void => {
    let holder = holders.get(id);
    if (holder === undefined) holders.set(id, (holder = attempt(() => holderWithId(overlay, id)) ?? null));
    if (holder) for (const call of attempt(() => holder(object)) ?? []) calls.push(call);
  };
  walkHeap(target.process, visit, report);
  const onThreads = [...target.threads.values()].flatMap((thread) =>
    asyncModels.flatMap((model) => attempt(() => model.suspendedOn(target, thread)) ?? []),
  );
  return [...calls, ...onThreads];
}
