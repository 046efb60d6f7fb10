/**
 * VSTest, driven in its design mode as an IDE drives it. Asked for "the start info", the runner does not start its test
 * host but has us do it. That is a real handshake, reports each result, and depends on no text that could be translated.
 */
import type { Socket } from 'node:net';
import path from 'node:path';
import { asFailure } from '../../errors/failure';
import { argumentsIgnoredWarning, noTestHost, testListingFailed } from '../../errors/test-runs';
import { splitCommandLine } from '../command-line';
import { mergeVariables, type EnvironmentChanges } from '../environment';
import { Deferred } from '../deferred';
import { findDotnet } from '../dotnet';
import type { ProcessToDebug } from '../process-to-debug';
import { runTool } from '../tool';
import type { Choice } from './choice';
import { exactFilter, type TestFilter } from './filter';
import { listenForRunner } from './loopback';
import { byFullNames, byMethods, noSelectLimit, type NUnitChoice } from './nunit';
import { RunSettings } from './run-settings';
import type { RunnerTest } from './test-case';
import { launchArguments, startHost, testEnvironment, type Runner, type RunningTests, type TestRun } from './test-run';
import * as wire from './vstest-messages';

const errorLevel = 2;

/** With these, the runner or its host would wait for some other debugger. */
const noWaiting = { VSTEST_HOST_DEBUG: null, VSTEST_RUNNER_DEBUG: null };

/** The runner adds its own stack to the news that a host has died. */
const withoutOwnStack = (text: string): string =>
  text.replace(/\r?\n +\S+ Microsoft\.(VisualStudio\.)?TestPlatform\..*/g, '');

type Request = [type: string, payload: object];
type Send = (type: string, payload: unknown) => void;

export class VSTest implements Runner {
  listed: wire.TestCase[] = [];

  constructor(private readonly run: TestRun) {}

  async list(): Promise<RunnerTest[]> {
    const errors: string[] = [];
    const end = { completed: false };
    // A listing takes its filter only from the settings. What it lists can be run by its id, which no filter then checks.
    const payload = {
      Sources: [this.run.built.properties.TargetPath],
      RunSettings: this.settings().forVSTest(this.run.filter),
    };
    const request: Request = ['TestDiscovery.Start', payload];
    await this.converse(request, testEnvironment(this.run), (message, send) => {
      if (message.MessageType === 'TestDiscovery.TestFound') this.listed.push(...(message.Payload ?? []));
      if (message.MessageType === 'TestSession.Message' && message.Payload.MessageLevel === errorLevel)
        errors.push(withoutOwnStack(message.Payload.Message));
      if (message.MessageType !== 'TestDiscovery.Completed') return;
      for (const test of message.Payload.LastDiscoveredTests ?? []) this.listed.push(test);
      end.completed = !message.Payload.IsAborted;
      send('TestSession.Terminate', null);
    });
    if (!end.completed || (errors.length > 0 && this.listed.length === 0))
      throw testListingFailed(errors.join('\n') || this.run.report.printed);
    return this.listed.map(wire.testOf);
  }

  async start(choice: Choice | undefined): Promise<RunningTests> {
    const { settings, context, report } = this.run;
    if (launchArguments(this.run).length > 0) context.say(argumentsIgnoredWarning);
    const execution = new Execution(this.run, choice?.tests.length === 0);
    const over = this.converse(this.requestFor(choice), {}, (message, send) => execution.answer(message, send)).catch(
      (error: unknown) => execution.host.reject(asFailure(error)),
    );

    const host = await Promise.race([
      execution.host.promise,
      over.then(() => Promise.reject(noTestHost(report.printed))),
    ]);
    const finished = over.then(async () => {
      await host.kill();
      const { completed, hadError } = execution;
      // In design mode the runner exits with 0 whatever happens. This is the code that it gives on the command line.
      const lacksTests = report.total === 0 && settings?.treatsNoTestsAsError;
      const succeeded = completed && !hadError && !lacksTests && report.counts.failed === 0;
      return { ending: { exitCode: succeeded ? 0 : 1 }, completed };
    });
    return { host, finished };
  }

  private requestFor(choice: Choice | undefined): Request {
    // If true, newer runners start the host themselves and only ask for an attach.
    const own = { DebuggingEnabled: false };
    const byFilter = choice ? this.filterFor(choice) : { filter: this.run.filter, settings: {} };
    if (byFilter) {
      const payload = { ...this.allowedBy(byFilter.filter, byFilter.settings), ...own };
      return ['TestExecution.GetTestRunnerProcessStartInfoForRunAll', payload];
    }
    const ids = new Set(choice?.tests.map(({ id }) => id));
    const payload = {
      TestCases: this.listed.filter(({ Id }) => ids.has(Id)),
      RunSettings: this.settings().forVSTest(),
      ...own,
    };
    return ['TestExecution.GetTestRunnerProcessStartInfoForRunSelected', payload];
  }

