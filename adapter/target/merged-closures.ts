// A Release build merges the closure of an inner block into that of an outer one, where the same lambdas use both. The
// PDB then gives all their variables the outer block's scope.
import type { FieldDef, MethodDef } from '../metadata/definitions';
import type { IlRange } from '../metadata/portable-pdb';
import type { IlOffset } from '../metadata/tokens';
import { reachable } from './control-flow';
import { FieldUses } from './field-uses';
import { instructionsOf } from './instructions';
import type { Module } from './module';
import { pointCovering, sequencePoints } from './sequence-points';
import type { Types } from './types/types';

/** Estimates the variable's true scope: from its first use to the first end of a block after its last use. */
export function scopeOfUses(
  types: Types,
  module: Module,
  body: MethodDef,
  field: FieldDef,
  closure: IlRange,
): IlRange | undefined {
  const code = instructionsOf(module, body).filter(({ offset }) => closure.start <= offset && offset < closure.end);
  const uses = code.filter((each) => new FieldUses(types, module, field).isAt(body, each));
  const [first, last] = [uses.at(0)?.offset, uses.at(-1)?.offset];
  if (first === undefined || last === undefined) return undefined;
  const points = sequencePoints(module, body);
  const start = pointCovering(points, first)?.offset ?? first;
  // A state machine clears its field as the block ends.
  const isCleared = field.owner === body.owner && pointCovering(points, last)?.hidden;
  if (isCleared) return { start, end: last };
  const blocks = [
    ...(module.pdb ? module.debugInfoOf(body).scopes(body.token) : []),
    ...(module.image.methodBody(body)?.handlers ?? []).flatMap(({ tryStart, tryEnd, handlerStart, handlerEnd }) => [
      { start: tryStart, end: tryEnd },
      { start: handlerStart, end: handlerEnd },
    ]),
  ].filter(({ start, end }) => start <= first && last < end);
  const bypassing = reachable(module, body, closure.start, ({ offset }) => offset === first);
  const joined = code.find(({ offset }) => offset > last && bypassing.has(offset))?.offset ?? closure.end;
  return {
    start,
    end: Math.min(joined, ...blocks.map(({ end }) => end)) as IlOffset,
  };
}
