import { homedir } from 'node:os';
import path from 'node:path';
import { type Paths, variableIn } from '../paths';

export const paths: Paths = {
  isRemote: (file) => /^([\\/]{2}|[\\/]\?\?[\\/])/.test(file),
  foldCase: (name) => name.toUpperCase(),
  executableNames: (command) => (/\.exe$/i.test(command) ? [command] : [`${command}.exe`, command]),
  dotnetCommands(...environments) {
    const folders = environments.flatMap((env) => [
      ...(variableIn(env, 'PATH', paths)?.replaceAll('"', '').split(';') ?? []),
      variableIn(env, 'DOTNET_ROOT', paths) ?? '',
    ]);
    return (
      [...folders, path.join(process.env.ProgramFiles ?? '', 'dotnet'), path.join(homedir(), '.dotnet')]
        // An empty or relative entry means the working folder, where anybody could have put a file named dotnet.exe.
        .filter((folder) => path.isAbsolute(folder))
        .map((folder) => path.join(folder, 'dotnet.exe'))
    );
  },
  dotnetRootVariable: 'DOTNET_ROOT_X64',
  temporaryFolderOf: () => '',
};
