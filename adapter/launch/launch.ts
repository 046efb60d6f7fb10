import { nothingToLaunch, programAndProject, testsWithoutProject } from '../errors/configuration';
import { testProjectWarning } from '../errors/projects';
import { filterAndChoice } from '../errors/test-runs';
import type { LaunchConfiguration } from './configuration/keys';
import { invokeProgram, invokeProject, propertiesNamedIn } from './invocation';
import type { LaunchContext } from './launch-context';
import type { ProcessToDebug } from './process-to-debug';
import { locateProgram } from './program';
import { buildProject } from './projects/build';
import { findProject } from './projects/find-project';
import { readSurroundings } from './settings/surroundings';
import { startProcess } from './start-process';
import { choosesTests } from './tests/choice';
import { parseFilter } from './tests/filter';
import type { TestList } from './tests/test-case';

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
  const { built, surroundings, filter } = await prepareProject(project, configuration, context);
  if (test) return (await runners()).launchTests({ built, surroundings, filter, test, configuration, context });
  const invocation = invokeProject(built, surroundings, configuration, context.say);
  if (built.isTestProject && !surroundings.profile?.executablePath) context.say(testProjectWarning(built.file));
  return startProcess(invocation, configuration, context);
}

/** The tests of one target framework. Without `build`, those of the last build. */
export async function listTests(
  configuration: LaunchConfiguration,
  context: LaunchContext,
  build: boolean,
): Promise<TestList> {
  const { project, test } = configuration;
  if (!project || !test) throw testsWithoutProject();
  const prepared = await prepareProject(project, configuration, context, build);
  return (await runners()).listTests({ ...prepared, test, configuration, context });
}

/** Loaded late, so that an ordinary launch does not wait for their protocol libraries. */
const runners = () => import('./tests/launch-tests');

async function prepareProject(
  project: string,
  configuration: LaunchConfiguration,
  context: LaunchContext,
  build = true,
) {
  const { test } = configuration;
  // Whatever can be wrong without a build is found before it.
  const file = findProject(project, configuration.cwd, test ? 'tests' : 'program');
  const surroundings = readSurroundings(configuration, file, context.say);
  const filter = parseFilter(test?.filter ?? '');
  if (filter && test && choosesTests(test)) throw filterAndChoice();

  const { profile } = surroundings;
  const built = await buildProject(file, profile ? propertiesNamedIn(profile) : [], configuration, context, build);
  return { built, surroundings, filter };
}
