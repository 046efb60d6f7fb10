import { homedir } from 'node:os';
import path from 'node:path';
import type { Paths } from '../paths';

export const paths: Paths = {
  foldCase: (name) => name,
  executableNames: (command) => [command],
  dotnetCommands(...environments) {
    const folders = environments.flatMap((env) => [...(env.PATH?.split(':') ?? []), env.DOTNET_ROOT ?? '']);
    return (
      [...folders, path.join(homedir(), '.dotnet')]
        // An empty or relative entry means the working folder, where anybody could have put a file named dotnet.
        .filter((folder) => path.isAbsolute(folder))
        .map((folder) => path.join(folder, 'dotnet'))
    );
  },
  dotnetRootVariable: `DOTNET_ROOT_${process.arch.toUpperCase()}`,
  temporaryFolderOf: (env, cwd) => path.resolve(cwd, env.TMPDIR || '/tmp'),
};
