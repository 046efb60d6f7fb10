import { homedir } from 'node:os';
import path from 'node:path';

/** Where a `dotnet` command may be, the likeliest first, going by each of these environments in turn. */
export function dotnetCommands(...environments: Readonly<Record<string, string | null | undefined>>[]): string[] {
  const folders = environments.flatMap((env) => [...(env.PATH?.split(':') ?? []), env.DOTNET_ROOT ?? '']);
  return (
    [...folders, path.join(homedir(), '.dotnet')]
      // An empty or relative entry means the working folder, where a file named dotnet is anybody's.
      .filter((folder) => path.isAbsolute(folder))
      .map((folder) => path.join(folder, 'dotnet'))
  );
}
