import { nothingToLaunch, programAndProject, testsWithoutProject } from '../errors/configuration';
import { projectIsLibrary, testProjectWarning } from '../errors/projects';
import type { LaunchConfiguration } from './configuration/keys';
import type { Debuggee } from './debuggee';
import type { LaunchContext } from './launch-context';
import { commandFor, locateProgram } from './program';
import { buildProject } from './projects/build';
import { findProject } from './projects/find-project';
import { readSurroundings, type Surroundings } from './settings/surroundings';
import { startProcess, type Invocation } from './start-process';
import { parseFilter } from './tests/filter';

/** Starts what a launch configuration describes. */
export async function launch(configuration: LaunchConfiguration, context: LaunchContext): Promise<Debuggee> {
  const { program, project, test } = configuration;
  if (program && project) throw programAndProject();
  if (project) return launchProject(project, configuration, context);
  if (test) throw testsWithoutProject();
  if (!program) throw nothingToLaunch();

  const file = locateProgram(program, configuration.cwd, configuration.env);
  const surroundings = readSurroundings(configuration, file, context.say);
  return startProcess(invoke(file, surroundings, configuration), configuration, context);
}

async function launchProject(
  project: string,
  configuration: LaunchConfiguration,
  context: LaunchContext,
): Promise<Debuggee> {
  const { test } = configuration;
  // Whatever can be wrong without a build is found before it.
  const file = findProject(project, configuration.cwd, test ? 'tests' : 'program');
  const surroundings = readSurroundings(configuration, file, context.say);
  const filter = parseFilter(test?.filter ?? '');

  const built = await buildProject(file, configuration, context);
  if (test) {
    // Loaded late, so that an ordinary launch does not wait for the runners' protocol libraries.
    const { launchTests } = await import('./tests/launch-tests');
    return launchTests({ built, surroundings, filter, hostTimeout: test.hostTimeout, configuration, context });
  }
  if (built.isLibrary) throw projectIsLibrary(file);
  if (built.isTestProject) context.say(testProjectWarning(file));
  return startProcess(invoke(built.program, surroundings, configuration), configuration, context);
}

function invoke(program: string, { cwd, args, env }: Surroundings, { noDebug }: LaunchConfiguration): Invocation {
  return { program, argv: [...commandFor(program, env, !noDebug), ...args], cwd, env };
}
