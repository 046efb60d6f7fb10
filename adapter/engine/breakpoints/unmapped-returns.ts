// Where it may optimize, the JIT gathers the `return` statements of a runtime-async method in one place, and forgets
// where they were.
import { instructionsOf } from '../../target/instructions';
import { sequencePoints } from '../../target/sequence-points';
import type { Target } from '../../target/target';
import type { Site } from './planted';

/** If the site is such a statement, has its method compiled as for debugging from the next call on, and says so. */
export function mapReturnAt({ profile }: Target, { module, method, offset }: Site): boolean {
  if (!module.isOptimized || !profile.assumes('unmappedReturns')) return false;
  const definition = module.metadata.method(method);
  if (!definition.isRuntimeAsync) return false;
  const end = sequencePoints(module, method).find((point) => point.offset > offset)?.offset ?? Infinity;
  const code = instructionsOf(module, definition);
  if (!code.some(({ name, offset: at }) => name === 'ret' && offset <= at && at < end)) return false;
  using native = module.native.function(method);
  native.disableOptimizations();
  return true;
}
