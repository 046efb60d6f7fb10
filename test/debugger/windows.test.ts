// What has no counterpart on Linux. The other tests cover Windows too.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { platform } from '../../adapter/platform';
import {
  afterTest,
  compile,
  debug,
  runtimeDirectory,
  runtimeEnvironment,
  skipOn,
  start,
  temporaryDirectory,
} from '../support';
import { refusalOf } from '../support/launching';
import { undebuggedRun } from '../support/undebugged';

function run(command: string, args: string[], env = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...runtimeEnvironment, ...env }, windowsHide: true });
  afterTest(() => child.kill());
  return child;
}

describe('on Windows', () => {
  before(function () {
    skipOn(this, 'linux', 'these are about Windows');
  });

  it('output keeps its line ends, and its letters in any code page', async () => {
    const program = await start('OnWindows', { launch: { args: ['code-page'] } });
    await program.waitForOutput('grüß 世界\n');
    let unchanged = '';
    program.client.onEvent(({ event, body }) => {
      if (event === 'output' && body.category === 'stdout') unchanged += body.output;
    });
    await program.client.request('sharpstep/input', { text: '\n' });
    assert.equal(await program.runToEnd(), 0);
    assert.equal(unchanged, 'grüß\r\n');
  });

  it('a path is the same in any case, and with either slash', async () => {
    const program = await debug('Basics', { launch: { stopAtEntry: true } });
    const { path: file, line } = program.fixture.marker('loop');
    const set = (path: string, ...lines: number[]) =>
      program.client.request('setBreakpoints', { source: { path }, breakpoints: lines.map((line) => ({ line })) });
    const ofVsCode = file[0].toLowerCase() + file.slice(1);
    for (const spelling of [ofVsCode, file.toUpperCase().replaceAll('\\', '/')]) {
      assert.equal((await set(spelling, line)).breakpoints[0].verified, true);
      await program.continue();
      assert.deepEqual([program.topFrame.source?.path, program.line], [spelling, line]);
      await set(spelling.toLowerCase());
    }
    assert.equal(await program.runToEnd(), 3);
  });

  it("a program has none of the variables that were lent to its runtime, and keeps the user's own", async () => {
    const name = 'DOTNET_JitEnableOptionalRelocs';
    for (const [env, seen] of [
      [{}, 'null'],
      [{ [name]: '1' }, '"1"'],
    ] as const) {
      const program = await debug('Basics', { breakAt: 'first', launch: { env } });
      assert.equal(await program.valueOf(`Environment.GetEnvironmentVariable("${name}")`), seen);
      assert.equal(await program.valueOf('Environment.GetEnvironmentVariable("PATH") != null'), 'true');
    }
  });

  it('only this user may open the pipe of a launcher in a terminal', async () => {
    const name = `sharpstep-${randomUUID()}`;
    const fixture = await compile('OnWindows');
    run(platform.launcher.executable, ['--terminal', name]);
    assert.equal(undebuggedRun(fixture, ['pipe-users', name]).stdout, 'this user\n');
  });

  it('a 32-bit app host is refused', async () => {
    const image = fs.readFileSync(path.join(runtimeDirectory, '..', '..', '..', 'dotnet.exe'));
    const header = image.readUInt32LE(0x3c);
    image.writeUInt16LE(0x14c, header + 4);
    // Where a 32-bit file would name its CLI header.
    image.writeUInt32LE(0, header + 232);
    const program = path.join(temporaryDirectory(), 'App.exe');
    fs.writeFileSync(program, image);
    assert.match(await refusalOf('launch', { program }), /App.exe is a 32-bit program. Sharpstep debugs 64-bit/);
  });

  it("a process that has loaded the .NET Framework's runtime is refused", async () => {
    const standIn = path.join(temporaryDirectory(), 'clr.dll');
    fs.copyFileSync(path.join(runtimeDirectory, 'System.IO.Compression.Native.dll'), standIn);
    const child = run('dotnet', [(await compile('OnWindows')).dll, 'load', standIn], { DOTNET_EnableDiagnostics: '0' });
    await once(child.stdout, 'data');
    assert.match(await refusalOf('attach', { processId: child.pid }), /is a .NET Framework program/);
  });

  it('a 32-bit process is refused', async function () {
    skipOn(this, 'wine', 'this Wine runs no 32-bit program');
    const child = run(path.join(process.env.SystemRoot ?? '', 'SysWOW64', 'cmd.exe'), []);
    await once(child.stdout, 'data');
    assert.match(await refusalOf('attach', { processId: child.pid }), /is a 32-bit process/);
  });

  it('a process with more rights is refused', async function () {
    skipOn(this, 'wine', 'it has no protected processes');
    const system = 4;
    assert.match(await refusalOf('attach', { processId: system }), /not permitted.*elevated/);
  });
});
