import type { LaunchConfiguration } from '../../launch/configuration/keys';
import type { LaunchContext } from '../../launch/launch-context';
import type { Launchers } from '../../launch/launcher/launchers';
import type { Connection } from '../feature';

export function say(connection: Connection, line: string): void {
  connection.send('output', { category: 'console', output: `${line}\n` });
}

/** Gives a launch its way to the client. */
export function launchContext(
  connection: Connection,
  configuration: LaunchConfiguration,
  launchers: Launchers,
): LaunchContext {
  return {
    launchers,
    say: (line) => say(connection, line),
    programOutput(category, output) {
      if (configuration.logging.programOutput) connection.send('output', { category, output });
    },
  };
}
