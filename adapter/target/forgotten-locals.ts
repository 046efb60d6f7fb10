// In a Release build, an async method or an iterator keeps in its state machine only what it will read again. Any other
// local is 0 or null anew each time that the method is resumed, which must not pass for its value.
import { type Instruction, variableOf } from '../metadata/instructions';
import { reachable } from './control-flow';
import type { Frame } from './frame';
import { stateMachineOfType } from './generated-names';

const mayStoreTo = (local: number, instruction: Instruction): boolean =>
  /^(stloc|ldloca)/.test(instruction.name) && variableOf(instruction) === local;

/** Whether the frame can have come to where it is, since it was last resumed, without storing to the local. */
export function mayHaveForgotten(
  { method, sourceOffset }: Pick<Frame, 'method' | 'sourceOffset'>,
  local: number,
): boolean {
  const { module, definition } = method;
  if (stateMachineOfType(module, definition.owner)?.moveNext !== definition || !module.isReleaseBuild) return false;
  return reachable(module, definition, 0, (instruction) => mayStoreTo(local, instruction)).has(sourceOffset);
}
