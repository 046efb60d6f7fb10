import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterTest } from './cleanup';
import { compile } from './fixtures';
import { sharpstepScript } from './paths';
import { isOn, withUnixLines } from './platforms';
import { assertAllEnd, descendantsOf, eventually, type SeenProcess } from './processes';
import { adapterEnvironment } from './session';
import { undebuggedRun } from './undebugged';

/** A run of the `sharpstep` command, in a process group of its own as under a shell. It is ended with its test. */
export class CommandRun {
  readonly process: ChildProcessWithoutNullStreams;
  stdout = '';
  stderr = '';
  private readonly closed: Promise<unknown>;
  private readonly started: SeenProcess[] = [];
  private hasClosed = false;

  constructor(args: string[], { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
    const options = { cwd, env: adapterEnvironment(env), detached: !isOn('win32'), windowsHide: true };
    this.process = spawn(process.execPath, [sharpstepScript, ...args], options);
    for (const stream of ['stdout', 'stderr'] as const) {
      this.process[stream]
        .setEncoding('utf8')
        .on('data', (text) => (this[stream] = withUnixLines(this[stream] + text)));
    }
    this.closed = once(this.process, 'close').then(() => (this.hasClosed = true));
    afterTest(() => this.end());
  }

  /** The whole lines of standard output so far, each read as JSON. */
  get records() {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  async exitCode(): Promise<number | null> {
    await this.closed;
    return this.process.exitCode;
  }

  async waitFor(pattern: RegExp): Promise<RegExpExecArray> {
    const find = () => pattern.exec(this.stdout) ?? pattern.exec(this.stderr);
    await eventually(() => this.hasClosed || find() !== null);
    this.noteProcesses();
    return find() ?? assert.fail(`Waited for ${pattern}, and got:\n${this.stdout}\n${this.stderr}`);
  }

  async pressControlC(): Promise<void> {
    const pid = this.process.pid ?? assert.fail('The command did not start.');
    if (isOn('win32')) undebuggedRun(await compile('OnWindows'), ['control-c', String(pid)]);
    else process.kill(-pid, 'SIGINT');
  }

  private noteProcesses(): void {
    const { pid, exitCode, signalCode } = this.process;
    if (pid !== undefined && exitCode === null && signalCode === null) this.started.push(...descendantsOf(pid));
  }

  private async end(): Promise<void> {
    this.noteProcesses();
    this.process.kill();
    await assertAllEnd(this.started);
    await this.closed;
  }
}

/** Runs `sharpstep` to its end, with nothing to read on its standard input. */
export async function sharpstep(...parameters: ConstructorParameters<typeof CommandRun>): Promise<CommandRun> {
  const run = new CommandRun(...parameters);
  run.process.stdin.end();
  await run.exitCode();
  return run;
}
