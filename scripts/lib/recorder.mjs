// Builds the logger by which MSBuild tells the inputs of a build. It is the same on every platform.
import { buildFolder, dotnetBuild, sourcesIn } from './dotnet-build.mjs';
import { inRoot } from './project.mjs';

export const recorderProject = inRoot('adapter', 'recorder');

export function buildRecorder(destination) {
  const built = inRoot('build', 'recorder', 'out');
  const failure = buildFolder(sourcesIn(recorderProject), built, destination, () => {
    console.error("Building MSBuild's logger...");
    return dotnetBuild(recorderProject, built);
  });
  if (failure) console.error(`Every launch will build: the logger needs the .NET SDK and NuGet (${failure}).`);
}
