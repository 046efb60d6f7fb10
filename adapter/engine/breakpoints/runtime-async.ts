// Two faults of .NET 11 that cost breakpoints.
import { instructionsOf } from '../../target/instructions';
import { sequencePoints } from '../../target/sequence-points';
import type { Target } from '../../target/target';
import { namedPart } from '../../target/types/type';
import type { Site } from '../control/bound-breakpoints';

/**
 * Where it may optimize, the JIT gathers the `return` statements of a runtime-async method in one place, and forgets
 * where they were. For such a site, this has the method compiled as for debugging from its next call on, and says so.
 */
export function mapReturnAt({ profile }: Target, { module, method, offset }: Site): boolean {
  if (!module.isOptimized || !profile.assumes('unmappedReturns')) return false;
  const definition = module.metadata.method(method);
  if (!definition.isRuntimeAsync) return false;
  const end = sequencePoints(module, definition).find((point) => point.offset > offset)?.offset ?? Infinity;
  const code = instructionsOf(module, definition);
  if (!code.some(({ name, offset: at }) => name === 'ret' && offset <= at && at < end)) return false;
  using native = module.native.function(method);
  native.disableOptimizations();
  return true;
}

/** Whether the method can have a body in which the runtime binds no breakpoint. See platform/linux/async-versions.ts. */
export function mayBePassedBy({ profile, types }: Target, { module, method }: Site, isAttach: boolean): boolean {
  if (!profile.has('asyncVersions') || profile.isNewer || profile.assumes('asyncVersions')) return false;
  const definition = module.metadata.method(method);
  const result = namedPart(types.method(module, definition).returnType)?.fullName ?? '';
  return (isAttach || !definition.isRuntimeAsync) && /^System\.Threading\.Tasks\.(Value)?Task(`1)?$/.test(result);
}
