import { frameworkNotTargeted, noRunnableFramework } from '../../errors/projects';
import { platform } from '../../platform';

export interface TargetFramework {
  name: string;
  /** Whether Sharpstep can run it on this system. */
  isRunnable: boolean;
  /** A launch that names none takes this one. */
  isDefault: boolean;
}

/** `net48` is the .NET Framework, and `net9.0-windows10.0` is for one system alone. */
function isRunnable(framework: string): boolean {
  const match = /^net(?:coreapp)?\d+\.\d+(?:-([a-z]+)[\d.]*)?$/.exec(framework.toLowerCase());
  return match !== null && [undefined, platform.runtimes.targetPlatform].includes(match[1]);
}

/** The target framework to build: the chosen one, or the newest that runs on this system. */
export function chooseFramework(project: string, targeted: string[], chosen: string | undefined): string {
  if (chosen) {
    const match = targeted.find((framework) => framework.toLowerCase() === chosen.toLowerCase());
    if (!match) throw frameworkNotTargeted(project, chosen, targeted);
    return match;
  }
  const newest = newestOf(targeted);
  if (!newest) throw noRunnableFramework(project, targeted);
  return newest;
}

export function describeFrameworks(targeted: string[]): TargetFramework[] {
  const newest = newestOf(targeted);
  return targeted.map((name) => ({ name, isRunnable: isRunnable(name), isDefault: name === newest }));
}

function newestOf(targeted: string[]): string | undefined {
  const version = (framework: string): number => Number.parseFloat(framework.replace(/^\D+/, ''));
  return targeted.filter(isRunnable).toSorted((a, b) => version(b) - version(a))[0];
}
