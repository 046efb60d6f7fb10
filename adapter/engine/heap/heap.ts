// What the heap has, and what holds it.
import { attempt } from '../../errors/failure';
import { ambiguousHeapType, heapNotes, noSuchHeapType, notOnHeap } from '../../errors/heap';
import { parseTyped } from '../../expressions/evaluator';
import type { Address } from '../../target/memory';
import { isReferenceType } from '../../target/types/type';
import { propertyValue } from '../../values/display/member-rows';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { Stop } from '../control/stop';
import { contextAt } from '../evaluation/context';
import { evaluate, requireAnswer } from '../evaluation/evaluate';
import { policies } from '../evaluation/policy';
import { SearchProgress } from '../stacks/search-progress';
import { Inspector } from '../variables/inspector';
import type { StopRequest } from '../variables/parts';
import { References, type RowContext } from '../variables/references';
import type { ShownRow } from '../variables/shown-row';
import { configuredFormat } from '../variables/view';
import { type Census, type Population, takeCensus } from './census';
import { ObjectGraph } from './graph';
import { hopsAlong } from './hops';
import { objectAt, ObjectList } from './objects';
import { type NamedPath, PathNames } from './root-names';
import { lastingRoots, StackRoots } from './roots';
import { type Goal, Search } from './search';
import { StaticNames } from './static-names';

interface Amount {
  count: number;
  bytes: number;
  /** Since the last time that the heap was asked for. The first answer has none. */
  countChange?: number;
  bytesChange?: number;
}

export interface HeapSummary extends Amount {
  types: (Amount & { name: string; reference: number })[];
}

export type RootsQuery =
  | { type: string }
  | { expression: string; frameId?: number }
  /** Without a name, it is the value that the reference itself opens. */
  | { reference: number; name?: string };

export interface RootPaths {
  /** How many objects were asked about, and how many of them no root leads to. */
  count: number;
  unreachable: number;
  paths: (Omit<NamedPath, 'steps'> & { count: number; steps: ShownRow[] })[];
}

/** Objects belong to no frame, but their getters need a thread to be interpreted on. */
function anyScope(stop: Stop): Scope {
  const frames = function* () {
    for (const thread of stop.target.threads.values()) yield thread.findFrame(() => true);
  };
  const own = attempt(() => stop.scope());
  for (const frame of own ? [] : frames()) if (frame) return stop.scope(stop.idOf(frame));
  return own ?? stop.scope();
}

const rowContextAt = ({ parts, stop }: StopRequest): RowContext => ({
  scope: anyScope(stop),
  format: configuredFormat(parts.settings),
  // Code that ran on garbage would bring it back to life.
  isPassive: true,
});

/** By its full name, or by its name without namespaces where only one type has that. */
function populationNamed({ populations }: Census, wanted: string): Population {
  const plain = (name: string): string => name.replaceAll(' ', '');
  const exact = populations.find(({ name }) => plain(name) === plain(wanted));
  const [only, ...others] = exact ? [exact] : populations.filter(({ shortName }) => plain(shortName) === plain(wanted));
  if (only && others.length > 0)
    throw ambiguousHeapType(
      wanted,
      [only, ...others].map(({ name }) => name),
    );
  if (only) return only;
  const similar = populations.filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  throw noSuchHeapType(
    wanted,
    similar.slice(0, 5).map(({ name }) => name),
  );
}

function valueIn({ name, source }: Row, { invoker }: Scope): Value {
  if (source.kind === 'stored' || source.kind === 'raw') return source.value;
  if (source.kind === 'property') return propertyValue(source, invoker);
  if (source.kind === 'entry' && source.value.source.kind === 'stored') return source.value.source.value;
  throw notOnHeap(name);
}

function objectAskedFor(at: StopRequest, query: Exclude<RootsQuery, { type: string }>): Address {
  const { parts, stop, request } = at;
  const found = ((): { name: string; value: Value } => {
    if ('expression' in query) {
      const context = contextAt(parts, stop, stop.scope(query.frameId), request);
      const { value } = requireAnswer(
        evaluate(parseTyped(query.expression), { ...policies.hover, mustNotWait: false }, context),
      );
      return { name: query.expression, value };
    }
    const container = References.of(stop).container(query.reference);
    const row =
      query.name === undefined ? container.row : new Inspector(at, container).find(query.reference, query.name);
    if (!row) throw notOnHeap(heapNotes.thatReference);
    return { name: row.name, value: valueIn(row, container.scope) };
  })();
  const { name, value } = found;
  const { holder } = value.place;
  // A struct is on the heap only as a whole box.
  const isInBox = holder?.isObject && value.place.memory.typeAt(holder.place.readAddress()) === value.type;
  const object = isReferenceType(value.type) ? value.objectAddress : isInBox ? holder.place.readAddress() : undefined;
  if (!object || anyScope(stop).overlay.owns(object)) throw notOnHeap(name);
  return object;
}

