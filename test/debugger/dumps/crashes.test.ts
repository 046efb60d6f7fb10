import assert from 'node:assert/strict';
import path from 'node:path';
import { compile, debug, type Fixture, type Program, sharpstep, skipOn, temporaryDirectory } from '../../support';
import { Agent } from '../../support/agent';
import { setUpOnce } from '../../support/cleanup';
import { crashDump, dumpType, needsDumps, openDump } from '../../support/dumps';

describe('a dump', () => {
  let fixture: Fixture;
  const crashed = async (how: string, type?: 'mini') =>
    openDump(await crashDump(['dotnet', fixture.dll, how], type), fixture);
  before(async function () {
    needsDumps(this);
    fixture = await compile('dumps/Crash');
  });

  describe('of an unhandled exception', () => {
    let program: Program;
    let file: string;
    setUpOnce(async () => {
      file = await crashDump(['dotnet', fixture.dll, 'throw'], dumpType, { SHOP_NAME: 'Corner=shop' });
      program = await openDump(file, fixture);
    });

    it('stops at the throw, with the exception and its cause', async () => {
      const { reason, description, text } = program.stopped;
      assert.deepEqual([reason, description], ['exception', 'Unhandled exception']);
      assert.equal(text, 'System.InvalidOperationException: Ada cannot pay.');
      assert.equal(program.marker, 'throw');
      assert.equal(program.markerOf(await program.frame(1)), 'check-out');
      const { breakMode, details } = await program.client.request('exceptionInfo', { threadId: program.threadId });
      assert.equal(breakMode, 'unhandled');
      assert.equal(details?.innerException?.[0].message, 'The bank is slow.');
      assert.deepEqual(program.events('process'), [{ name: 'Crash', isLocalProcess: false, startMethod: 'attach' }]);
      assert.deepEqual(program.events('output'), []);
    });

    it('shows locals, statics, getters and the variables that the program started with', async () => {
      const { left, extra } = await program.locals();
      assert.deepEqual([left, extra], ['4', '(1.5, "half")']);
      const watches = {
        'order.Total': '12',
        'Stock["tea"]': '7',
        turn: '9',
        '$exception.InnerException.Message': '"The bank is slow."',
        'Environment.GetEnvironmentVariable("SHOP_NAME")': '"Corner=shop"',
      };
      for (const [watch, text] of Object.entries(watches)) assert.equal(await program.valueOf(watch), text, watch);
    });

    it('finds the deadlock and the suspended calls', async () => {
      const { threads } = await program.client.request('threads', {});
      assert.ok(threads.some(({ name }) => name === 'Cashier (deadlock: waits for a lock held by Stocker)'));
      const { chains, blockedThreads } = await program.client.request('sharpstep/tasks', {});
      assert.deepEqual(
        blockedThreads.map(({ isDeadlocked }) => isDeadlocked),
        [true, true],
      );
      assert.deepEqual([chains[0].count, program.markerOf(chains[0].stackFrames[0])], [7, 'deliver']);
    });

    it('is summed up by `sharpstep dump`', async () => {
      const { stdout, stderr, process } = await sharpstep(['dump', file]);
      assert.deepEqual([stderr, process.exitCode], ['', 0]);
      const at = (marker: string) => `in Crash.cs:${fixture.marker(marker).line}`;
      const parts = [
        'Crash: Unhandled exception\nSystem.InvalidOperationException: Ada cannot pay.\n  ---> System.TimeoutException: The bank',
        `${at('throw')}\n      > throw new InvalidOperationException(`,
        '      order = Order { Customer = "Ada", Prices = { 3, 4, 5 }, Total = 12',
        '  Cashier (deadlock: waits for a lock held by Stocker), on object\n',
        `${at('second-lock')}\n        > lock (second)`,
        'Suspended async calls: 8\n  7 wait',
        at('deliver'),
        'Largest types\n',
      ];
      for (const part of parts) assert.ok(stdout.includes(part), `${part}\nis not in\n${stdout}`);
    });

    it('is summed up as JSON', async () => {
      const [{ crash, exception, thread, deadlocks, chains, types }] = (await sharpstep(['dump', file, '--json']))
        .records;
      assert.deepEqual([crash, exception.inner[0].message], ['Unhandled exception', 'The bank is slow.']);
      const [{ file: source, line, locals }] = thread.stack;
      assert.deepEqual([source, line, locals.left], [fixture.sources[0], fixture.marker('throw').line, '4']);
      assert.deepEqual([deadlocks.length, chains[0].count], [2, 7]);
      assert.equal(types.length, 10);
      assert.ok(types.some(({ name, count }: { name: string; count: number }) => name === 'string' && count > 10));
    });

    it('is opened by an agent', async () => {
      const agent = await Agent.connect();
      const { exception, location, locals } = await agent.call('debug_open_dump', { dumpPath: file });
      assert.deepEqual([exception.message, location.line], ['Ada cannot pay.', fixture.marker('throw').line]);
      assert.deepEqual(locals.at(-1), { name: 'left', value: '4' });
      assert.match(await agent.refusal('debug_continue'), /A dump can only be inspected/);
      assert.equal((await agent.call('debug_tasks')).isDeadlocked, true);
      assert.match(await agent.refusal('debug_open_dump', { dumpPath: fixture.dll }), /neither a Linux core dump nor/);
    });

    it('refuses in words what needs a live program', async () => {
      const { client, threadId, topFrame } = program;
      const cannot = /A dump can only be inspected/;
      for (const command of ['continue', 'next', 'stepIn', 'stepOut', 'pause'] as const)
        await assert.rejects(client.request(command, { threadId }), cannot, command);
      await assert.rejects(client.request('gotoTargets', { source: topFrame.source ?? {}, line: 1 }), cannot);
      await assert.rejects(client.request('setExpression', { expression: 'left', value: '1' }), /dump|only be read/);
      await assert.rejects(
        client.request('sharpstep/saveDump', { path: path.join(temporaryDirectory(), 'x') }),
        cannot,
      );
      await assert.rejects(program.evaluate('order.Ring()', { context: 'repl' }), /dump|only be read/);
      const [{ verified, message }] = await program.setBreakpoints('throw');
      assert.deepEqual([verified, message], [false, 'This is a dump, in which no code runs.']);
      assert.equal(await program.valueOf('left'), '4');
    });
  });

  it('tells which reference was null', async () => {
    const program = await crashed('null');
    assert.equal(program.marker, 'null');
    assert.match(program.stopped.text ?? '', /^System.NullReferenceException: .*order\.Customer/);
  });

  it('of an async Main is summed up with the line that threw, which has left the stack', async () => {
    const { stdout } = await sharpstep(['dump', await crashDump(['dotnet', fixture.dll, 'main'])]);
    assert.match(
      stdout,
      new RegExp(`Ada cannot pay.\\n  at Shop.Charge.*Crash.cs:line ${fixture.marker('throw').line}\\n +> throw new`),
    );
  });

  it('stops at a call of FailFast', async () => {
    const program = await crashed('fail');
    assert.match(program.stopped.text ?? '', /FailFast/);
    assert.ok((await program.stack()).some((frame) => program.markerOf(frame) === 'fail'));
  });

  it('stops in a stack that has overflowed', async function () {
    skipOn(this, 'wine', 'the program hangs as it overflows');
    const program = await crashed('overflow');
    assert.equal(program.stopped.description, 'Stack overflow');
    assert.equal(program.markerOf(await program.frame(1)), 'recur');
  });

  it('names the signal of a crash in native code', async function () {
    skipOn(this, 'win32', 'the fixture calls libc');
    const program = await crashed('native');
    assert.equal(program.stopped.text, 'Crash: The program was ended by SIGABRT on this thread.');
    assert.ok((await program.stack()).some((frame) => program.markerOf(frame) === 'native'));
  });

  it('says that it has no heap, and shows what it has', async function () {
    skipOn(this, 'wine', 'only a full dump has what the runtime needs');
    const program = await crashed('throw', 'mini');
    assert.match(program.events('output')[0].output, /written without the heap/);
    assert.equal(program.marker, 'throw');
    assert.equal(await program.valueOf('left'), '4');
    await assert.rejects(program.valueOf('Stock["tea"]'), /written without the heap/);
    await assert.rejects(program.client.request('sharpstep/tasks', {}), /written without the heap/);
    assert.doesNotMatch(JSON.stringify([await program.locals(0), await program.locals(1)]), /corrupt/);
  });

  it('is saved at a stop, opens there, and leaves the program unharmed', async () => {
    const live = await debug(fixture, { breakAt: ['check-out', 'throw'], launch: { args: ['throw'] } });
    const file = path.join(temporaryDirectory(), '100%p.dmp');
    const saved = await live.client.request('sharpstep/saveDump', { path: file, type: dumpType });
    const dumped = await openDump(saved.path, fixture);
    assert.deepEqual([dumped.stopped.reason, dumped.threadId], ['breakpoint', live.threadId]);
    const outline = async (program: Program) => (await program.stack()).map(({ name, line }) => `${name}:${line}`);
    assert.deepEqual(await outline(dumped), await outline(live));
    assert.deepEqual(await dumped.locals(), await live.locals());

    const nowhere = path.join(file, 'below.dmp');
    await assert.rejects(live.client.request('sharpstep/saveDump', { path: nowhere }), /could not be written: ./);
    await live.continue();
    assert.equal(live.marker, 'throw');
    assert.doesNotMatch(live.output.console, /frozen/);
  });
});
