// To pass a breakpoint, a thread runs a copy of the instruction under it, and of what that reads at a fixed address. From
// .NET 10 on the copy is made only once, so a statement that begins by reading a static would see its first value for
// ever. A breakpoint that is set anew gets a new copy.
import { attempt } from '../../errors/failure';
import { instructionsOf } from '../../target/instructions';
import { sequencePoints } from '../../target/sequence-points';
import type { Site } from './planted';

export function mayReadStaleOperand(runtimeMajor: number, { module, method, offset: start }: Site): boolean {
  if (runtimeMajor < 10) return false;
  // There, the statics of any inlined callee count too.
  if (module.isOptimized) return true;
  const end = sequencePoints(module, method).find(({ offset }) => offset > start)?.offset ?? Infinity;
  const instructions = attempt(() => instructionsOf(module, module.metadata.method(method))) ?? [];
  return instructions.some(({ name, offset }) => start <= offset && offset < end && name.startsWith('ldsfld'));
}
