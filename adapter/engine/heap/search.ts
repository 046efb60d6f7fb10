// A breadth-first search from the roots, so the first path to an object is a shortest one. A leak is many objects that are
// held in one way, so paths are grouped by their route: the same root and the same fields, whatever the indexes.
import type { TypeId } from '../../cordebug/type';
import { isFramework } from '../../target/types/definitions';
import type { Report } from './census';
import type { Layout, ObjectGraph } from './graph';
import type { Root } from './roots';

export type Goal = { readonly ids: ReadonlySet<TypeId> } | { readonly object: number };

export interface Finding {
  readonly root: Root;
  /** From the root's own on. */
  readonly objects: number[];
  /** How many of the wanted objects are held by such a path. */
  readonly count: number;
}

const Limit = { routes: 100_000, sortedTogether: 2 ** 23, worthSorting: 4096, betweenReports: 2 ** 15 };
const [buckets, bucketSize] = [2 ** 16, 2 ** 16];
const chunkSize = 2 ** 22;

/** A bit for each word, in those parts of the address space that have any. */
export class AddressSet {
  size = 0;
  private readonly chunks = new Map<number, Uint8Array>();
  private number = -1;
  private chunk: Uint8Array = new Uint8Array(0);

  /** False if it was there already. */
  add(address: number): boolean {
    const number = Math.floor(address / chunkSize);
    if (number !== this.number) {
      this.number = number;
      this.chunk = this.chunks.get(number) ?? new Uint8Array(chunkSize / 64);
      this.chunks.set(number, this.chunk);
    }
    const word = (address - number * chunkSize) >> 3;
    const bits = this.chunk[word >> 3] ?? 0;
    if (bits & (1 << (word & 7))) return false;
    this.chunk[word >> 3] = bits | (1 << (word & 7));
    this.size++;
    return true;
  }
}

interface Route {
  readonly number: number;
  readonly before?: Route;
  /** Of the object that its last step leaves. */
  readonly holder?: Layout;
  readonly onward: Map<number, Route>;
}

/** A list or a tree would have a new route for each level, so a type that leads back to itself starts over. */
function startOfCycle(route: Route, holder: Layout): Route | undefined {
  const { type } = holder;
  // The user's node may have its children in a collection.
  let reach = type?.kind === 'named' && !isFramework(type.module) ? 5 : 1;
  for (let each: Route | undefined = route; each && reach-- > 0; each = each.before)
    if (each.holder === holder) return each.before;
  return undefined;
}

class Routes {
  readonly all: Route[] = [];

  add(before?: Route, holder?: Layout): Route {
    const route = { number: this.all.length, before, holder, onward: new Map<number, Route>() };
    this.all.push(route);
    return route;
  }

  after(route: Route, holder: Layout, offset: number): Route {
    const key = holder.index + 2 ** 16 * (holder.elementSize ? offset % holder.elementSize : offset);
    let next = route.onward.get(key);
    if (!next) {
      if (this.all.length >= Limit.routes) return route;
      const start = startOfCycle(route, holder);
      route.onward.set(key, (next = start ? this.after(start, holder, offset) : this.add(route, holder)));
    }
    return next;
  }
}

export interface Surroundings {
  readonly graph: ObjectGraph;
  /** What a dependent handle keeps alive for as long as another object lives, by that object. */
  readonly dependents: ReadonlyMap<number, readonly number[]>;
  /** On the heap. */
  readonly objectCount: number;
}

/** One queue serves several searches in turn. */
export class Search {
  /** The wanted objects that any of the searches has come to. */
  readonly reached = new AddressSet();
  private readonly objects: Float64Array;
  /** The index of the object before, or for a root, -1 less the index of that. */
  private readonly parents: Int32Array;
  private readonly routeNumbers: Int32Array;
  private length = 0;

  constructor(
    private readonly around: Surroundings,
    private readonly goal: Goal,
  ) {
    this.objects = new Float64Array(around.objectCount);
    this.parents = new Int32Array(around.objectCount);
    this.routeNumbers = new Int32Array(around.objectCount);
  }

