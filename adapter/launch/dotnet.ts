import { dotnetMissing } from '../errors/launch';
import { platform } from '../platform';
import type { EnvironmentChanges } from './environment';
import { isExecutable } from './files';

/** The `dotnet` command, by the program's own variables first and then by the adapter's. */
export function findDotnet(variables: EnvironmentChanges = {}): string {
  const dotnet = platform.paths.dotnetCommands(variables, process.env).find(isExecutable);
  if (!dotnet) throw dotnetMissing();
  return dotnet;
}
