import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Configuration } from '../../adapter/client/protocol';
import { initialize } from '../../adapter/client/start-up';
import { attach as findDebuggee } from '../../adapter/launch/attach/attach';
import { readAttachConfiguration } from '../../adapter/launch/configuration/read';
import { Launchers } from '../../adapter/launch/launcher/launchers';
import {
  afterTest,
  compile,
  eventually,
  isOn,
  isRunning,
  needsAid,
  Program,
  runtimeEnvironment,
  skipOn,
  temporaryDirectory,
} from '../support';
import { initializedSession, leftoversOf, refusalOf } from '../support/launching';
import { assertAllEnd, guardsOf } from '../support/processes';
import { runUndebugged } from '../support/undebugged';

function run(command: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...runtimeEnvironment, ...env } });
  afterTest(() => child.kill('SIGKILL'));
  return { pid: Number(child.pid), printed: once(child.stdout, 'data'), errors: child.stderr };
}

/** It waits for its input. */
const nativeProgram = isOn('win32') ? 'cmd' : 'cat';

/** Starts a program that counts into a file for ever. Its name is one that no other test run has. */
async function runTicker({ env = {}, name = `Ticker${process.pid}` } = {}) {
  const { directory } = await compile('Launched');
  const folder = temporaryDirectory();
  fs.cpSync(directory, folder, { recursive: true });
  for (const kind of ['dll', 'runtimeconfig.json']) {
    fs.renameSync(path.join(folder, `Launched.${kind}`), path.join(folder, `${name}.${kind}`));
  }
  const file = path.join(folder, 'tick count');
  const ticks = () => (fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0);
  const { pid, printed, errors } = run('dotnet', [path.join(folder, `${name}.dll`), 'tick', file], env);
  await printed;
  return { pid, name, ticks, errors };
}

async function attach(configuration: Configuration, breakAt = 'tick'): Promise<Program> {
  const program = new Program(await compile('Launched'));
  const adapter = await initialize(program.client, {});
  await adapter.start('attach', configuration, async () => void (await program.setBreakpoints(breakAt)));
  await program.nextStop();
  return program;
}

const hiddenCommandLine = "other processes see the emulator's command line";

describe('attaching', () => {
  it('stops a running program, leaves it running, and attaches again', async () => {
    const { pid, ticks } = await runTicker();
    for (const processId of [pid, String(pid)]) {
      const program = await attach({ processId });
      assert.equal(program.marker, 'tick');
      assert.equal(program.events('process')[0].startMethod, 'attach');
      const stoppedAt = Number((await program.locals()).tick);
      await program.end();
      assert.ok(await eventually(() => ticks() > stoppedAt + 2));
    }
  });

  it('leaves no descriptor, library or output in the program, also when the adapter is killed', async function () {
    skipOn(this, 'win32', 'only Linux has pipes to its debugger');
    needsAid(this, 'guard');
    const { pid, ticks, errors } = await runTicker();
    const folder = `/proc/${pid}/fd`;
    const isPipe = (name: string) => fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.isFIFO();
    const pipes = () => fs.readdirSync(folder).filter(isPipe).length;
    const before = pipes();
    for (const isKilled of [false, true, false]) {
      const program = await attach({ processId: pid });
      assert.equal(pipes(), before + 2);
      const guards = guardsOf(Number(program.client.adapter.pid));
      if (isKilled) program.client.adapter.kill('SIGKILL');
      else await program.end();
      await assertAllEnd(guards);
      const stoppedAt = ticks();
      assert.ok(await eventually(() => ticks() > stoppedAt + 2 && pipes() === before));
    }
    assert.ok(await eventually(() => !fs.readFileSync(`/proc/${pid}/maps`, 'utf8').includes('sharpstep-gate')));
    assert.equal(errors.read(), null);
  });

  it('keeps the breakpoints that were set before the request', async () => {
    const { pid } = await runTicker();
    const program = new Program(await compile('Launched'));
    await initialize(program.client, {});
    const [{ id }] = await program.setBreakpoints('tick');
    await program.client.request('configurationDone', {});
    await program.client.request('attach', { processId: pid });
    assert.deepEqual((await program.nextStop()).hitBreakpointIds, [id]);
    await program.end();
    assert.deepEqual([program.events('initialized').length, program.events('terminated').length], [1, 1]);
  });

  it('detaches when the editor goes away without a word', async () => {
    const { pid, ticks } = await runTicker();
    const program = await attach({ processId: pid });
    const stoppedAt = Number((await program.locals()).tick);
    program.client.adapter.stdin.end();
    assert.ok(await eventually(() => ticks() > stoppedAt + 2));
  });

  it('lets go at a disconnect that comes at any point of the attach', async () => {
    const { dll } = await compile('faults/Crowded');
    const { pid, assertBeats } = await runUndebugged(dll, ['starters']);
    const moments = [0, 1, 2, 4, 8, 15, 25, 40, 60, 90, 130];
    for (const [index, wait] of moments.entries()) {
      const session = await initializedSession();
      const attaching = session.client.request('attach', { processId: pid }).catch(() => undefined);
      await delay(wait);
      if (index % 2 === 0) await session.client.request('disconnect', {});
      else session.client.adapter.stdin.end();
      await Promise.all([attaching, session.client.closed]);
      // A runtime that is left attached waits for good at its next new thread.
      await assertBeats();
    }
  });

  it('finds a process by the name of its dll, in a TMPDIR of its own', async function () {
    skipOn(this, 'qemu', hiddenCommandLine);
    const { pid, name } = await runTicker({ env: { TMPDIR: temporaryDirectory() } });
    assert.equal((await attach({ processName: name })).pid, pid);
  });

  it('ends the process when asked to, and clears up after it', async () => {
    const { pid } = await runTicker();
    const program = await attach({ processId: pid });
    await program.client.request('disconnect', { terminateDebuggee: true });
    assert.ok(!isRunning(pid));
    assert.deepEqual(leftoversOf(pid), []);
  });

  it('ends the session when the process ends', async () => {
    const { pid } = await runTicker();
    const program = await attach({ processId: pid });
    process.kill(pid, 'SIGKILL');
    await program.waitForEvent('terminated');
    assert.deepEqual(program.events('exited'), []);
  });

  it('resumes a process that waits for a diagnostics tool, and catches its first line', async () => {
    const { dll } = await compile('Launched');
    const { client } = await initializedSession();
    const isListed = async (pid: number) =>
      (await client.request('sharpstep/processes', {})).processes.some((listed) => listed.pid === pid);
    const { pid } = run('dotnet', [dll, 'tick'], { DOTNET_DefaultDiagnosticPortSuspend: '1' });
    assert.ok(await eventually(() => isListed(pid)));
    assert.equal((await attach({ processId: pid }, 'entry')).marker, 'entry');
  });

  it('lists the processes that can be attached to, with their command lines', async function () {
    skipOn(this, 'qemu', hiddenCommandLine);
    const { pid, name } = await runTicker();
    const others = [run(nativeProgram, []), await runTicker({ env: { DOTNET_EnableDiagnostics: '0' } })];
    const { client } = await initializedSession();
    const { processes } = await client.request('sharpstep/processes', {});
    const ours = processes.filter((listed) => [pid, ...others.map((other) => other.pid)].includes(listed.pid));
    assert.deepEqual(
      ours.map((listed) => [listed.pid, listed.name]),
      [[pid, name]],
    );
    assert.match(ours[0].commandLine, /^dotnet \S+\.dll tick "\S+tick count"$/);
  });

  it("lists a folder's own program before newer ones", async function () {
    skipOn(this, 'qemu', hiddenCommandLine);
    const { dll } = await compile('Launched');
    const folder = temporaryDirectory();
    fs.cpSync(path.dirname(dll), folder, { recursive: true });
    const { pid: own } = run('dotnet', [path.join(folder, path.basename(dll)), 'tick']);
    const { client } = await initializedSession();
    const pids = async (folders?: string[]) =>
      (await client.request('sharpstep/processes', { folders })).processes.map(({ pid }) => pid);
    assert.ok(await eventually(async () => (await pids()).includes(own)));
    const { pid: newer } = await runTicker();
    assert.equal((await pids([folder]))[0], own);
    assert.deepEqual(
      (await pids()).filter((pid) => pid === own || pid === newer),
      [newer, own],
    );
  });
});

