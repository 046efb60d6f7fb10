import { stripVTControlCharacters } from 'node:util';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { afterTest } from './cleanup';
import type { DebugOptions } from './debug';
import { runtimeEnvironment } from './dotnet';
import { compile } from './fixtures';
import { isOn } from './platforms';
import { eventually } from './processes';
import { undebuggedRun } from './undebugged';

/** A console of Windows redraws its text, and may move the cursor in place of a space. */
const withoutLayout = (text: string) => (isOn('win32') ? stripVTControlCharacters(text).replace(/\s/g, '') : text);

/** An editor's terminal. A host gives the command a real pseudo-terminal, whose keyboard is the host's standard input. */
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

  /** `pid` is a process in this terminal. Wine's pseudo-console takes the key itself for the end of its input. */
  async pressControlC(pid: number | undefined): Promise<void> {
    if (isOn('wine')) undebuggedRun(await compile('OnWindows'), ['control-c', String(pid)]);
    else this.type('\x03');
  }

  close(): void {
    this.process?.kill('SIGKILL');
  }

  async shows(text: string): Promise<void> {
    assert.ok(
      await eventually(() => withoutLayout(this.screen).includes(withoutLayout(text))),
      `"${text}" is not on the screen:\n${this.screen}`,
    );
  }

  private async run(request: Dap.RunInTerminalRequestArguments): Promise<Dap.RunInTerminalResponse['body']> {
    this.request = request;
    const [host, ...args] = isOn('win32')
      ? ['dotnet', (await compile('PseudoConsole')).dll, request.args.map((arg) => `"${arg}"`).join(' ')]
      : [
          'script',
          '--quiet',
          '--command',
          this.commandLine(request.args.map((arg) => `'${arg}'`).join(' ')),
          '/dev/null',
        ];
    const env = { ...process.env, ...runtimeEnvironment, SHELL: '/bin/sh', TERM: 'dumb', FROM_TERMINAL: 'yes' };
    this.process = spawn(host, args, { cwd: request.cwd, env });
    this.process.stdout.on('data', (chunk) => (this.screen += chunk));
    afterTest(() => this.close());
    return { shellProcessId: this.process.pid };
  }
}
