// The async calls that wait at an await. No thread has them on its stack, so they are looked for on the heap.
import { walkHeap } from '../../cordebug/heap';
import type { TypeId } from '../../cordebug/type';
import { attempt } from '../../errors/failure';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { AsyncCall } from './model';
import { asyncModels, fromEither } from './models';
import { type Wait, waitsIn } from './wait-sources';

export interface Suspensions {
  calls: AsyncCall[];
  /** What some of them may be waiting for. */
  waits: Wait[];
}

/** Adds what an object of one type holds. */
type Collector = (object: Address) => void;

function collectorOf(overlay: Overlay, id: TypeId, found: Suspensions): Collector | undefined {
  const { target } = overlay;
  const type = target.runtimeTypes.withId(id);
  if (type?.kind !== 'named') return undefined;
  const into = <T>(list: T[], read: ((object: Value) => T[]) | undefined): Collector | undefined =>
    read &&
    ((object) => {
      for (const each of attempt(() => read(overlay.reference(type, object))) ?? []) list.push(each);
    });
  return (
    into(
      found.calls,
      fromEither((model) => model.holderOf(target, type)),
    ) ?? into(found.waits, waitsIn(overlay, type))
  );
}

/** Those that nothing refers to any more are among them: they will never go on, which may be the very fault. */
export function suspendedCalls(target: Target, report: (fraction: number) => void): Suspensions {
  const overlay = new Overlay(target);
  const collectors = new Map<TypeId, Collector | null>();
  const found: Suspensions = { calls: [], waits: [] };
  const visit = (object: Address, id: TypeId): void => {
    let collect = collectors.get(id);
    if (collect === undefined) collectors.set(id, (collect = attempt(() => collectorOf(overlay, id, found)) ?? null));
    collect?.(object);
  };
  walkHeap(target.process, visit, report);
  const onThreads = [...target.threads.values()].flatMap((thread) =>
    asyncModels.flatMap((model) => attempt(() => model.suspendedOn(target, thread)) ?? []),
  );
  return { ...found, calls: [...found.calls, ...onThreads] };
}
