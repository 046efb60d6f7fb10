import { walkHeap } from '../../cordebug/heap';
import type { TypeId } from '../../cordebug/type';
import type { Address } from '../../target/memory';
import type { Target } from '../../target/target';
import { spelledName, typeName } from '../../target/types/names';
import type { Type } from '../../target/types/type';

export type Report = (fraction: number) => void;

/** All objects whose types are spelled alike, as those of two copies of an assembly are. */
export interface Population {
  readonly name: string;
  readonly shortName: string;
  readonly ids: Set<TypeId>;
  count: number;
  bytes: number;
}

export interface Census {
  /** Those that take the most memory first. */
  readonly populations: readonly Population[];
  /** Nothing for a type that the runtime does not describe. */
  readonly types: ReadonlyMap<TypeId, Type | undefined>;
  readonly count: number;
  readonly bytes: number;
}

const unknownType = '<unknown type>';

/** Counts every object, also those that nothing refers to and that have yet to be collected. */
export function takeCensus(target: Target, report: Report, visit?: (object: Address, size: number) => void): Census {
  target.host.gaps?.requireHeap();
  const tallies = new Map<TypeId, { count: number; bytes: number }>();
  walkHeap(
    target.process,
    (object, id, size) => {
      let tally = tallies.get(id);
      if (!tally) tallies.set(id, (tally = { count: 0, bytes: 0 }));
      tally.count++;
      tally.bytes += size;
      visit?.(object, size);
    },
    report,
  );

  const types = new Map<TypeId, Type | undefined>();
  const byName = new Map<string, Population>();
  const all = { count: 0, bytes: 0 };
  for (const [id, { count, bytes }] of tallies) {
    report(1);
    const type = target.runtimeTypes.withId(id);
    types.set(id, type);
    const [name, shortName] = type ? [typeName(type), spelledName(type, 'short')] : [unknownType, unknownType];
    const population = byName.get(name) ?? { name, shortName, ids: new Set(), count: 0, bytes: 0 };
    byName.set(name, population);
    population.ids.add(id);
    for (const sum of [population, all]) {
      sum.count += count;
      sum.bytes += bytes;
    }
  }
  const populations = [...byName.values()].sort(
    (left, right) => right.bytes - left.bytes || (left.name < right.name ? -1 : 1),
  );
  return { populations, types, ...all };
}
