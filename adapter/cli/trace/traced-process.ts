import type { DapClient } from '../../client/dap-client';
import type { Configuration, DapEvent, Events, RecordingOptions } from '../../client/protocol';
import { initialize } from '../../client/start-up';
import { hintForTrace } from '../../errors/children';
import { Refusal } from '../../errors/client';
import { recordingText } from './calls';
import { asJson, asText } from './format';
import { readCrash, readHit, type Wanted } from './hit';
import type { Terminal } from './terminal';
import type { Tracepoints } from './tracepoints';

/** What is printed of each process. */
export interface Printing extends Wanted, RecordingOptions {
  at?: string[];
  calls?: boolean;
  json?: boolean;
}

/** The program or one of its children, with the adapter that debugs it. */
export class TracedProcess {
  private readonly events: AsyncIterable<DapEvent>;
  private finishing: Promise<unknown> | undefined;

  constructor(
    readonly client: DapClient,
    private readonly terminal: Terminal,
    private readonly tracepoints: Tracepoints,
    private readonly options: Printing,
    /** A child's name and id. */
    private readonly child?: string,
  ) {
    this.events = client.events();
    // A build reports while the launch is still pending.
    client.onEvent(({ event, body }) => {
      if (event === 'output') terminal.remark(hintForTrace(body.output));
    });
  }

  async start(request: 'launch' | 'attach', configuration: Configuration): Promise<void> {
    const adapter = await initialize(this.client, {
      clientID: 'sharpstep-trace',
      supportsRunInTerminalRequest: true,
      supportsStartDebuggingRequest: true,
    });
    await adapter.start(request, configuration, async () => {
      await this.tracepoints.set(this.client);
      const { calls, include, maxCalls, at } = this.options;
      if (calls) await this.client.request('sharpstep/record', { include, maxCalls });
      // Without the filter, a crash under an async Main would show only where the runtime rethrows it. A tree shows that anyway.
      await this.client.request('setExceptionBreakpoints', { filters: at ? ['user-unhandled'] : [] });
    });
  }

  /** Prints each hit until the process ends, and gives its exit code if that is known. */
  async follow(): Promise<number | undefined> {
    let exitCode: number | undefined;
    for await (const { event, body } of this.events) {
      if (event === 'breakpoint') this.tracepoints.noteChange(this.client, body.breakpoint);
      else if (event === 'stopped') await this.reportAndContinue(body);
      else if (event === 'exited') exitCode = body.exitCode;
      else if (event === 'terminated') break;
    }
    return exitCode;
  }

  /** After Ctrl+C too, the calls so far are printed. */
  finish(): Promise<unknown> {
    return (this.finishing ??= this.printCalls().finally(() => this.client.close()));
  }

  private async printCalls(): Promise<void> {
    const { child, options, terminal } = this;
    if (!options.calls || terminal.hasLostReader) return;
    // There is none if the program never started, which is reported in its own words.
    const recording = await this.client.request('sharpstep/recording', {}).catch(() => undefined);
    if (!recording) return;
    if (options.json) await terminal.print(`${JSON.stringify({ process: child, ...recording })}\n`);
    else await terminal.print(child ? `[${child}]\n${recordingText(recording)}\n` : recordingText(recording));
  }

  private async reportAndContinue(stop: Events['stopped']): Promise<void> {
    const { client, child, options, terminal } = this;
    const { threadId = 0, reason } = stop;
    const format = options.json ? asJson : asText;
    this.tracepoints.noteHit(client, stop.hitBreakpointIds);
    await this.bearingRefusal(async () => {
      if (reason === 'exception') await terminal.print(format(await readCrash(client, threadId, stop), child));
      else if (stop.hitBreakpointIds?.length)
        await terminal.print(format(await readHit(client, threadId, options), child));
    });
    await this.bearingRefusal(() => client.request('continue', { threadId }));
  }

  /** The program can be killed while it is stopped. Its exit code is then still to come. */
  private async bearingRefusal(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.terminal.interruption === undefined) this.terminal.warn(error.message);
    }
  }
}
