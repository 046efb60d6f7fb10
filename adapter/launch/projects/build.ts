import { wrongType } from '../../errors/configuration';
import { programUnsupported } from '../../errors/launch';
import type { LaunchConfiguration } from '../configuration/keys';
import { findDotnet } from '../dotnet';
import type { LaunchContext } from '../launch-context';
import { chooseFramework, describeFrameworks, type TargetFramework } from './frameworks';
import { MSBuild, type Properties } from './msbuild';

export interface BuiltProject {
  file: string;
  isTestProject: boolean;
  properties: Properties;
  targetFrameworks: TargetFramework[];
}

/** What Hot Reload needs of a project that has just been built. */
export interface ProjectBuild {
  mode: LaunchConfiguration['hotReload'];
  /** The SDK's `dotnet`, the project or the single file, and the options that it was built with. */
  command: [dotnet: string, project: string, ...options: string[]];
  sdkFolder: string;
  assembly: string;
  /** NuGet's list of what the project refers to. */
  assetsFile: string;
}

export const isTrue = (property: string): boolean => property.toLowerCase() === 'true';

/**
 * Builds one target framework of a project, and asks MSBuild how the result is run, and for the values of
 * `moreProperties`. Without `build`, it only asks.
 */
export async function buildProject(
  file: string,
  moreProperties: string[],
  { configuration, targetFramework, hotReload: mode }: LaunchConfiguration,
  { launchers, startBuild, keepBuild }: LaunchContext,
  build = true,
): Promise<BuiltProject> {
  // MSBuild would take these for further properties, an option, or a file of options.
  if (/^[-@/]|[;,%"\p{Cc}]/u.test(configuration))
    throw wrongType('configuration', 'a name such as "Release"', configuration);
  const dotnet = findDotnet();
  const log = build ? startBuild(file) : undefined;
  const msbuild = new MSBuild(dotnet, file, launchers, (line) => log?.add(line));
  let succeeded = false;
  try {
    const options = ['--configuration', configuration];
    const before = await msbuild.properties(options);
    const framework = frameworkToPass(file, before, targetFramework);
    if (framework ? /^net\d+$/i.test(framework) : before.TargetFrameworkIdentifier === '.NETFramework')
      throw programUnsupported(file, 'a .NET Framework project');
    if (framework) options.push('--framework', framework);

    if (build) await msbuild.build(options);
    const command: ProjectBuild['command'] = [before.DOTNET_HOST_PATH || dotnet, file, ...options];
    const keep = ({
      MSBuildToolsPath: sdkFolder,
      TargetPath: assembly,
      ProjectAssetsFile: assetsFile,
    }: Properties): void => keepBuild?.({ mode, command, sdkFolder, assembly, assetsFile });
    // Where the first answer tells enough, the sources are read while MSBuild gives the second.
    if (before.TargetPath) keep(before);
    // Packages set properties too, so the first answer is outdated. The target came with SDK 9.
    if (Number.parseInt(before.NETCoreSdkVersion) >= 9) options.push('-target:ComputeRunArguments');
    const properties = await msbuild.properties(options, moreProperties);
    if (properties.TargetPath !== before.TargetPath) keep(properties);
    succeeded = true;
    const targetFrameworks = describeFrameworks(frameworksOf(before));
    return { file, isTestProject: isTrue(properties.IsTestProject), properties, targetFrameworks };
  } finally {
    log?.end(succeeded);
  }
}

const frameworksOf = ({ TargetFramework, TargetFrameworks }: Properties): string[] =>
  (TargetFramework || TargetFrameworks).split(/[;\s]+/).filter(Boolean);

/** Nothing, for a project that has a single one. */
function frameworkToPass(file: string, properties: Properties, chosen: string | undefined): string | undefined {
  const [single, targeted] = [properties.TargetFramework, frameworksOf(properties)];
  if (targeted.length === 0 || (single && !chosen)) return undefined;
  const framework = chooseFramework(file, targeted, chosen);
  return single ? undefined : framework;
}
