import { noTestHostInTime, unpairedParenthesis } from '../../errors/test-runs';
import { within } from '../deferred';
import type { ProcessToDebug } from '../process-to-debug';
import { TestProject } from './test-project';
import { TestReport } from './test-report';
import type { TestRequest } from './test-run';

/** Starts the tests of a built project. The debuggee is their host, and its ending is the whole run's. */
export async function launchTests(request: TestRequest): Promise<ProcessToDebug> {
  const { built, hostTimeout, context } = request;
  const project = new TestProject(built);
  const filter = project.filterWith(request.filter);
  // NUnit's adapter would search for the matching parenthesis until memory runs out.
  const countOf = (character: string): number => filter?.text.split(character).length ?? 0;
  if (project.uses('NUnit3TestAdapter') && countOf('(') > countOf(')')) throw unpairedParenthesis();

  const report = new TestReport(context);
  const run = { ...request, filter, settings: project.settings, report };
  const starting = context.launchers.unlessClosing(project.runner(run));
  const { host, finished } = await within(hostTimeout, starting, () => noTestHostInTime(hostTimeout, report.printed));

  const ended = finished.then(({ ending, completed }) => {
    if (!context.launchers.signal.aborted) report.summarise(completed, filter?.text);
    return ending;
  });
  // A host cannot go on without this adapter, which is the runner's client.
  const kill = (): Promise<void> => context.launchers.killAll();
  return { ...host, name: built.properties.TargetPath, ended, kill, release: kill };
}
