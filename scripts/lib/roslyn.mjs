// Builds the helper process. A debugger without it still works, so a failure here is reported and recorded, not fatal.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { inRoot } from './project.mjs';
import { whenChanged } from './stamp.mjs';
import { targets } from './targets.mjs';

export const roslynProject = inRoot('adapter', 'roslyn');

class BuildFailure extends Error {}

function dotnetBuild(built, ...args) {
  const options = ['-c', 'Release', '-o', built, '--disable-build-servers', '-p:RunAnalyzers=false', ...args];
  const { status, error, stdout } = spawnSync('dotnet', ['build', roslynProject, ...options], { encoding: 'utf8' });
  if (status === 0) return undefined;
  return error
    ? `dotnet could not be run (${error.code})`
    : (/error \w+: .*?(?= \[(\/|\w:)|$)/m.exec(stdout)?.[0] ?? stdout);
}

function build(target, built) {
  console.error(`Building the C# helper for ${target}...`);
  fs.rmSync(built, { recursive: true, force: true });
  const withPrecompiler = dotnetBuild(built, `-p:PrecompileFor=${targets[target].runtimeIdentifier}`);
  const failure = withPrecompiler && dotnetBuild(built);
  if (failure) throw new BuildFailure(failure);
  if (withPrecompiler) console.error(`The C# helper will start slowly, as it is not precompiled: ${withPrecompiler}`);
}

export function buildRoslyn(target, destination) {
  const built = inRoot('build', 'roslyn', 'out', target);
  const sources = fs
    .readdirSync(roslynProject, { recursive: true })
    .sort()
    .filter((file) => /\.(cs|csproj|props)$/.test(file))
    .flatMap((file) => [file, fs.readFileSync(path.join(roslynProject, file))]);
  try {
    whenChanged(path.join(built, 'stamp'), sources, () => build(target, built));
    whenChanged(path.join(destination, 'stamp'), sources, () => {
      fs.rmSync(destination, { recursive: true, force: true });
      fs.cpSync(built, destination, { recursive: true, filter: (file) => path.basename(file) !== 'stamp' });
    });
  } catch (error) {
    if (!(error instanceof BuildFailure)) throw error;
    const excuse = `its build failed, which needs the .NET SDK and NuGet (${error.message}). Run \`npm run build\` again.`;
    console.error(`Sharpstep's C# compiler will not be available: ${excuse}`);
    fs.rmSync(destination, { recursive: true, force: true });
    fs.mkdirSync(destination, { recursive: true });
    fs.writeFileSync(path.join(destination, 'missing.txt'), excuse);
  }
}
