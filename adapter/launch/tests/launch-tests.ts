import { asFailure } from '../../errors/failure';
import { noTestHostInTime } from '../../errors/test-runs';
import { within } from '../deferred';
import { statOf } from '../files';
import type { ProcessToDebug } from '../process-to-debug';
import { choose, choosesTests } from './choice';
import { Listing } from './listing';
import type { TestAssembly, TestList } from './test-case';
import { TestMethods } from './test-methods';
import { TestProject } from './test-project';
import { TestReport } from './test-report';
import type { TestRequest } from './test-run';

/** Starts the tests of a built project. The debuggee is their host, and its ending is the whole run's. */
export async function launchTests(request: TestRequest): Promise<ProcessToDebug> {
  const { built, test, context } = request;
  const { runner, report, filter, listing, echoesOutput } = prepare(request);
  // Where all tests are to run anyway, the run tells more of what is wrong than a listing that has failed.
  const needed = choosesTests(test) ? { tests: await listing.toChooseFrom() } : undefined;
  const { tests, problem }: Pick<TestList, 'tests' | 'problem'> =
    needed ?? (test.list && !request.filter ? await tryToList(listing) : {});
  const choice = tests && choose(tests, test);
  const chosen = (choice?.tests ?? tests)?.map(({ id }) => id);
  context.testEvent('sharpstep/testPlan', { ...assemblyOf(request), tests, problem, chosen, echoesOutput });

  const starting = context.launchers.unlessClosing(runner.start(choice));
  const { hostTimeout } = test;
  const { host, finished } = await within(hostTimeout, starting, () => noTestHostInTime(hostTimeout, report.printed));

  const ended = finished.then(({ ending, completed }) => {
    if (!context.launchers.signal.aborted) report.summarise(completed, choice ?? filter);
    return ending;
  });
  // A host cannot go on without this adapter, which is the runner's client.
  const kill = (): Promise<void> => context.launchers.killAll();
  return { ...host, name: built.properties.TargetPath, ended, kill, release: kill };
}

/** Has the runner of a built project list its tests. */
export async function listTests(request: TestRequest): Promise<TestList> {
  if (!new TestProject(request.built).hasRunner) return { ...assemblyOf(request), isTestProject: false, tests: [] };
  return { ...assemblyOf(request), ...(await tryToList(prepare(request).listing)) };
}

function prepare(request: TestRequest) {
  const project = new TestProject(request.built);
  const filter = project.filterWith(request.filter);
  const methods = new TestMethods(request.built.properties.TargetPath);
  const report = new TestReport(request.context, methods);
  const { settings, isNUnit, echoesOutput } = project;
  const run = { ...request, filter, settings, report, isNUnit };
  const runner = project.runner(run);
  return { runner, report, filter, listing: new Listing(run, runner, methods), echoesOutput };
}

function tryToList(listing: Listing): Promise<Pick<TestList, 'tests' | 'problem'>> {
  return listing.all().then(
    (tests) => ({ tests }),
    (error: unknown) => ({ problem: asFailure(error).message }),
  );
}

function assemblyOf({ built: { properties, targetFrameworks } }: TestRequest): TestAssembly {
  const { TargetFramework: targetFramework, TargetPath: path } = properties;
  return { targetFramework, targetFrameworks, path, modifiedMs: statOf(path)?.mtimeMs ?? 0 };
}
