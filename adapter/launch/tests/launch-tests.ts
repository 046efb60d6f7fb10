import { readFileSync } from 'node:fs';
import { notATestProject, noTestHostInTime, unpairedParenthesis } from '../../errors/test-runs';
import type { Debuggee } from '../debuggee';
import { within } from '../deferred';
import { isFile } from '../files';
import { isTrue } from '../projects/build';
import { TestReport } from './test-report';
import type { Runner, TestRequest } from './test-run';
import { testingPlatform } from './testing-platform';
import { vstest } from './vstest';
import { xunit3 } from './xunit3';

/** Starts the tests of a built project. The debuggee is their host, and its ending is the whole run's. */
export async function launchTests(request: TestRequest): Promise<Debuggee> {
  const { built, filter, hostTimeout, context } = request;
  const report = new TestReport(context);
  const starting = context.launchers.unlessClosing(runnerFor(request)({ ...request, report }));
  const { host, finished } = await within(hostTimeout, starting, () => noTestHostInTime(hostTimeout, report.printed));

  const ended = finished.then(({ ending, completed }) => {
    if (!context.launchers.signal.aborted) report.summarise(completed, filter?.text);
    return ending;
  });
  // A host cannot go on without the runner's other half, which is this adapter.
  const kill = (): Promise<void> => context.launchers.killAll();
  return { ...host, name: built.program, ended, kill, release: kill };
}

/** Chosen by what the project references. global.json's choice of runner concerns only `dotnet test`, which is not used. */
function runnerFor({ built: { file, properties }, filter }: TestRequest): Runner {
  const dependencies = isFile(properties.ProjectDepsFilePath)
    ? readFileSync(properties.ProjectDepsFilePath, 'utf8')
    : '';
  const uses = (name: string): boolean => dependencies.toLowerCase().includes(`"${name.toLowerCase()}`);

  // NUnit's adapter would look for the partner until memory runs out.
  const countOf = (character: string): number => filter?.text.split(character).length ?? 0;
  if (uses('NUnit3TestAdapter') && countOf('(') > countOf(')')) throw unpairedParenthesis();

  // Under VSTest its tests would run in a child of the host.
  if (uses('xunit.v3.runner.inproc.console')) return xunit3;
  // NUnit's adapter 5 leaves the platform's own property false.
  if (isTrue(properties.IsTestingPlatformApplication) || isTrue(properties.EnableNUnitRunner)) {
    const hasFilterOption = uses('MSTest.TestAdapter') || uses('Microsoft.Testing.Extensions.VSTestBridge');
    return (run) => testingPlatform(run, hasFilterOption);
  }
  if (uses('Microsoft.TestPlatform.TestHost')) return vstest;
  throw notATestProject(file);
}
