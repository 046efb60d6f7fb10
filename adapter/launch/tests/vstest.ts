/**
 * VSTest, driven in its design mode as an IDE drives it. Asked for "the start info", the runner does not start its test
 * host but has us do it. That is a real handshake, reports each result, and depends on no text that could be translated.
 */
import type { Socket } from 'node:net';
import path from 'node:path';
import { asFailure } from '../../errors/failure';
import { argumentsIgnoredWarning, noTestHost } from '../../errors/test-runs';
import { splitCommandLine } from '../command-line';
import { mergeVariables } from '../environment';
import { Deferred } from '../deferred';
import { findDotnet } from '../dotnet';
import type { ProcessToDebug } from '../process-to-debug';
import { runTool } from '../tool';
import { listenForRunner } from './loopback';
import { RunSettings } from './run-settings';
import { launchArguments, startHost, testEnvironment, type RunningTests, type TestRun } from './test-run';
import * as wire from './vstest-messages';

const errorLevel = 2;

/** With these, the runner or its host would wait for some other debugger. */
const noWaiting = { VSTEST_HOST_DEBUG: null, VSTEST_RUNNER_DEBUG: null };

export async function vstest(run: TestRun): Promise<RunningTests> {
  const { built, settings, context, report } = run;
  if (launchArguments(run).length > 0) context.say(argumentsIgnoredWarning);
  const conversation = new Conversation(run);

  const { port, connection } = await listenForRunner();
  const runner = path.join(built.properties.MSBuildToolsPath, 'vstest.console.dll');
  const argv = [findDotnet(), 'exec', runner, `--port:${port}`, `--parentprocessid:${process.pid}`];
  const tool = { argv, cwd: path.dirname(built.file), env: noWaiting };
  // Once it has connected, the runner sends its messages and results, and what it prints only repeats them.
  const runnerEnded = runTool(context.launchers, tool, (_, text) => report.remember(text));
  const talked = Promise.race([connection, runnerEnded.then(() => undefined)]).then(
    (socket) => socket && conversation.hold(socket),
  );
  const over = Promise.all([runnerEnded, talked]);

  const host = await Promise.race([
    conversation.host.promise,
    over.then(() => Promise.reject(noTestHost(report.printed))),
  ]);
  const finished = over.then(async () => {
    await host.kill();
    const { completed, hadError } = conversation;
    // In design mode the runner exits with 0 whatever happens. This is the code that it gives on the command line.
    const lacksTests = report.total === 0 && settings?.treatsNoTestsAsError;
    const succeeded = completed && !hadError && !lacksTests && report.counts.failed === 0;
    return { ending: { exitCode: succeeded ? 0 : 1 }, completed };
  });
  return { host, finished };
}

class Conversation {
  readonly host = new Deferred<ProcessToDebug>();
  completed = false;
  hadError = false;
  private readonly runSettings: string;

  constructor(private readonly run: TestRun) {
    this.runSettings = (run.settings ?? RunSettings.empty(path.dirname(run.built.file))).forVSTest();
  }

  /** Resolves when the runner has hung up. */
  async hold(socket: Socket): Promise<void> {
    const send = (type: string, payload: unknown): void => void socket.write(wire.encodeMessage(type, payload));
    try {
      for await (const message of wire.readMessages(socket)) await this.answer(message, send);
    } catch (error) {
      // Leaving the loop has closed the socket, which ends the runner.
      this.host.reject(asFailure(error));
    }
  }

  private async answer(message: wire.Message, send: (type: string, payload: unknown) => void): Promise<void> {
    switch (message.MessageType) {
      case 'TestSession.Connected':
        return send('ProtocolVersion', wire.protocolVersion);
      case 'ProtocolVersion':
        return send('TestExecution.GetTestRunnerProcessStartInfoForRunAll', this.runRequest());
      case 'TestExecution.CustomTestHostLaunch':
        return send('TestExecution.CustomTestHostLaunchCallback', {
          HostProcessId: await this.launch(message.Payload),
        });
      case 'TestSession.Message':
        return this.relay(message.Payload.MessageLevel === errorLevel, message.Payload.Message);
      case 'TestExecution.StatsChange':
        return this.record(message.Payload);
      case 'TestExecution.Completed': {
        const { IsAborted, IsCanceled } = message.Payload.TestRunCompleteArgs;
        this.record(message.Payload.LastRunTests);
        this.completed = !IsAborted && !IsCanceled;
        return send('TestSession.Terminate', null);
      }
    }
  }

  private runRequest(): object {
    return {
      Sources: [this.run.built.properties.TargetPath],
      RunSettings: this.runSettings,
      TestPlatformOptions: { TestCaseFilter: this.run.filter?.text ?? null },
      // If true, newer runners start the host themselves and only ask for an attach.
      DebuggingEnabled: false,
    };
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

  private relay(isError: boolean, text: string): void {
    this.hadError ||= isError;
    this.run.report.print(isError ? 'stderr' : 'stdout', `${text}\n`);
  }

  private record(news: wire.NewResults | null): void {
    for (const result of wire.resultsOf(news)) this.run.report.record(result);
  }
}
