// A path of addresses, as the fields and elements that lead from each object to the next.
import { attempt } from '../../errors/failure';
import { type Address, ObjectLayout, offsetAddress } from '../../target/memory';
import { inlineLength, instanceFields, isComposite } from '../../target/types/fields';
import type { Field, Type } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { Value } from '../../values/value';
import type { ObjectGraph } from './graph';

/** A field, and the object or struct that has it. */
export interface Member {
  readonly field: Field;
  readonly owner: Value;
}

export interface Hop {
  readonly holder: Address;
  readonly type: Type | undefined;
  /** Where the reference is. Nothing where a dependent handle ties the two together. */
  readonly slot: Address | undefined;
  /** In an array, counting through all its dimensions. */
  readonly index?: number;
  /** From the object's own field, or the element's, through the structs in it. */
  readonly members: readonly Member[];
  /** Where the last of its repetitions leads. */
  readonly to: Address;
  /** More than 1 along a linked list. */
  readonly times: number;
  /** How many hops were left out before it. */
  readonly skipped?: number;
}

const mostHops = 200;

function membersAt(owner: Value, offset: number): Member[] {
  const { type, layout } = owner;
  if (type.kind !== 'named') return [];
  for (const field of type.lineage.flatMap(instanceFields)) {
    // A field that an edit has added lies outside the object.
    const [start, size] = [
      attempt(() => layout.offsetOf(field)) ?? Infinity,
      attempt(() => layout.sizeOf(field.type)) ?? 0,
    ];
    if (offset < start || offset >= start + size * (inlineLength(type) ?? 1)) continue;
    const inner = isComposite(field.type) ? membersAt(owner.fieldOf(field), (offset - start) % size) : [];
    return [{ field, owner }, ...inner];
  }
  return [];
}

function placeOf(object: Value, offset: number): Pick<Hop, 'index' | 'members'> {
  const { type, layout } = object;
  if (type.kind !== 'array') {
    const { actual } = object;
    return { members: membersAt(actual, offset - (isComposite(actual.type) ? ObjectLayout.boxedValue : 0)) };
  }
  const [distance, size] = [object.objectAddress + offset - object.elements.address, layout.sizeOf(type.element)];
  const index = Math.floor(distance / size);
  return { index, members: isComposite(type.element) ? membersAt(object.element(index), distance % size) : [] };
}

export function hopsAlong(objects: readonly number[], graph: ObjectGraph, overlay: Overlay): Hop[] {
  const runs: {
    holder: Address;
    type: Type | undefined;
    offset: number | undefined;
    to: Address;
    times: number;
    skipped?: number;
  }[] = [];
  for (let at = 1; at < objects.length; at++) {
    const [holder, to] = [objects[at - 1], objects[at]] as [Address, Address];
    const layout = graph.layoutOf(holder);
    let offset: number | undefined;
    if (layout)
      graph.forEachReference(holder, layout, (referent, where) => void (referent === to && (offset ??= where)));
    const last = runs.at(-1);
    if (last?.type?.kind === 'named' && last.type === layout?.type && last.offset === offset)
      Object.assign(last, { to, times: last.times + 1 });
    else runs.push({ holder, type: layout?.type, offset, to, times: 1 });
    if (runs.length <= mostHops) continue;
    const [dropped, next] = [runs.splice(mostHops / 2, 1)[0], runs[mostHops / 2]];
    if (dropped && next) next.skipped = (dropped.skipped ?? 0) + dropped.times;
  }
  const object = overlay.target.types.primitive('object');
  return runs.map(({ offset, ...run }) => {
    if (offset === undefined) return { ...run, slot: undefined, members: [] };
    const holder = overlay.reference(run.type?.kind === 'array' ? run.type : object, run.holder);
    return {
      ...run,
      slot: offsetAddress(run.holder, offset),
      ...(attempt(() => placeOf(holder, offset)) ?? { members: [] }),
    };
  });
}
