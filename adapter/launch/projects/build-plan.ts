import { programUnsupported } from '../../errors/launch';
import type { LaunchConfiguration } from '../configuration/keys';
import { chooseFramework } from './frameworks';
import type { MSBuild, Properties } from './msbuild';

/** What must be known of a project before it can be built. */
export interface BuildPlan {
  /** They choose the configuration and the framework. */
  options: string[];
  frameworks: string[];
  defaultTargets: string;
  /** From SDK 9 there is the target `ComputeRunArguments`, and a build can write properties to a file. */
  computesRunArguments: boolean;
}

export async function planBuild(
  msbuild: MSBuild,
  file: string,
  { configuration, targetFramework }: LaunchConfiguration,
): Promise<BuildPlan> {
  const options = ['--configuration', configuration];
  const properties = await msbuild.properties(options);
  const framework = frameworkToPass(file, properties, targetFramework);
  if (framework ? /^net\d+$/i.test(framework) : properties.TargetFrameworkIdentifier === '.NETFramework')
    throw programUnsupported(file, 'a .NET Framework project');
  return {
    options: framework ? [...options, '--framework', framework] : options,
    frameworks: frameworksOf(properties),
    defaultTargets: properties.MSBuildProjectDefaultTargets || 'Build',
    computesRunArguments: Number.parseInt(properties.NETCoreSdkVersion) >= 9,
  };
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
