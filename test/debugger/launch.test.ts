import assert from 'node:assert/strict';
import fs from 'node:fs';
import { EOL } from 'node:os';
import path from 'node:path';
import { compile, debug, isOn, skipOn, start, temporaryDirectory } from '../support';
import { executable } from '../support/dotnet';
import { folderWith, initializedSession, surroundingsOf } from '../support/launching';

describe('launching a program', () => {
  it('passes arguments untouched by any shell', async () => {
    const args = [
      'two words',
      '',
      '$HOME',
      '*',
      '"quoted"',
      "it's",
      'back\\slash',
      '; echo',
      'line\nbreak',
      '世界',
      'a b\\',
      '\\"',
      '%PATH%',
      '^&',
    ];
    assert.deepEqual((await surroundingsOf({ args })).args, args);
  });

  it('splits arguments given as one command line', async () => {
    assert.deepEqual((await surroundingsOf({ args: 'one "two words" $HOME' })).args, ['one', 'two words', '$HOME']);
  });

  it('sets the working folder, and adds and removes variables', async () => {
    const cwd = temporaryDirectory();
    const adapter = { env: { KEPT: 'yes', DROPPED: 'yes', ELECTRON_RUN_AS_NODE: '1' } };
    const seen = await surroundingsOf({ cwd, env: { ADDED: 'a=b c', DROPPED: null } }, { adapter });
    assert.equal(seen.cwd, cwd);
    assert.deepEqual(
      ['KEPT', 'ADDED', 'DROPPED', 'ELECTRON_RUN_AS_NODE'].map((name) => seen.env[name]),
      ['yes', 'a=b c', undefined, undefined],
    );
  });

  it("bears Neovim's empty env, and starts in the program's folder", async () => {
    const { cwd } = await surroundingsOf({ env: [], type: 'sharpstep', request: 'launch', name: 'Run' });
    assert.equal(cwd, (await compile('Launched')).directory);
  });

  it('debugs although the inherited environment turns diagnostics off', async () => {
    const env = { DOTNET_EnableDiagnostics: '0', COMPlus_EnableDiagnostics_Debugger: '0' };
    assert.equal((await debug('Launched', { breakAt: 'describe', adapter: { env } })).marker, 'describe');
  });

  it('debugs a program that has a TMPDIR of its own', async () => {
    const launch = { env: { TMPDIR: temporaryDirectory() } };
    assert.equal((await debug('Launched', { breakAt: 'describe', launch })).marker, 'describe');
  });

  it('never runs a dotnet that lies in the working folder', async () => {
    const cwd = folderWith({ [executable('dotnet')]: '#!/bin/sh\nexit 9' });
    fs.chmodSync(path.join(cwd, executable('dotnet')), 0o755);
    assert.equal(
      (await surroundingsOf({ cwd, env: { PATH: ['.', '', ''].join(path.delimiter) } }, { adapter: { cwd } })).cwd,
      cwd,
    );
  });

  it('takes dotnet itself as the program', async () => {
    const { dll } = await compile('Launched');
    assert.deepEqual((await surroundingsOf({ program: 'dotnet', args: [dll, 'x'] })).args, ['x']);
  });

  it("passes none of the adapter's files or ignored signals to the program", async function () {
    skipOn(this, 'win32', 'it has neither signals nor descriptors');
    const program = await debug('Launched', { breakAt: 'entry' });
    const status = fs.readFileSync(`/proc/${program.pid}/status`, 'utf8');
    const brokenPipe = 1n << 12n; // The runtime ignores it by itself.
    assert.equal(BigInt(`0x${/SigIgn:\s*(\w+)/.exec(status)?.[1]}`) & 0x7fffffffn & ~brokenPipe, 0n);
    assert.match(fs.readlinkSync(`/proc/${program.pid}/fd/1`), /^pipe:/);
    const launcher = /PPid:\s*(\d+)/.exec(status)?.[1];
    const files = fs
      .readdirSync(`/proc/${program.pid}/fd`)
      .map((fd) => fs.readlinkSync(`/proc/${program.pid}/fd/${fd}`));
    assert.ok(!files.includes(fs.readlinkSync(`/proc/${launcher}/fd/3`)));
  });

  it('runs when configurationDone comes before launch', async () => {
    const session = await initializedSession();
    await session.client.request('configurationDone', {});
    await session.client.request('launch', { program: (await compile('Launched')).dll, args: ['exit', '3'] });
    assert.equal((await session.waitForEvent('exited')).exitCode, 3);
  });

  it('warns of an unknown key, and suggests the nearest', async () => {
    assert.match((await surroundingsOf({ stopOnEntry: true })).console, /"stopOnEntry".*Did you mean "stopAtEntry"/);
  });

  it("logs the protocol's messages and each request's time on request", async () => {
    const logging = { elapsedTiming: true, diagnosticsLog: { protocolMessages: true } };
    const program = await debug('Launched', { breakAt: 'entry', launch: { logging } });
    await program.waitForOutput(/^stackTrace took \d+\.\d ms\.$/m);
    assert.match(program.output.console, /^-> .*"event":"stopped"/m);
    assert.match(program.output.console, /^<- .*"command":"stackTrace"/m);
    assert.doesNotMatch(program.output.console, /"event":"output"/);
  });

  it('stops at no breakpoint without debugging', async () => {
    const program = await start('Launched', { breakAt: 'exit', launch: { noDebug: true, args: ['exit', '4'] } });
    assert.equal(await program.runToEnd(), 4);
    assert.equal(program.output.stderr, 'leaving\n');
  });

  it('takes env over envFile over the profile over what it inherits', async () => {
    const environmentVariables = { A: 'profile', B: 'profile', C: 'profile' };
    const profile = { commandName: 'Project', commandLineArgs: 'from "the profile"', environmentVariables };
    const cwd = folderWith({
      'Properties/launchSettings.json': JSON.stringify({ profiles: { Local: profile } }),
      '.env': 'A=file\nB=file',
    });
    const adapter = { env: { A: 'inherited', B: 'inherited', C: 'inherited', D: 'inherited' } };
    const { env, args } = await surroundingsOf({ cwd, envFile: '.env', env: { A: 'env' } }, { adapter });
    assert.deepEqual([env.A, env.B, env.C, env.D], ['env', 'file', 'profile', 'inherited']);
    assert.deepEqual(args, ['from', 'the profile']);
  });

  it("minds the case of a variable's name only where the system does", async () => {
    const profile = { commandName: 'Project', environmentVariables: { Tone: 'profile' } };
    const cwd = folderWith({
      'Properties/launchSettings.json': JSON.stringify({ profiles: { Local: profile } }),
      '.env': 'TONE=file',
    });
    const launch = { cwd, envFile: '.env', env: { Tone: 'env', gone: null } };
    const { env } = await surroundingsOf(launch, { adapter: { env: { tone: 'inherited', GONE: 'inherited' } } });
    assert.deepEqual(
      Object.fromEntries(Object.entries(env).filter(([name]) => /^(tone|gone)$/i.test(name))),
      isOn('win32') ? { Tone: 'env' } : { Tone: 'env', TONE: 'file', tone: 'inherited', GONE: 'inherited' },
    );
  });
});

