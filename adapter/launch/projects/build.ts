import { wrongType } from '../../errors/configuration';
import type { LaunchConfiguration } from '../configuration/keys';
import { findDotnet } from '../dotnet';
import type { LaunchContext } from '../launch-context';
import { describeFrameworks, type TargetFramework } from './frameworks';
import type { Properties } from './msbuild';

export interface BuiltProject {
  file: string;
  isTestProject: boolean;
  properties: Properties;
  targetFrameworks: TargetFramework[];
  /** Tells one build from another, where they are recorded. */
  buildId?: string;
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
 * Builds one target framework of a project unless that is up to date, and tells how the result is run, and the values
 * of `moreProperties`. Without `build`, it only tells.
 */
export async function buildProject(
  file: string,
  moreProperties: string[],
  launch: LaunchConfiguration,
  context: LaunchContext,
  build = true,
): Promise<BuiltProject> {
  const { configuration, hotReload: mode } = launch;
  // MSBuild would take these for further properties, an option, or a file of options.
  if (/^[-@/]|[;,%"\p{Cc}]/u.test(configuration))
    throw wrongType('configuration', 'a name such as "Release"', configuration);
  const dotnet = findDotnet();
  // Loaded late, so that the launch of a built program does not wait for it.
  const { Builder } = await import('./builder');
  const builder = new Builder(dotnet, file, moreProperties, launch, context);
  const { plan, properties, buildId } = await (build ? builder.build() : builder.ask());
  context.keepBuild?.({
    mode,
    command: [properties.DOTNET_HOST_PATH || dotnet, file, ...plan.options],
    sdkFolder: properties.MSBuildToolsPath,
    assembly: properties.TargetPath,
    assetsFile: properties.ProjectAssetsFile,
  });
  const targetFrameworks = describeFrameworks(plan.frameworks);
  return { file, isTestProject: isTrue(properties.IsTestProject), properties, targetFrameworks, buildId };
}
