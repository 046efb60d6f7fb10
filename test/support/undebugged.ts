import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { initialize } from '../../adapter/client/start-up';
import { afterTest } from './cleanup';
import { runtimeEnvironment } from './dotnet';
import type { Fixture } from './fixtures';
import { withUnixLines } from './platforms';
import { eventually } from './processes';
import { type BreakpointSpec, Program } from './program';

/** What the program does with no debugger. */
export function undebuggedRun({ dll }: Fixture, args: string[] = []) {
  const env = { ...process.env, ...runtimeEnvironment };
  const { stdout, stderr, status } = spawnSync('dotnet', [dll, ...args], { env, encoding: 'utf8' });
  return {
    stdout: withUnixLines(stdout),
    stderr: withUnixLines(stderr),
    exitCode: status === null ? null : status | 0,
  };
}

/** Starts a program to attach to. It prints "beat" again and again for as long as it is well. */
export async function runUndebugged(dll: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn('dotnet', [dll, ...args], { env: { ...process.env, ...runtimeEnvironment, ...env } });
  afterTest(() => child.kill('SIGKILL'));
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (printed = withUnixLines(printed + chunk)));
  const beats = () => printed.split('beat').length;
  const ending = () => child.signalCode ?? child.exitCode;
  const assertBeats = async (before = beats()) => {
    const beat = await eventually(() => beats() > before + 5 || ending() !== null);
    assert.equal(ending(), null, `The program ended with ${ending()}: ${printed.replaceAll('beat\n', '')}`);
    assert.ok(beat, 'The program hangs.');
  };
  await assertBeats();
  return {
    pid: Number(child.pid),
    input: child.stdin,
    assertBeats,
    shows: (text: string) => eventually(() => printed.includes(text)),
  };
}

/** Attaches, and does not wait for anything that the program does. */
export async function attachTo(
  processId: number,
  fixture: Fixture,
  breakAt: BreakpointSpec | BreakpointSpec[],
  env = {},
): Promise<Program> {
  const program = new Program(fixture, { env });
  const adapter = await initialize(program.client, {});
  await adapter.start('attach', { processId }, async () => void (await program.setBreakpoints(breakAt)));
  return program;
}
