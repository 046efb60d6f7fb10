// In a Release build, an async method or an iterator keeps in its state machine only what it will read again. Any other
// local is 0 or null anew each time that the method is resumed, which must not pass for its value.
import { type Instruction, variableOf } from '../metadata/instructions';
import type { Frame } from './frame';
import { stateMachineOfType } from './generated-names';
import { instructionsOf } from './instructions';

const jumps = /^(br|leave)(\.s)?$/;
const branches = /^(brtrue|brfalse|beq|bne|bge|bgt|ble|blt)\b/;
const endings = /^(ret|throw|rethrow|endfinally|endfilter)$/;

const mayStoreTo = (local: number, instruction: Instruction): boolean =>
  /^(stloc|ldloca)/.test(instruction.name) && variableOf(instruction) === local;

function successors({ name, operand, next, targets = [] }: Instruction): number[] {
  if (jumps.test(name)) return [operand];
  if (branches.test(name)) return [operand, next];
  return endings.test(name) ? [] : [...targets, next];
}

/** Whether the frame can have come to where it is, since it was last resumed, without storing to the local. */
export function mayHaveForgotten({ module, definition, method, offset }: Frame, local: number): boolean {
  const isRelease = module.isOptimized || method.owner.isValueType;
  if (!isRelease || stateMachineOfType(module, definition.owner)?.moveNext !== definition) return false;
  const code = new Map<number, Instruction>(instructionsOf(module, definition).map((each) => [each.offset, each]));
  const handlers = method.body?.handlers ?? [];
  const reached = new Set([0]);
  for (const at of reached) {
    const instruction = code.get(at);
    for (const { tryStart, tryEnd, filterStart, handlerStart } of handlers) {
      if (tryStart <= at && at < tryEnd) reached.add(filterStart ?? handlerStart).add(handlerStart);
    }
    if (instruction && !mayStoreTo(local, instruction)) for (const next of successors(instruction)) reached.add(next);
  }
  return reached.has(offset);
}
