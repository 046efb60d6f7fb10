import { DapClient } from '../../client/dap-client';
import type { Configuration, Events, RecordingOptions } from '../../client/protocol';
import { initialize } from '../../client/start-up';
import { findTarget } from '../../client/target';
import { endedWithoutExit } from '../../errors/cli';
import { Refusal } from '../../errors/client';
import { recordingText } from './calls';
import { asJson, asText } from './format';
import { readCrash, readHit, type Wanted } from './hit';
import { findPlace } from './places';
import { Terminal } from './terminal';
import { Tracepoints } from './tracepoints';

export interface TraceOptions extends Wanted, RecordingOptions {
  at?: string[];
  calls?: boolean;
  json?: boolean;
  /** A filter, or `true` for all tests. */
  test?: string | true;
}

/** Runs the program to its end, and gives its exit code. */
export async function trace(script: string, name: string, args: string[], options: TraceOptions): Promise<number> {
  const target = findTarget(name);
  const tracepoints = new Tracepoints((options.at ?? []).map((text) => findPlace(text, target.sourceFolders)));
  const { test } = options;
  // As in a terminal: `dotnet run` lets a project choose its folder, and a built program starts here.
  const here = { [target.launchKeys.project ? 'defaultCwd' : 'cwd']: process.cwd() };
  // Tests find their files from the folder that the runner gives them.
  const keys = test === undefined ? here : { test: { filter: test === true ? undefined : test } };
  return new Trace(script, tracepoints, options).run({ ...target.launchKeys, ...keys, args });
}

class Trace {
  private readonly client: DapClient;
  private readonly terminal: Terminal;
  private finishing: Promise<unknown> | undefined;

  constructor(
    script: string,
    private readonly tracepoints: Tracepoints,
    private readonly options: TraceOptions,
  ) {
    this.terminal = new Terminal(options.json === true, () => void this.finish());
    this.client = new DapClient({ script, reverseRequests: { runInTerminal: (args) => this.terminal.run(args) } });
    // A build reports while the launch is still pending.
    this.client.onEvent(({ event, body }) => {
      if (event === 'output') this.terminal.remark(body.output);
    });
  }

  async run(launchKeys: Configuration): Promise<number> {
    try {
      const exitCode = await this.follow(launchKeys).finally(() => this.finish());
      return this.terminal.interruption ?? exitCode;
    } catch (error) {
      if (this.terminal.interruption === undefined) throw error;
      return this.terminal.interruption;
    }
  }

  /** After Ctrl+C too, the calls so far are printed. */
  private finish(): Promise<unknown> {
    return (this.finishing ??= this.printCalls().finally(() => this.client.close()));
  }

  private async printCalls(): Promise<void> {
    if (!this.options.calls || this.terminal.hasLostReader) return;
    // There is none if the program never started, which is reported in its own words.
    const recording = await this.client.request('sharpstep/recording', {}).catch(() => undefined);
    if (recording)
      await this.terminal.print(this.options.json ? `${JSON.stringify(recording)}\n` : recordingText(recording));
  }

  private async launch(launchKeys: Configuration): Promise<void> {
    const adapter = await initialize(this.client, { clientID: 'sharpstep-trace', supportsRunInTerminalRequest: true });
    const configuration = {
      ...launchKeys,
      share: false,
      console: 'integratedTerminal',
      logging: { processExit: false },
    };
    await adapter.start('launch', configuration, async () => {
      await this.tracepoints.set(this.client);
      const { calls, include, maxCalls, at } = this.options;
      if (calls) await this.client.request('sharpstep/record', { include, maxCalls });
      // Without the filter, a crash under an async Main would show only where the runtime rethrows it. A tree shows that anyway.
      await this.client.request('setExceptionBreakpoints', { filters: at ? ['user-unhandled'] : [] });
    });
  }

  private async follow(launchKeys: Configuration): Promise<number> {
    const events = this.client.events();
    await this.launch(launchKeys);
    let exitCode: number | undefined;
    for await (const { event, body } of events) {
      if (event === 'breakpoint') this.tracepoints.noteChange(body.breakpoint);
      else if (event === 'stopped') await this.reportAndContinue(body);
      else if (event === 'exited') exitCode = body.exitCode;
      else if (event === 'terminated') break;
    }
    // Also after Ctrl+C, which is how a server ends.
    if (!this.terminal.hasLostReader) for (const reason of this.tracepoints.explainSilence()) this.warn(reason);
    if (exitCode === undefined) throw this.client.failure ?? endedWithoutExit();
    return exitCode;
  }

  private async reportAndContinue(stop: Events['stopped']): Promise<void> {
    const { threadId = 0, reason } = stop;
    const format = this.options.json ? asJson : asText;
    this.tracepoints.noteHit(stop.hitBreakpointIds);
    await this.bearingRefusal(async () => {
      if (reason === 'exception') await this.terminal.print(format(await readCrash(this.client, threadId, stop)));
      else if (stop.hitBreakpointIds?.length)
        await this.terminal.print(format(await readHit(this.client, threadId, this.options)));
    });
    await this.bearingRefusal(() => this.client.request('continue', { threadId }));
  }

  /** The program can be killed while it is stopped. Its exit code is then still to come. */
  private async bearingRefusal(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.terminal.interruption === undefined) this.warn(error.message);
    }
  }

  private warn(message: string): void {
    this.terminal.remark(`sharpstep: ${message}\n`);
  }
}
