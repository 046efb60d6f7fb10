// From .NET 9 on, a library can ask that its catch cause no stop, and later call an empty method of `Debugger` with the
// exception if it gives up on it after all.
import type { IlOffset } from '../../metadata/tokens';
import type { Thread } from '../../target/thread';
import { Exception } from '../../values/exception';
import type { Overlay } from '../../values/overlay';
import { variablesOf } from '../../values/variables';
import type { BreakpointOwner } from '../control/bound-breakpoints';
import type { ControlParts } from '../control/parts';

export function awaitLibraryCall(
  { target, boundBreakpoints }: ControlParts,
  onHit: BreakpointOwner['onHit'],
): Disposable | undefined {
  const { module, definition } = target.types.core('System.Diagnostics.Debugger');
  const method = definition.methods.find(({ name }) => name === 'BreakForUserUnhandledException');
  return method && boundBreakpoints.bind({ module, method: method.token, offset: 0 as IlOffset }, { onHit });
}

/** For a thread that has just made that call. */
export function exceptionPassed(overlay: Overlay, { top }: Thread): Exception | undefined {
  const [argument] = top ? variablesOf(overlay, top) : [];
  return argument && Exception.from(overlay, argument.value, () => top);
}
