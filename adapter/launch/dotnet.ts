import { homedir } from 'node:os';
import path from 'node:path';
import { dotnetMissing } from '../errors/launch';
import type { EnvironmentChanges } from './environment';
import { isExecutable } from './files';

/** The `dotnet` command, by the program's own variables first and then by the adapter's. */
export function findDotnet(variables: EnvironmentChanges = {}): string {
  const folders = [variables, process.env].flatMap((env) => [...(env.PATH?.split(':') ?? []), env.DOTNET_ROOT ?? '']);
  const dotnet = [...folders, path.join(homedir(), '.dotnet')]
    // An empty or relative entry means the working folder, where a file named dotnet is anybody's.
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, 'dotnet'))
    .find(isExecutable);
  if (!dotnet) throw dotnetMissing();
  return dotnet;
}
