import { statSync } from 'node:fs';
import path from 'node:path';
import { wrongType } from '../../errors/configuration';
import type { LaunchConfiguration } from '../configuration/keys';
import { findDotnet } from '../dotnet';
import { isFile } from '../files';
import type { LaunchContext } from '../launch-context';
import { chooseFramework } from './frameworks';
import { MSBuild, type Properties } from './msbuild';

export interface BuiltProject {
  file: string;
  /** What to run: the assembly, or the executable where the project brings its own runtime. */
  program: string;
  isLibrary: boolean;
  isTestProject: boolean;
  properties: Properties;
}

export const isTrue = (property: string): boolean => property.toLowerCase() === 'true';

/** Builds one target framework of a project, and asks MSBuild where the result is. */
export async function buildProject(
  file: string,
  { configuration, targetFramework }: LaunchConfiguration,
  { launchers, say, startProgress }: LaunchContext,
): Promise<BuiltProject> {
  // MSBuild would take these for further properties, an option, or a file of options.
  if (/^[-@/]|[;,%"\p{Cc}]/u.test(configuration))
    throw wrongType('configuration', 'a name such as "Release"', configuration);
  const msbuild = new MSBuild(findDotnet(), file, launchers);
  const progress = startProgress(`Building ${path.basename(file)}`);
  try {
    const options = ['--configuration', configuration];
    const before = await msbuild.properties(options);
    const framework = frameworkToPass(file, before, targetFramework);
    if (framework) options.push('--framework', framework);

    const restoredBefore = lastRestore(before);
    await msbuild.build(options, (line) => {
      say(line);
      if (line.trim()) progress.update(line.trim());
    });
    // Packages set properties too, so a restore that changed anything outdates the first answer.
    const stillHolds = !framework && lastRestore(before) === restoredBefore && isFile(before.TargetPath);
    return describe(file, stillHolds ? before : await msbuild.properties(options));
  } finally {
    progress.end();
  }
}

/** Nothing, for a project that has a single one. */
function frameworkToPass(file: string, properties: Properties, chosen: string | undefined): string | undefined {
  const { TargetFramework: single, TargetFrameworks: several } = properties;
  const targeted = (single || several).split(/[;\s]+/).filter(Boolean);
  if (targeted.length === 0 || (single && !chosen)) return undefined;
  const framework = chooseFramework(file, targeted, chosen);
  return single ? undefined : framework;
}

function lastRestore({ ProjectAssetsFile: assets }: Properties): number | undefined {
  return isFile(assets) ? statSync(assets).mtimeMs : undefined;
}

function describe(file: string, properties: Properties): BuiltProject {
  const { TargetPath, RunCommand, SelfContained, OutputType, IsTestProject } = properties;
  return {
    file,
    program: isTrue(SelfContained) && isFile(RunCommand) ? RunCommand : TargetPath,
    isLibrary: !/exe$/i.test(OutputType),
    isTestProject: isTrue(IsTestProject),
    properties,
  };
}
