import { wrongType } from '../../errors/configuration';
import { programUnsupported } from '../../errors/launch';
import type { LaunchConfiguration } from '../configuration/keys';
import { findDotnet } from '../dotnet';
import type { LaunchContext } from '../launch-context';
import { chooseFramework } from './frameworks';
import { MSBuild, type Properties } from './msbuild';

export interface BuiltProject {
  file: string;
  isTestProject: boolean;
  properties: Properties;
}

export const isTrue = (property: string): boolean => property.toLowerCase() === 'true';

/**
 * Builds one target framework of a project, and asks MSBuild how the result is run, and for the values of
 * `moreProperties`.
 */
export async function buildProject(
  file: string,
  moreProperties: string[],
  { configuration, targetFramework }: LaunchConfiguration,
  { launchers, startBuild }: LaunchContext,
): Promise<BuiltProject> {
  // MSBuild would take these for further properties, an option, or a file of options.
  if (/^[-@/]|[;,%"\p{Cc}]/u.test(configuration))
    throw wrongType('configuration', 'a name such as "Release"', configuration);
  const dotnet = findDotnet();
  const log = startBuild(file);
  const msbuild = new MSBuild(dotnet, file, launchers, log.add);
  let succeeded = false;
  try {
    const options = ['--configuration', configuration];
    const before = await msbuild.properties(options);
    const framework = frameworkToPass(file, before, targetFramework);
    if (framework ? /^net\d+$/i.test(framework) : before.TargetFrameworkIdentifier === '.NETFramework')
      throw programUnsupported(file, 'a .NET Framework project');
    if (framework) options.push('--framework', framework);

    await msbuild.build(options);
    // Packages set properties too, so the first answer is outdated. The target came with SDK 9.
    if (Number.parseInt(before.NETCoreSdkVersion) >= 9) options.push('-target:ComputeRunArguments');
    const properties = await msbuild.properties(options, moreProperties);
    succeeded = true;
    return { file, isTestProject: isTrue(properties.IsTestProject), properties };
  } finally {
    log.end(succeeded);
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
