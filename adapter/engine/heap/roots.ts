// What the collector starts from: handles, the runtime's tables of statics, and the threads.
import { heapRegions } from '../../cordebug/heap';
import { type Handle, sosOf, type StackReference } from '../../cordebug/sos';
import { threadStaticsTable } from '../../cordebug/thread-local-data';
import { attempt } from '../../errors/failure';
import { allHandles } from '../../target/handle-tables';
import { type Address, offsetAddress } from '../../target/memory';
import { runtimeThreads } from '../../target/runtime-threads';
import type { Target } from '../../target/target';
import type { Report } from './census';
import type { ObjectGraph } from './graph';

export type Root = {
  readonly object: number;
  /** The same for roots that are one to the user, such as a variable on each of many threads. */
  readonly group: string | number;
} & (
  | { readonly kind: 'static'; readonly slot: Address }
  | { readonly kind: 'threadStatics'; readonly threadId: number }
  | { readonly kind: 'handle'; readonly isPinned: boolean }
  | { readonly kind: 'stack'; readonly threadId: number; readonly stackPointer: number; readonly pointer: number }
);

/** The references on the threads' stacks. Some point into an object, which only a walk of the heap can find. */
export class StackRoots {
  private readonly references: (StackReference & { threadId: number; pointer: number })[];
  private readonly interior: StackReference[];

  constructor(target: Target, report: Report) {
    const threads = [...target.threads.keys()];
    this.references = threads.flatMap((threadId, index) => {
      report(index / threads.length);
      const references = attempt(() => sosOf(target.process).stackReferences(threadId)) ?? [];
      return references.map((reference) => ({ ...reference, threadId, pointer: reference.object }));
    });
    this.interior = this.references
      .filter(({ isInterior }) => isInterior)
      .sort((left, right) => left.object - right.object);
  }

  /** To be called for each object. */
  readonly meet = (object: Address, size: number): void => {
    const { interior } = this;
    let [low, high] = [0, interior.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((interior[middle]?.object ?? 0) < object) low = middle + 1;
      else high = middle;
    }
    // The size counts the word before the next object.
    for (let each = interior[low]; each && each.object < object + size; each = interior[++low]) {
      each.object = object;
      each.isInterior = false;
    }
  };

  get roots(): Root[] {
    return this.references
      .filter(({ isInterior }) => !isInterior)
      .map((reference) => ({ ...reference, kind: 'stack', group: reference.place }));
  }
}

export interface LastingRoots {
  readonly roots: Root[];
  readonly dependents: Map<number, number[]>;
  /** The arrays that hold statics. Code that uses one static has a pointer into such an array, and holds nothing by it. */
  readonly tables: ReadonlySet<number>;
}

/** Those that outlast the calls in progress, the statics first. */
export function lastingRoots(target: Target, graph: ObjectGraph): LastingRoots {
  const { process, types, profile } = target;
  const pinned = heapRegions(process).filter(({ isPinned }) => isPinned);
  const table = types.array(types.primitive('object'));
  const [statics, others]: [Root[], Root[]] = [[], []];
  const dependents = new Map<number, number[]>();
  const tables = new Set<number>();

  const addHandle = ({ address, kind, dependent }: Handle): void => {
    const object = graph.wordAt(address);
    const layout = object === 0 ? undefined : graph.layoutOf(object);
    if (!layout || kind === 'weak') return;
    if (kind === 'dependent') {
      const known = dependents.get(object) ?? [];
      if (dependent !== 0) dependents.set(object, known).get(object)?.push(dependent);
    } else if (layout.type === table && pinned.some(({ start, end }) => start <= object && object < end)) {
      tables.add(object);
      graph.forEachReference(object, layout, (referent, offset) => {
        const slot = offsetAddress(object as Address, offset);
        statics.push({ kind: 'static', object: referent, group: slot, slot });
      });
    } else others.push({ kind: 'handle', object, group: `${kind} ${layout.id}`, isPinned: kind === 'pinned' });
  };
  for (const handle of allHandles(target)) addHandle(handle);

  // Up to .NET 8 handles hold the thread statics.
  for (const { address, id } of profile.assumes('collectibleThreadStatics') ? runtimeThreads(target) : []) {
    const object = threadStaticsTable(address, (at, size) => (size ? graph.intAt(at) >>> 0 : graph.wordAt(at)));
    if (!object || !graph.layoutOf(object)) continue;
    tables.add(object);
    others.push({ kind: 'threadStatics', object, group: 'thread statics', threadId: id });
  }
  return { roots: [...statics, ...others], dependents, tables };
}
