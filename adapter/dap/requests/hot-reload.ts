import { asFailure } from '../../errors/failure';
import { obstacles } from '../../errors/hot-reload';
import type { LaunchConfiguration } from '../../launch/configuration/keys';
import type { LaunchContext } from '../../launch/launch-context';
import type { Connection, Feature } from '../feature';
import { say } from '../program/launch-context';

export function buildKeeper(connection: Connection, configuration: LaunchConfiguration): LaunchContext['keepBuild'] {
  if (configuration.noDebug || configuration.hotReload === 'off') return undefined;
  const complain = (error: unknown): void => say(connection, obstacles.unavailable(asFailure(error).message));
  return (build) => void connection.engine.call('keepBuild', build).catch(complain);
}

export function hotReload({ engine }: Connection): Feature {
  return {
    requests: {
      'sharpstep/applyChanges': (_args, request) => engine.call('applyChanges', {}, request.onCancel),
      'sharpstep/prepareChanges': () => engine.call('prepareChanges'),
    },
  };
}