  /** Nothing, where the tests are best given by their ids. */
  private filterFor(choice: Choice): NUnitChoice | undefined {
    const { isNUnit, filter } = this.run;
    // For no test at all the runner would start no host.
    if (choice.tests.length === 0) return { filter: exactFilter([]), settings: {} };
    // NUnit's adapter lists what the project's filter excludes, and would run that when given its id.
    return isNUnit ? (byMethods(choice, filter) ?? (filter && byFullNames(choice, filter))) : undefined;
  }

  private allowedBy(filter: TestFilter | undefined, ofNUnit?: NUnitChoice['settings']): object {
    return {
      Sources: [this.run.built.properties.TargetPath],
      RunSettings: this.settings(ofNUnit).forVSTest(),
      TestPlatformOptions: { TestCaseFilter: filter?.text ?? null },
    };
  }

  private settings(ofNUnit?: NUnitChoice['settings']): RunSettings {
    const { built, isNUnit, settings = RunSettings.empty(path.dirname(built.file)) } = this.run;
    return isNUnit ? settings.withNUnit({ ...noSelectLimit, ...ofNUnit }) : settings;
  }

  /** Starts a runner for one request. Resolves when it has ended. */
  private async converse(
    request: Request,
    env: EnvironmentChanges,
    answer: (message: wire.Message, send: Send) => Promise<void> | void,
  ): Promise<void> {
    const { built, context, report } = this.run;
    const hold = async (socket: Socket): Promise<void> => {
      const send: Send = (type, payload) => void socket.write(wire.encodeMessage(type, payload));
      // Leaving the loop closes the socket, which ends the runner.
      for await (const message of wire.readMessages(socket)) {
        if (message.MessageType === 'TestSession.Connected') send('ProtocolVersion', wire.protocolVersion);
        else if (message.MessageType === 'ProtocolVersion') send(...request);
        else await answer(message, send);
      }
    };
    const { port, connection } = await listenForRunner();
    const runner = path.join(built.properties.MSBuildToolsPath, 'vstest.console.dll');
    const argv = [findDotnet(), 'exec', runner, `--port:${port}`, `--parentprocessid:${process.pid}`];
    const tool = { argv, cwd: path.dirname(built.file), env: mergeVariables(env, noWaiting) };
    // Once it has connected, the runner sends its messages and results, and what it prints only repeats them.
    const ended = runTool(context.launchers, tool, (_, text) => report.remember(text));
    const socket = await Promise.race([connection, ended.then(() => undefined)]);
    await Promise.all([ended, socket && hold(socket)]);
  }
}

class Execution {
  readonly host = new Deferred<ProcessToDebug>();
  completed = false;
  hadError = false;
  private isRepeatingResult = false;

  constructor(
    private readonly run: TestRun,
    /** Its runner would complain of a filter that the user has never seen. */
    private readonly isEmpty: boolean,
  ) {}

  async answer(message: wire.Message, send: Send): Promise<void> {
    switch (message.MessageType) {
      case 'TestExecution.CustomTestHostLaunch':
        return send('TestExecution.CustomTestHostLaunchCallback', {
          HostProcessId: await this.launch(message.Payload),
        });
      case 'TestSession.Message':
        return this.relay(message.Payload.MessageLevel === errorLevel, withoutOwnStack(message.Payload.Message));
      case 'TestExecution.StatsChange':
        return this.record(message.Payload);
      case 'TestExecution.Completed': {
        const { IsAborted, IsCanceled } = message.Payload.TestRunCompleteArgs;
        this.record(message.Payload.LastRunTests);
        this.completed = !IsAborted && !IsCanceled;
        return send('TestSession.Terminate', null);
      }
      default:
    }
  }

  private async launch(info: wire.HostStartInfo): Promise<number> {
    const { built, surroundings } = this.run;
    const executable = path.isAbsolute(info.FileName) ? info.FileName : findDotnet();
    const host = await startHost(this.run, {
      program: built.properties.TargetPath,
      argv: [executable, ...splitCommandLine(info.Arguments, "The test host's command line")],
      // Tests under VSTest expect to find their files beside the assembly.
      cwd: surroundings.cwd ?? path.dirname(built.properties.TargetPath),
      env: mergeVariables(noWaiting, info.EnvironmentVariables, testEnvironment(this.run)),
    });
    this.host.resolve(host);
    return host.pid;
  }

  /** xUnit logs each failure and skip, with the details indented under it, and then sends the same as a result. */
  private relay(isError: boolean, text: string): void {
    this.hadError ||= isError;
    if (this.isEmpty && !isError) return;
    const logged = /^\[xUnit\.net [\d:.,]+\] (.*)/s.exec(text)?.[1] ?? '';
    const isDetail = this.isRepeatingResult && logged.startsWith(' '.repeat(6));
    if (logged) this.isRepeatingResult = isDetail || / \[(FAIL|SKIP)\]$/.test(logged);
    if (!logged || !this.isRepeatingResult) this.run.report.print(isError ? 'stderr' : 'stdout', `${text}\n`);
  }

  private record(news: wire.NewResults | null): void {
    for (const result of wire.resultsOf(news)) this.run.report.record(result);
  }
}
