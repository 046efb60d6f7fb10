// The generic host stops a BackgroundService by cancelling its token, and expects the exception that this causes.
import { attempt } from '../../errors/failure';
import type { NamedType } from '../../target/types/type';
import type { AsyncCall } from '../async/model';

const host = 'Microsoft.Extensions.Hosting.Internal.Host';

/** From an object that the host's call holds to the source of each token that tells a service to stop. */
const stopSources = [
  { holder: 'Microsoft.Extensions.Hosting.BackgroundService', path: ['_stoppingCts'] },
  { holder: host, path: ['_applicationLifetime', '_stoppingSource'] },
];

/** Whether the call is the host's wait for a service that has been told to stop, and the exception a cancellation. */
export function endsStoppedService(call: AsyncCall, types: readonly NamedType[]): boolean {
  const { name, owner } = call.method.declared;
  if (name !== 'TryExecuteBackgroundServiceAsync' || owner.fullName !== host) return false;
  if (!types.some((type) => type.ancestor('System.OperationCanceledException'))) return false;
  return stopSources.some(({ holder, path }) =>
    attempt(() => {
      const start = call.findObject((type) => type.ancestor(holder) !== undefined);
      return start && [...path, '_state'].reduce((value, field) => value.field(field), start).number() !== 0;
    }),
  );
}
