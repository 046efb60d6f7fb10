// In a Release build, an async method or an iterator preserves across an await or a yield only the variables that it
// will read again. Any other is 0 or null after each resumption, which must not be shown as its value.
import { type Instruction, variableOf } from '../metadata/instructions';
import { awaitOffsets } from './awaits';
import { reachable } from './control-flow';
import type { Frame } from './frame';
import type { Slot } from './frame-slots';
import { stateMachineOfType } from './generated-names';
import { instructionsOf } from './instructions';

const uses = (operation: RegExp, { kind, index }: Slot, instruction: Instruction): boolean =>
  operation.test(instruction.name) &&
  instruction.name.includes(kind === 'local' ? 'loc' : 'arg') &&
  variableOf(instruction) === index;

const mayStoreTo = (slot: Slot, instruction: Instruction): boolean => uses(/^(st|ld(loc|arg)a)/, slot, instruction);

/** Whether some path leads from a resumption to the frame's offset without a store to the slot. */
export function mayHaveForgotten(
  { method, sourceOffset }: Pick<Frame, 'method' | 'sourceOffset'>,
  slot: Slot,
): boolean {
  const { module, definition } = method;
  const from = (start: number): Set<number> =>
    reachable(module, definition, start, (instruction) => mayStoreTo(slot, instruction));
  if (definition.isRuntimeAsync) {
    // With runtime-async the JIT decides what to preserve, and it preserves everything unless it may optimize.
    if (!module.isOptimized && !module.image.isReadyToRun) return false;
    const code = instructionsOf(module, definition);
    const ahead = from(sourceOffset);
    if (code.some((instruction) => ahead.has(instruction.offset) && uses(/^ld(loc|arg)(\.|$)/, slot, instruction)))
      return false;
    return awaitOffsets(module, definition).some((offset) => from(offset).has(sourceOffset));
  }
  if (slot.kind !== 'local' || stateMachineOfType(module, definition.owner)?.moveNext !== definition) return false;
  return module.isReleaseBuild && from(0).has(sourceOffset);
}
