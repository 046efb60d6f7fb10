import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { LaunchConfiguration } from '../configuration/keys';
import type { Ending } from '../ending';
import { type EnvironmentChanges, mergeVariables } from '../environment';
import type { LaunchContext } from '../launch-context';
import type { OutputListener } from '../launcher/launcher';
import type { ProcessToDebug } from '../process-to-debug';
import { commandOfProject } from '../program';
import type { BuiltProject } from '../projects/build';
import { hostVariables, runCommandOf, runFolderOf } from '../projects/run-command';
import type { Surroundings } from '../settings/surroundings';
import { startProcess, type Invocation } from '../start-process';
import type { Choice } from './choice';
import type { TestFilter } from './filter';
import type { RunSettings } from './run-settings';
import type { RunnerTest } from './test-case';
import type { TestReport } from './test-report';

export interface TestRequest {
  built: BuiltProject;
  surroundings: Surroundings;
  filter: TestFilter | undefined;
  test: NonNullable<LaunchConfiguration['test']>;
  configuration: LaunchConfiguration;
  context: LaunchContext;
}

export interface TestRun extends TestRequest {
  /** The project's own, where `dotnet test` would read them. */
  settings: RunSettings | undefined;
  report: TestReport;
  isNUnit: boolean;
}

/** A run under way. */
export interface RunningTests {
  /** The process in which the tests run. */
  host: ProcessToDebug;
  /** `completed` is false if the run broke off. */
  finished: Promise<{ ending: Ending; completed: boolean }>;
}

export interface Runner {
  /** What `list` has found and `start` needs, as plain data. It can be put back in place of a listing. */
  listed: unknown;
  /** The tests that `dotnet test --list-tests` has. This runs the code that makes their rows, in a process of its own. */
  list(): Promise<RunnerTest[]>;
  /** A choice is among those that `list` has given. Without one, all run that the filter allows. */
  start(choice: Choice | undefined): Promise<RunningTests>;
}

/** `dotnet test` gives the tests the variables of their settings, so no profile overrules those. */
export function testEnvironment({ surroundings: { profile, env }, settings }: TestRun): EnvironmentChanges {
  return mergeVariables(profile?.env, settings?.env, env);
}

/** The runner's arguments that come from the launch configuration, and not from the project. */
export function launchArguments({ surroundings: { args, profile } }: TestRun): string[] {
  return args.length > 0 || profile?.executablePath ? args : (profile?.args ?? []);
}

/** Where a test project that is a program starts. */
export function testFolder({ built, surroundings }: TestRun): string {
  return surroundings.cwd ?? runFolderOf(built) ?? path.dirname(built.file);
}

/** The test project as a program of its own, with these arguments. */
export function invokeTests(run: TestRun, args: string[]): Invocation {
  const { built, surroundings } = run;
  const { program, executable, leading } = runCommandOf(built, surroundings.env);
  const env = mergeVariables(hostVariables(built, surroundings.env), testEnvironment(run));
  return { program, ...commandOfProject(executable, [...leading, ...args], env, true), cwd: testFolder(run), env };
}

/** Writes a file for the runner, which lasts as long as the session. */
export function temporaryFile({ context }: TestRun, name: string, text: string): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'sharpstep-'));
  context.launchers.whenClosing(() => rmSync(folder, { recursive: true, force: true }));
  const file = path.join(folder, name);
  writeFileSync(file, text);
  return file;
}

/** Every host is launched, never attached to, so that breakpoints are in place before it runs any code. */
export function startHost(
  { configuration, context, report }: TestRun,
  invocation: Invocation,
  programOutput: OutputListener = report.print,
): Promise<ProcessToDebug<Ending>> {
  return startProcess(invocation, { ...configuration, terminateChildProcesses: true }, { ...context, programOutput });
}
