// Builds the helper process that compiles expressions and decompiles.
import fs from 'node:fs';
import path from 'node:path';
import { buildFolder, dotnetBuild, sourcesIn } from './dotnet-build.mjs';
import { inRoot } from './project.mjs';
import { targets } from './targets.mjs';

export const roslynProject = inRoot('adapter', 'roslyn');

function build(target, built) {
  console.error(`Building the C# helper for ${target}...`);
  const withPrecompiler = dotnetBuild(roslynProject, built, `-p:PrecompileFor=${targets[target].runtimeIdentifier}`);
  const failure = withPrecompiler && dotnetBuild(roslynProject, built);
  if (withPrecompiler && !failure)
    console.error(`The C# helper will start slowly, as it is not precompiled: ${withPrecompiler}`);
  return failure;
}

export function buildRoslyn(target, destination) {
  const built = inRoot('build', 'roslyn', 'out', target);
  const failure = buildFolder(sourcesIn(roslynProject), built, destination, () => build(target, built));
  if (!failure) return;
  const excuse = `its build failed, which needs the .NET SDK and NuGet (${failure}). Run \`npm run build\` again.`;
  console.error(`Sharpstep's C# compiler will not be available: ${excuse}`);
  fs.mkdirSync(destination, { recursive: true });
  fs.writeFileSync(path.join(destination, 'missing.txt'), excuse);
}
