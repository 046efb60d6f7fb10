// The generic host stops a BackgroundService by cancelling its token, and expects the exception that this causes.
import { attempt } from '../../errors/failure';
import type { NamedType } from '../../target/types/type';
import type { Overlay } from '../../values/overlay';
import type { IlOffset } from '../../metadata/tokens';
import type { AsyncCall } from '../async/model';

const host = 'Microsoft.Extensions.Hosting.Internal.Host';

/** From a variable of the host's method to the source of each token that tells a service to stop. */
const stopSources = [
  ['backgroundService', '_stoppingCts'],
  ['this', '_applicationLifetime', '_stoppingSource'],
];

/** Whether the call is the host's wait for a service that has been told to stop, and the exception a cancellation. */
export function endsStoppedService(
  overlay: Overlay,
  call: AsyncCall,
  offset: IlOffset,
  types: readonly NamedType[],
): boolean {
  const { name, owner } = call.method.declared;
  if (name !== 'TryExecuteBackgroundServiceAsync' || owner.fullName !== host) return false;
  if (!types.some((type) => type.ancestor('System.OperationCanceledException'))) return false;
  using kept = call.keep(offset);
  const variables = kept.variables(overlay);
  return stopSources.some(([root, ...path]) => {
    const start = variables.find((variable) => variable.name === root)?.value;
    return (
      start && attempt(() => [...path, '_state'].reduce((value, field) => value.field(field), start).number() !== 0)
    );
  });
}
