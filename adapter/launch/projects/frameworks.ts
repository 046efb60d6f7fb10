import { frameworkNotTargeted, noRunnableFramework } from '../../errors/projects';

/** The target framework to build: the chosen one, or the newest that runs on Linux. */
export function chooseFramework(project: string, targeted: string[], chosen: string | undefined): string {
  if (chosen) {
    const match = targeted.find((framework) => framework.toLowerCase() === chosen.toLowerCase());
    if (!match) throw frameworkNotTargeted(project, chosen, targeted);
    return match;
  }
  // `net48` is the .NET Framework, and `net9.0-windows` is for another system.
  const runnable = targeted.filter((framework) => /^net(coreapp)?\d+\.\d+$/i.test(framework));
  const version = (framework: string): number => Number.parseFloat(framework.replace(/^\D+/, ''));
  const [newest] = runnable.toSorted((a, b) => version(b) - version(a));
  if (!newest) throw noRunnableFramework(project, targeted);
  return newest;
}
