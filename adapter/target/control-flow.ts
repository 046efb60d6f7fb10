import type { MethodDef } from '../metadata/definitions';
import type { Instruction } from '../metadata/instructions';
import { instructionsOf } from './instructions';
import type { Module } from './module';

const jumps = /^(br|leave)(\.s)?$/;
const endings = /^(ret|throw|rethrow|endfinally|endfilter)$/;

export const isJump = ({ name }: Instruction): boolean => jumps.test(name);
export const isBranch = ({ name }: Instruction): boolean => /^(brtrue|brfalse|beq|bne|bge|bgt|ble|blt)\b/.test(name);

export function successors(instruction: Instruction): number[] {
  const { name, operand, next, targets = [] } = instruction;
  if (isJump(instruction)) return [operand];
  if (isBranch(instruction)) return [operand, next];
  return endings.test(name) ? [] : [...targets, next];
}

/** The IL offsets that are reachable from `start` without passing an instruction that `isBarrier`. */
export function reachable(
  module: Module,
  method: MethodDef,
  start: number,
  isBarrier: (instruction: Instruction) => boolean,
): Set<number> {
  const code = new Map<number, Instruction>(instructionsOf(module, method).map((each) => [each.offset, each]));
  const handlers = module.image.methodBody(method)?.handlers ?? [];
  const reached = new Set([start]);
  for (const at of reached) {
    const instruction = code.get(at);
    for (const { tryStart, tryEnd, filterStart, handlerStart } of handlers) {
      if (tryStart <= at && at < tryEnd) reached.add(filterStart ?? handlerStart).add(handlerStart);
    }
    if (instruction && !isBarrier(instruction)) for (const next of successors(instruction)) reached.add(next);
  }
  return reached;
}
