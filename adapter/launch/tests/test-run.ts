import type { LaunchConfiguration } from '../configuration/keys';
import type { Debuggee } from '../debuggee';
import type { Ending } from '../ending';
import type { LaunchContext } from '../launch-context';
import type { OutputListener } from '../launcher/launcher';
import { commandFor } from '../program';
import type { BuiltProject } from '../projects/build';
import type { Surroundings } from '../settings/surroundings';
import { startProcess, type Invocation } from '../start-process';
import type { TestFilter } from './filter';
import type { TestReport } from './test-report';

export interface TestRequest {
  built: BuiltProject;
  surroundings: Surroundings;
  filter: TestFilter | undefined;
  hostTimeout: number;
  configuration: LaunchConfiguration;
  context: LaunchContext;
}

export interface TestRun extends TestRequest {
  report: TestReport;
}

/** A run under way. */
export interface RunningTests {
  /** The process in which the tests run. */
  host: Debuggee;
  /** `completed` is false if the run broke off. */
  finished: Promise<{ ending: Ending; completed: boolean }>;
}

export type Runner = (run: TestRun) => Promise<RunningTests>;

/** The test project as a program of its own, with these arguments. */
export function invokeTests({ built: { program }, surroundings: { cwd, env } }: TestRun, args: string[]): Invocation {
  return { program, argv: [...commandFor(program, env, true), ...args], cwd, env };
}

/** Every host is launched, never attached to, so that breakpoints are in place before it runs any code. */
export function startHost(
  { configuration, context, report }: TestRun,
  invocation: Invocation,
  programOutput: OutputListener = report.print,
): Promise<Debuggee<Ending>> {
  return startProcess(invocation, { ...configuration, terminateChildProcesses: true }, { ...context, programOutput });
}