describe('an attach that cannot work', () => {
  it('says that no process is named, or that the named one does not exist', async () => {
    assert.match(await refusalOf('attach', {}), /Set "processId" or "processName"/);
    assert.match(await refusalOf('attach', { processId: '${command:pick}' }), /must be a whole number/);
    assert.match(await refusalOf('attach', { processId: 2 ** 30 }), /no process 1073741824/);
    assert.match(await refusalOf('attach', { processName: 'NoSuchProgram' }), /No process is named "NoSuchProgram"/);
  });

  it('lists the candidates when several processes have the name', async function () {
    skipOn(this, 'qemu', hiddenCommandLine);
    const twins = [await runTicker(), await runTicker()];
    const message = await refusalOf('attach', { processName: twins[0].name });
    for (const { pid } of twins) assert.match(message, new RegExp(`^  ${pid}  dotnet `, 'm'));
  });

  it('says that a process is not .NET', async () => {
    assert.match(
      await refusalOf('attach', { processId: run(nativeProgram, []).pid }),
      new RegExp(`\\(${nativeProgram}\\) is not a .NET process`),
    );
  });

  it('says that diagnostics are off', async () => {
    const { pid } = await runTicker({ env: { DOTNET_EnableDiagnostics: '0' } });
    assert.match(await refusalOf('attach', { processId: pid }), /DOTNET_EnableDiagnostics=0/);
  });

  it('says that another debugger has it, and does not disturb that one', async () => {
    const { pid } = await runTicker();
    const first = await attach({ processId: pid, share: false });
    assert.match(await refusalOf('attach', { processId: pid }), /already being debugged/);
    await first.continue();
    assert.equal(first.marker, 'tick');
  });

  it("says that another user's process is not permitted", async function () {
    skipOn(this, 'qemu', 'its namespace has only one user');
    skipOn(this, 'win32', 'a process cannot change its user');
    // Only root can be two users. The check runs in this process, as nobody else may be able to read the adapter's files.
    if (process.geteuid?.() !== 0) this.skip();
    const configuration = readAttachConfiguration({ processId: (await runTicker()).pid }, assert.fail);
    process.seteuid?.('nobody');
    const attempt = findDebuggee(configuration, new Launchers()).finally(() => process.seteuid?.(0));
    await assert.rejects(attempt, /is not permitted/);
  });
});