  /** The `most` commonest routes, each with its shortest path. */
  from(roots: readonly Root[], most: number, report: Report): Finding[] {
    const { graph, dependents, objectCount } = this.around;
    const { goal, objects, parents, routeNumbers, reached } = this;
    const [wanted, ids] = 'object' in goal ? [goal.object, undefined] : [0, goal.ids];
    const [routes, visited] = [new Routes(), new AddressSet()];
    const found = new Map<Route, { parent: number; object: number; count: number }>();
    const arrive = (route: Route, parent: number, object: number): void => {
      const known = found.get(route);
      if (!known) found.set(route, { parent, object, count: 1 });
      else if (ids) known.count++;
      reached.add(object);
    };
    const enqueue = (object: number, parent: number, route: Route): void => {
      if (this.length === objectCount) return;
      objects[this.length] = object;
      parents[this.length] = parent;
      routeNumbers[this.length++] = route.number;
    };

    this.length = 0;
    const byGroup = new Map<Root['group'], Route>();
    for (const [index, { object, group }] of roots.entries()) {
      // One object is not marked, so that each way to it is found.
      if (object !== wanted && !visited.add(object)) continue;
      const route = byGroup.get(group) ?? routes.add();
      byGroup.set(group, route);
      if (object === wanted) arrive(route, -1 - index, object);
      else enqueue(object, -1 - index, route);
    }

    let [index, done] = [0, 0];
    let route: Route | undefined;
    let holder: Layout | undefined;
    const follow = (referent: number, offset: number): void => {
      if (!route || !holder) return;
      if (referent === wanted) arrive(routes.after(route, holder, offset), index, referent);
      else if (visited.add(referent)) enqueue(referent, index, routes.after(route, holder, offset));
    };
    const expand = (next: number): void => {
      if (++done % Limit.betweenReports === 0) report(done / objectCount);
      const object = objects[(index = next)] ?? 0;
      holder = graph.layoutOf(object);
      route = routes.all[routeNumbers[index] ?? 0];
      if (!holder || !route) return;
      if (ids?.has(holder.id)) arrive(route, parents[index] ?? 0, object);
      graph.forEachReference(object, holder, follow);
      if (dependents.size > 0) for (const dependent of dependents.get(object) ?? []) follow(dependent, 0);
    };
    for (let [start, levelEnd] = [0, this.length]; start < levelEnd;) {
      const end = Math.min(levelEnd, start + Limit.sortedTogether);
      this.inOrderOfAddress(start, end, expand);
      start = end;
      if (start === levelEnd) levelEnd = this.length;
    }

    // They were found in the order of their lengths.
    return [...found.values()]
      .sort((left, right) => right.count - left.count)
      .slice(0, most)
      .flatMap(({ parent, object, count }) => {
        const path = [object];
        let at = parent;
        for (; at >= 0; at = parents[at] ?? -1) path.push(objects[at] ?? 0);
        const root = roots[-1 - at];
        return root ? { root, objects: path.reverse(), count } : [];
      });
  }

  /** Read in any other order, each object of a large heap could cost a system call. */
  private inOrderOfAddress(start: number, end: number, visit: (index: number) => void): void {
    if (end - start < Limit.worthSorting) {
      for (let index = start; index < end; index++) visit(index);
      return;
    }
    // One pass of a radix sort. It need only bring neighbours together.
    const bucketOf = (index: number): number => ((this.objects[index] ?? 0) / bucketSize) & (buckets - 1);
    const starts = new Int32Array(buckets + 1);
    for (let index = start; index < end; index++) starts[bucketOf(index) + 1] = (starts[bucketOf(index) + 1] ?? 0) + 1;
    for (let bucket = 1; bucket < buckets; bucket++) starts[bucket] = (starts[bucket] ?? 0) + (starts[bucket - 1] ?? 0);
    const sorted = new Int32Array(end - start);
    for (let index = start; index < end; index++) {
      const at = starts[bucketOf(index)] ?? 0;
      sorted[at] = index;
      starts[bucketOf(index)] = at + 1;
    }
    sorted.forEach((index) => visit(index));
  }
}
