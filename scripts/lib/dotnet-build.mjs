// A debugger without its C# parts still works, so a failure to build one is reported, and is not fatal.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { whenChanged } from './stamp.mjs';

class BuildFailure extends Error {}

/** Gives the first error, if there is one. */
export function dotnetBuild(project, built, ...args) {
  const options = ['-c', 'Release', '-o', built, '--disable-build-servers', '-p:RunAnalyzers=false', ...args];
  const { status, error, stdout } = spawnSync('dotnet', ['build', project, ...options], { encoding: 'utf8' });
  if (status === 0) return undefined;
  return error
    ? `dotnet could not be run (${error.code})`
    : (/error \w+: .*?(?= \[(\/|\w:)|$)/m.exec(stdout)?.[0] ?? stdout);
}

export const sourcesIn = (project) =>
  fs
    .readdirSync(project, { recursive: true })
    .sort()
    .filter((file) => /\.(cs|csproj|props|targets)$/.test(file))
    .flatMap((file) => [file, fs.readFileSync(path.join(project, file))]);

/** Has `build` fill the folder `built` if the sources have changed, and copies that. Both give the reason of a failure. */
export function buildFolder(sources, built, destination, build) {
  try {
    whenChanged(path.join(built, 'stamp'), sources, () => {
      fs.rmSync(built, { recursive: true, force: true });
      const failure = build();
      if (failure) throw new BuildFailure(failure);
    });
    whenChanged(path.join(destination, 'stamp'), sources, () => {
      fs.rmSync(destination, { recursive: true, force: true });
      fs.cpSync(built, destination, { recursive: true, filter: (file) => path.basename(file) !== 'stamp' });
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof BuildFailure)) throw error;
    fs.rmSync(destination, { recursive: true, force: true });
    return error.message;
  }
}
