import { asFailure } from '../../errors/failure';
import { noTestHostInTime } from '../../errors/test-runs';
import { within } from '../deferred';
import { statOf } from '../files';
import type { ProcessToDebug } from '../process-to-debug';
import { choose, choosesTests } from './choice';
import type { TestAssembly, TestCase, TestList } from './test-case';
import { TestMethods } from './test-methods';
import { TestProject } from './test-project';
import { TestReport } from './test-report';
import type { Runner, TestRequest } from './test-run';

/** Starts the tests of a built project. The debuggee is their host, and its ending is the whole run's. */
export async function launchTests(request: TestRequest): Promise<ProcessToDebug> {
  const { built, test, context } = request;
  const { runner, report, filter, methods, echoesOutput } = prepare(request);
  // Where all tests are to run anyway, the run tells more of what is wrong than a listing that has failed.
  const listing = choosesTests(test) ? { tests: await list(runner, methods) } : undefined;
  const { tests, problem }: Pick<TestList, 'tests' | 'problem'> =
    listing ?? (test.list && !request.filter ? await tryToList(runner, methods) : {});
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
  const { runner, methods } = prepare(request);
  return { ...assemblyOf(request), ...(await tryToList(runner, methods)) };
}

function prepare(request: TestRequest) {
  const project = new TestProject(request.built);
  const filter = project.filterWith(request.filter);
  const methods = new TestMethods(request.built.properties.TargetPath);
  const report = new TestReport(request.context, methods);
  const { settings, isNUnit, echoesOutput } = project;
  const runner = project.runner({ ...request, filter, settings, report, isNUnit });
  return { runner, report, filter, methods, echoesOutput };
}

async function list(runner: Runner, methods: TestMethods): Promise<TestCase[]> {
  return (await runner.list()).map((test) => methods.describe(test));
}

function tryToList(runner: Runner, methods: TestMethods): Promise<Pick<TestList, 'tests' | 'problem'>> {
  return list(runner, methods).then(
    (tests) => ({ tests }),
    (error: unknown) => ({ problem: asFailure(error).message }),
  );
}

function assemblyOf({ built: { properties, targetFrameworks } }: TestRequest): TestAssembly {
  const { TargetFramework: targetFramework, TargetPath: path } = properties;
  return { targetFramework, targetFrameworks, path, modifiedMs: statOf(path)?.mtimeMs ?? 0 };
}