describe("a program's streams", () => {
  it('delivers characters that are split between reads, and Debug.WriteLine, before the exit', async () => {
    const program = await debug('Launched', { launch: { args: ['split'] } });
    assert.equal(program.output.stdout, 'héllo 世界 🎉\n');
    const order = program.log.map(({ event, body }) => (event === 'output' ? body.output : event));
    assert.ok(order.includes('from Debug\n'));
    assert.deepEqual(order.slice(-2), ['exited', 'terminated']);
  });

  it('delivers all output before a stop', async () => {
    const program = await debug('Launched', { breakAt: 'flooded', launch: { args: ['flood'] } });
    const beforeStop = program.log.slice(
      0,
      program.log.findIndex(({ event }) => event === 'stopped'),
    );
    const printed = beforeStop.map(({ event, body }) =>
      event === 'output' && body.category === 'stdout' ? body.output : '',
    );
    assert.equal(
      printed.join(''),
      `${Array.from({ length: 20_000 }, (_, line) => `line ${line}\n`).join('')}no newline`,
    );
  });

  for (const noDebug of [false, true]) {
    it(`gives lines typed in the console to the running program${noDebug ? ', without debugging' : ''}`, async () => {
      const program = await start('Launched', { launch: { args: ['echo'], noDebug } });
      await program.waitForOutput('ready');
      for (const expression of ['grüß dich', 'quit'])
        await program.client.request('evaluate', { expression, context: 'repl' });
      assert.equal(await program.runToEnd(), 0);
      assert.equal(program.output.stdout, 'ready\ngot grüß dich\n');
    });
  }

  it('copies output to targetOutputLogPath, and keeps the console quiet on request', async () => {
    const targetOutputLogPath = path.join(temporaryDirectory(), 'logs', 'out.txt');
    const logging = { programOutput: false, processExit: false };
    const program = await debug('Launched', { launch: { args: ['exit', '0'], targetOutputLogPath, logging } });
    assert.equal(fs.readFileSync(targetOutputLogPath, 'utf8'), `leaving${EOL}`);
    assert.deepEqual(program.output, { stdout: '', stderr: '', console: '' });
  });
});
