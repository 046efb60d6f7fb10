import { nothingToLaunch, programAndProject, testsWithoutProject } from '../errors/configuration';
import { testProjectWarning } from '../errors/projects';
import type { LaunchConfiguration } from './configuration/keys';
import { invokeProgram, invokeProject, propertiesNamedIn } from './invocation';
import type { LaunchContext } from './launch-context';
import type { ProcessToDebug } from './process-to-debug';
import { locateProgram } from './program';
import { buildProject } from './projects/build';
import { findProject } from './projects/find-project';
import { readSurroundings } from './settings/surroundings';
import { startProcess } from './start-process';
import { parseFilter } from './tests/filter';

/** Starts what a launch configuration describes. */
export async function launch(configuration: LaunchConfiguration, context: LaunchContext): Promise<ProcessToDebug> {
  const { program, project, test } = configuration;
  if (program && project) throw programAndProject();
  if (project) return launchProject(project, configuration, context);
  if (test) throw testsWithoutProject();
  if (!program) throw nothingToLaunch();

  const file = locateProgram(program, configuration.cwd, configuration.env);
  const surroundings = readSurroundings(configuration, file, context.say);
  return startProcess(invokeProgram(file, surroundings, configuration), configuration, context);
}

async function launchProject(
  project: string,
  configuration: LaunchConfiguration,
  context: LaunchContext,
): Promise<ProcessToDebug> {
  const { test } = configuration;
  // Whatever can be wrong without a build is found before it.
  const file = findProject(project, configuration.cwd, test ? 'tests' : 'program');
  const surroundings = readSurroundings(configuration, file, context.say);
  const filter = parseFilter(test?.filter ?? '');

  const { profile } = surroundings;
  const built = await buildProject(file, profile ? propertiesNamedIn(profile) : [], configuration, context);
  if (test) {
    // Loaded late, so that an ordinary launch does not wait for the runners' protocol libraries.
    const { launchTests } = await import('./tests/launch-tests');
    return launchTests({ built, surroundings, filter, hostTimeout: test.hostTimeout, configuration, context });
  }
  const invocation = invokeProject(built, surroundings, configuration, context.say);
  if (built.isTestProject && !profile?.executablePath) context.say(testProjectWarning(file));
  return startProcess(invocation, configuration, context);
}
