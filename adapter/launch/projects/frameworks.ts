import { frameworkNotTargeted, noRunnableFramework } from '../../errors/projects';
import { platform } from '../../platform';

/** The target framework to build: the chosen one, or the newest that runs on this system. */
export function chooseFramework(project: string, targeted: string[], chosen: string | undefined): string {
  if (chosen) {
    const match = targeted.find((framework) => framework.toLowerCase() === chosen.toLowerCase());
    if (!match) throw frameworkNotTargeted(project, chosen, targeted);
    return match;
  }
  // `net48` is the .NET Framework, and `net9.0-windows10.0` is for one system alone.
  const runnable = targeted.filter((framework) => {
    const match = /^net(?:coreapp)?\d+\.\d+(?:-([a-z]+)[\d.]*)?$/.exec(framework.toLowerCase());
    return match && [undefined, platform.runtimes.targetPlatform].includes(match[1]);
  });
  const version = (framework: string): number => Number.parseFloat(framework.replace(/^\D+/, ''));
  const [newest] = runnable.toSorted((a, b) => version(b) - version(a));
  if (!newest) throw noRunnableFramework(project, targeted);
  return newest;
}
