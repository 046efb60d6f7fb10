import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { afterTest } from './cleanup';
import type { DebugOptions } from './debug';
import { eventually } from './processes';

/** An editor's terminal: `script` gives the command a real pseudo-terminal, whose keyboard is its standard input. */
export class Terminal {
  request: Dap.RunInTerminalRequestArguments | undefined;
  private screen = '';
  private process: ChildProcessWithoutNullStreams | undefined;

  /** `commandLine` puts the launcher's command into a line of the shell. */
  constructor(private readonly commandLine = (launcher: string) => `exec ${launcher}`) {}

  options(launch: object): DebugOptions {
    const runInTerminal = (request: Dap.RunInTerminalRequestArguments) => this.run(request);
    return {
      launch: { console: 'integratedTerminal', ...launch },
      client: { supportsRunInTerminalRequest: true },
      adapter: { reverseRequests: { runInTerminal } },
    };
  }

  type(keys: string): void {
    this.process?.stdin.write(keys);
  }

  close(): void {
    this.process?.kill('SIGKILL');
  }

  async shows(text: string): Promise<void> {
    assert.ok(await eventually(() => this.screen.includes(text)), `"${text}" is not on the screen:\n${this.screen}`);
  }

  private run(request: Dap.RunInTerminalRequestArguments): Dap.RunInTerminalResponse['body'] {
    this.request = request;
    const command = this.commandLine(request.args.map((arg) => `'${arg}'`).join(' '));
    const env = { ...process.env, SHELL: '/bin/sh', TERM: 'dumb', FROM_TERMINAL: 'yes' };
    this.process = spawn('script', ['--quiet', '--command', command, '/dev/null'], { cwd: request.cwd, env });
    this.process.stdout.on('data', (chunk) => (this.screen += chunk));
    afterTest(() => this.close());
    return { shellProcessId: this.process.pid };
  }
}
