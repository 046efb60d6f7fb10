import { launchCancelled } from '../../errors/launch';
import { readLaunchConfiguration } from '../../launch/configuration/read';
import { isObject } from '../../launch/configuration/shapes';
import { listTests } from '../../launch/launch';
import { Launchers } from '../../launch/launcher/launchers';
import { requireSupportedPlatform } from '../../platform';
import type { Connection, Feature } from '../feature';
import { launchContext, say } from '../program/launch-context';

/** Listing a project's tests, which needs no launch. */
export function tests(connection: Connection): Feature {
  return {
    requests: {
      async 'sharpstep/tests'(args: unknown, request) {
        requireSupportedPlatform();
        const { build = true, ...keys } = isObject(args) ? args : {};
        const configuration = readLaunchConfiguration({ test: {}, ...keys }, (warning) => say(connection, warning));
        const launchers = new Launchers();
        connection.onClose(() => launchers.killAll());
        request.onCancel(() => void launchers.killAll());
        try {
          const context = launchContext(connection, { ...configuration, noDebug: true }, launchers);
          return await launchers.unlessClosing(listTests(configuration, context, build !== false));
        } catch (error) {
          throw launchers.signal.aborted ? launchCancelled() : error;
        } finally {
          await launchers.killAll();
        }
      },
    },
  };
}
