import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { plainText } from '../plain-text';

const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Windows has no such signal, but its shells from Unix expect the same code. */
const pipeSignal = 13;

const exitCodeOf = (signal: NodeJS.Signals): number =>
  128 + (signal === 'SIGPIPE' ? pipeSignal : constants.signals[signal]);

/**
 * This process's standard streams, which the traced program inherits. So it reads the keyboard or a pipe as it always
 * does, and as it writes nothing while stopped, its output and the hits come in their true order.
 */
export class Terminal {
  /** The exit code that a shell expects, once a signal or a closed pipe has cut the run short. */
  interruption: number | undefined;

  constructor(
    private readonly keepsStdout: boolean,
    onInterruption: () => void,
  ) {
    const interrupt = (signal: NodeJS.Signals): void => {
      if (this.interruption !== undefined) return;
      this.interruption = exitCodeOf(signal);
      onInterruption();
    };
    for (const signal of endingSignals) process.on(signal, interrupt);
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => interrupt('SIGPIPE'));
  }

  get hasLostReader(): boolean {
    return this.interruption === exitCodeOf('SIGPIPE');
  }

  async run({ args, cwd, env }: Dap.RunInTerminalRequestArguments): Promise<Dap.RunInTerminalResponse['body']> {
    const [command = '', ...commandArgs] = args;
    const changes = Object.entries(env ?? {}).map(([name, value]) => [name, value ?? undefined] as const);
    const child = spawn(command, commandArgs, {
      cwd,
      env: { ...process.env, ...Object.fromEntries(changes) },
      stdio: ['inherit', this.keepsStdout ? process.stderr.fd : 'inherit', 'inherit'],
    });
    await once(child, 'spawn');
    return { processId: child.pid };
  }

  /** Settles when the text is written, so that a slow reader slows the program and fills no memory. */
  print(text: string): Promise<void> {
    return new Promise((resolve) => process.stdout.write(plainText(text), () => resolve()));
  }

  warn(message: string): void {
    this.remark(`sharpstep: ${message}\n`);
  }

  remark(text: string): void {
    process.stderr.write(plainText(text));
  }
}
