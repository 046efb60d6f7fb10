// The generic host stops a BackgroundService by cancelling its token, and expects the exception that this causes.
import { attempt } from '../../errors/failure';
import type { NamedType } from '../../target/types/type';
import type { AsyncCall } from '../stacks/waiters';

const host = 'Microsoft.Extensions.Hosting.Internal.Host';

/** From the host's state machine to the source of each token that tells a service to stop. */
const stopSources = [
  ['backgroundService', '_stoppingCts'],
  ['<>4__this', '_applicationLifetime', '_stoppingSource'],
];

/** Whether the call is the host's wait for a service that has been told to stop, and the exception a cancellation. */
export function endsStoppedService({ machine, method }: AsyncCall, types: readonly NamedType[]): boolean {
  const { name, owner } = method.kickoff;
  if (name !== 'TryExecuteBackgroundServiceAsync' || owner.fullName !== host) return false;
  if (!types.some((type) => type.ancestor('System.OperationCanceledException'))) return false;
  return stopSources.some((path) =>
    attempt(
      () =>
        path
          .reduce((value, field) => value.field(field), machine)
          .field('_state')
          .number() !== 0,
    ),
  );
}