export class Heap {
  private previous: Census | undefined;
  /** While the program stands still, another filter needs no other walk. */
  private previousEpoch = -1;

  summary(at: StopRequest, { filter = '', progressId }: { filter?: string; progressId: string }): HeapSummary {
    const { parts, stop, request } = at;
    const { target, emit } = parts;
    const { previous } = this;
    let census = this.previousEpoch === target.memory.epoch ? previous : undefined;
    if (!census) {
      using progress = new SearchProgress(progressId, emit, request, heapNotes.counting);
      census = takeCensus(target, progress.phase(0, 100));
    }
    [this.previous, this.previousEpoch] = [census, target.memory.epoch];

    const before = new Map(previous?.populations.map((population) => [population.name, population]));
    const amount = ({ count, bytes }: Amount, earlier: Amount | undefined): Amount =>
      previous
        ? { count, bytes, countChange: count - (earlier?.count ?? 0), bytesChange: bytes - (earlier?.bytes ?? 0) }
        : { count, bytes };
    const present = new Set(census.populations.map(({ name }) => name));
    const gone = [...before.values()]
      .filter(({ name }) => !present.has(name))
      .map((each) => ({ ...each, count: 0, bytes: 0 }));
    const rowContext = attempt(() => rowContextAt(at));
    const referenceOf = (population: Population): number => {
      if (!rowContext || population.count === 0) return 0;
      const list = new ObjectList(stop, population);
      return References.of(stop).add(({ view, request: opening }) => {
        const items = list.items(view.scope.overlay, (work) => {
          using progress = new SearchProgress(opening?.progressId ?? progressId, emit, opening, heapNotes.listing);
          work(progress.phase(0, 100));
        });
        return { items, named: [] };
      }, rowContext);
    };
    const types = [...census.populations, ...gone]
      .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()))
      .map((each) => ({ name: each.name, ...amount(each, before.get(each.name)), reference: referenceOf(each) }));
    return { ...amount(census, previous), types };
  }

  roots(at: StopRequest, query: RootsQuery, { most, progressId }: { most: number; progressId: string }): RootPaths {
    const { parts, stop, request } = at;
    const { target } = parts;
    target.host.gaps?.requireHeap();
    const object = 'type' in query ? 0 : objectAskedFor(at, query);
    using progress = new SearchProgress(progressId, parts.emit, request, heapNotes.searching);
    const stacks = new StackRoots(target, progress.phase(0, 5));
    const census = takeCensus(target, progress.phase(5, 35), stacks.meet);
    const population = 'type' in query ? populationNamed(census, query.type) : undefined;
    const goal: Goal = population ?? { object };

    // A variable that is in scope would otherwise hide what holds the object for good.
    const graph = new ObjectGraph(target, census.types);
    const { roots, dependents, tables } = lastingRoots(target, graph);
    const search = new Search({ graph, dependents, objectCount: census.count }, goal);
    const findings = [
      ...search.from(roots, most, progress.phase(35, 65)),
      ...search.from(
        stacks.roots.filter((root) => !tables.has(root.object)),
        most,
        progress.phase(65, 90),
      ),
    ].sort((left, right) => right.count - left.count || left.objects.length - right.objects.length);

    const rowContext = rowContextAt(at);
    const { overlay } = rowContext.scope;
    const inspector = new Inspector(at, rowContext);
    const heapTypes = [...census.types.values()].filter((type) => type !== undefined);
    const naming = progress.phase(90, 95);
    const names = new PathNames(new StaticNames(target, heapTypes, naming), inspector.viewer.view, naming);
    const named = findings
      .slice(0, most)
      .map(({ root, objects, count }) => ({ ...names.of(root, hopsAlong(objects, graph, overlay)), count }));
    const textOf = ({ steps }: NamedPath): string => steps.map(({ name }) => name).join();
    // A stack has several copies of one variable.
    const paths = named
      .filter(
        (path, index) =>
          population !== undefined || named.findIndex((other) => textOf(other) === textOf(path)) === index,
      )
      .map(({ steps, ...path }) => ({
        ...path,
        steps: steps.map(({ name, object: to }) =>
          inspector.show(storedRow(name, objectAt(stop, overlay, to), undefined, true)),
        ),
      }));
    const count = population?.count ?? 1;
    return { count, unreachable: count - search.reached.size, paths };
  }
}
