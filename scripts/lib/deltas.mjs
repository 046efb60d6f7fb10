// Builds the process that makes Hot Reload's deltas, and its hook. Both are the same on every platform.
import fs from 'node:fs';
import { buildFolder, dotnetBuild, sourcesIn } from './dotnet-build.mjs';
import { inRoot } from './project.mjs';

export const deltasProject = inRoot('adapter', 'deltas');

export function buildDeltas(destination) {
  const sources = [...sourcesIn(deltasProject), fs.readFileSync(inRoot('adapter', 'roslyn', 'Server.cs'))];
  const built = inRoot('build', 'deltas', 'out');
  const failure = buildFolder(sources, built, destination, () => {
    console.error("Building Hot Reload's compiler...");
    return dotnetBuild(deltasProject, built);
  });
  if (failure) console.error(`Hot Reload will not be available: its build needs the .NET SDK and NuGet (${failure}).`);
}
