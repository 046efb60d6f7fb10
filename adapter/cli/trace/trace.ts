import { DapClient } from '../../client/dap-client';
import type { Configuration } from '../../client/protocol';
import { findTarget } from '../../client/target';
import { endedWithoutExit } from '../../errors/cli';
import { asFailure } from '../../errors/failure';
import { findPlace } from './places';
import { Terminal } from './terminal';
import { type Printing, TracedProcess } from './traced-process';
import { Tracepoints } from './tracepoints';

export interface TraceOptions extends Printing {
  children?: boolean;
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
  private readonly terminal: Terminal;
  private readonly program: TracedProcess;
  /** Each with the end of its trace. */
  private readonly children = new Map<TracedProcess, Promise<unknown>>();

  constructor(
    private readonly script: string,
    private readonly tracepoints: Tracepoints,
    private readonly options: TraceOptions,
  ) {
    this.terminal = new Terminal(options.json === true, () => void this.finish());
    const client = new DapClient({
      script,
      reverseRequests: {
        runInTerminal: (args) => this.terminal.run(args),
        startDebugging: ({ configuration }) => this.startChild(configuration),
      },
    });
    this.program = new TracedProcess(client, this.terminal, tracepoints, options);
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

  private finish(): Promise<unknown> {
    return Promise.all([this.program, ...this.children.keys()].map((traced) => traced.finish()));
  }

  private async follow(launchKeys: Configuration): Promise<number> {
    await this.program.start('launch', {
      ...launchKeys,
      share: false,
      console: 'integratedTerminal',
      logging: { processExit: false },
      autoAttachChildProcesses: this.options.children,
    });
    const exitCode = await this.program.follow();
    await Promise.all(this.children.values());
    // Also after Ctrl+C, which is how a server ends.
    if (!this.terminal.hasLostReader)
      for (const reason of this.tracepoints.explainSilence()) this.terminal.warn(reason);
    if (exitCode === undefined) throw this.program.client.failure ?? endedWithoutExit();
    return exitCode;
  }

  private async startChild(configuration: Configuration): Promise<undefined> {
    if (this.terminal.interruption !== undefined) return;
    const client = new DapClient({ script: this.script });
    const child = new TracedProcess(client, this.terminal, this.tracepoints, this.options, String(configuration.name));
    const started = child.start('attach', configuration);
    // A failure to start is the answer to the program's adapter, which tells of it.
    const followed = started.then(
      () => child.follow(),
      () => undefined,
    );
    const ended = followed
      .catch((error: unknown) => void (this.terminal.interruption ?? this.terminal.warn(asFailure(error).message)))
      .then(() => child.finish());
    this.children.set(
      child,
      ended.then(() => this.children.delete(child)),
    );
    await started;
  }
}
