import assert from 'node:assert/strict';
import { debug, eventually, isRunning, needsToStopLoops, type Program, start } from '../../support';

const run = async (program: Program, expression: string, signal?: AbortSignal): Promise<string> =>
  (await program.client.request('evaluate', { expression, context: 'repl', frameId: program.topFrame.id }, signal))
    .result;

async function cancelOnceStarted(program: Program, expression: string): Promise<string> {
  const cancellation = new AbortController();
  const [result] = await Promise.all([
    run(program, expression, cancellation.signal),
    program.waitForOutput('started').then(() => cancellation.abort()),
  ]);
  return result;
}

async function assertGoesOn(program: Program): Promise<void> {
  assert.equal(await program.runToEnd(), 0);
  assert.match(program.output.stdout, /^done 42$/m);
}

describe('a call that does not simply return', () => {
  it('leaves the other threads where they are while it does not wait for them', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    await run(program, 'MayLeave.Release()');
    await run(program, 'Console.Out.Flush()');
    assert.equal(await program.valueOf('effects'), '0');
  });

  it('gets the lock that another thread holds, and gives that thread new frames', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready', client: { supportsInvalidatedEvent: true } });
    const { threads } = await program.client.request('threads', {});
    const threadId = threads.find(({ name }) => name.includes('holder'))?.id;
    const frameInHold = async () => (await program.stack({ threadId })).find(({ name }) => name.includes('Hold'))?.id;
    const before = await frameInHold();
    assert.equal(await run(program, 'Locked()'), '"got it"');
    assert.ok((await program.waitForEvent('invalidated')).areas?.includes('stacks'));
    await program.waitForOutput('other threads were let run');
    await assert.rejects(
      program.client.request('evaluate', { expression: 'entered', frameId: before }),
      /no longer on its stack/,
    );
    assert.notEqual(await frameInHold(), before);
    await assertGoesOn(program);
  });

  it('keeps the stop of a thread that comes to a breakpoint meanwhile, even if it waits for that thread', async function () {
    needsToStopLoops(this);
    const program = await debug('calls/Blocking', { breakAt: ['ready', 'leaving'] });
    await assert.rejects(
      run(program, 'Spin()'),
      /timed out after 5 seconds.*may have been waiting for thread \d+, which has come to a stop/,
    );
    await program.continue();
    assert.deepEqual([program.marker, await program.valueOf('effects')], ['leaving', '0']);
    await assertGoesOn(program);
  });

  it('keeps the stop of a thread that throws meanwhile, and lets it catch what it will', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready', exceptionFilters: ['user-unhandled'] });
    assert.equal(await run(program, 'LetThrow()'), '"caught"');
    await program.continue();
    assert.equal(program.marker, 'careless');
    const { breakMode } = await program.client.request('exceptionInfo', { threadId: program.threadId });
    assert.equal(breakMode, 'userUnhandled');
    await assertGoesOn(program);
  });

  for (const trigger of [{ logMessage: 'leaving with {effects}' }, { condition: 'effects > 0' }]) {
    it(`lets another thread pass a ${Object.keys(trigger)[0]}`, async () => {
      const program = await debug('calls/Blocking', { breakAt: ['ready', { marker: 'leaving', ...trigger }] });
      assert.equal(await run(program, 'Locked()'), '"got it"');
      await assertGoesOn(program);
      assert.equal(program.output.console.match(/leaving with 0/g)?.length, trigger.logMessage && 1);
    });
  }

  it('does not stop in the tasks that it waits for', async () => {
    const breakAt = ['ready', 'on-pool', 'on-new-thread', 'resumed'];
    const program = await debug('calls/Blocking', { breakAt, exceptionFilters: ['user-unhandled'] });
    assert.equal(await run(program, 'OnPool()'), '1');
    assert.equal(await run(program, 'OnNewThread()'), '2');
    await assert.rejects(run(program, 'FailLater().Result'), /too late/);
    await assertGoesOn(program);
  });

  it('is aborted at the time limit that a launch key sets', async function () {
    needsToStopLoops(this);
    const launch = { expressionEvaluationOptions: { callTimeout: 3 } };
    const program = await debug('calls/Blocking', { breakAt: 'ready', launch });
    await assert.rejects(run(program, 'Endless()'), /Endless timed out after 3 seconds and was aborted.*callTimeout/);
    assert.equal(await run(program, 'Depth(1000)'), '1000');
    await assertGoesOn(program);
  });

  it('is aborted when it is cancelled', async function () {
    needsToStopLoops(this);
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    await assert.rejects(cancelOnceStarted(program, 'Endless()'), /was cancelled and was aborted/);
    await assertGoesOn(program);
  });

  it('says that it cannot be aborted, and lets the user view and continue', async () => {
    const program = await debug('calls/Blocking', { breakAt: ['ready', 'done'] });
    await assert.rejects(run(program, 'Wait()'), /could not be aborted/);
    assert.equal((await program.stack())[0].name, program.topFrame.name);
    assert.equal(await program.valueOf('mine'), '42');
    await assert.rejects(run(program, 'OnPool()'), /still in an earlier call/);
    await assert.rejects(program.stepOver(), /Continue instead/);
    await program.resume();
    await program.client.request('evaluate', { expression: 'rescue', context: 'repl' });
    await program.nextStop();
    assert.equal(program.marker, 'done');
    await assertGoesOn(program);
  });

  it('does not hold up a disconnect', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    const call = assert.rejects(run(program, 'Wait()'));
    await program.waitForOutput('started');
    await program.end();
    await call;
  });

  it('is given up for a detach, after which the program goes on', async function () {
    needsToStopLoops(this);
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    const { pid = 0 } = program;
    const call = assert.rejects(run(program, 'Endless()'), /cancelled/);
    await program.waitForOutput('started');
    await program.client.request('disconnect', { terminateDebuggee: false });
    await call;
    assert.ok(await eventually(() => !isRunning(pid)));
  });

  it('is not run if it would overflow the stack', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    await assert.rejects(program.valueOf('Recursing'), /recurses without end/);
    await assertGoesOn(program);
  });

  it('fails when it ends the program', async () => {
    const program = await debug('calls/Blocking', { breakAt: 'ready' });
    await assert.rejects(run(program, 'Quit()'), /ended during the call/);
    assert.equal((await program.waitForEvent('exited')).exitCode, 3);
  });
});

describe('calls outside a stop at a breakpoint', () => {
  it('run for a condition and a logpoint', async () => {
    const program = await debug('calls/Orders', { breakAt: 'order', when: 'Audit.IsDue(id)' });
    assert.equal(await program.valueOf('id'), '3');
    await program.setBreakpoints({ marker: 'order', logMessage: '{id} is in {Audit.Where("/")}' });
    await program.resume();
    await program.waitForOutput('4 is in /');
    await program.waitForOutput('audits 4');
  });

  it('lose no hit of a condition that many threads come to at once', async () => {
    const program = await debug('calls/Workers', { breakAt: 'work', when: 'IsLast(round)' });
    const seen = [await program.valueOf('worker')];
    while (seen.length < 4) {
      await program.continue();
      seen.push(await program.valueOf('worker'));
    }
    assert.deepEqual(seen.sort(), ['0', '1', '2', '3']);
    assert.equal(await program.runToEnd(), 0);
    assert.equal(program.output.stdout, '20 asked\n');
  });

  it('do not end a step that passes their condition', async () => {
    const breakAt = ['audit', { marker: 'in-audit', condition: 'Directory.Exists("/no/such/folder")' }];
    const program = await debug('calls/Orders', { breakAt });
    await program.stepOver();
    assert.deepEqual([program.stopped.reason, program.marker], ['step', 'audited']);
  });

  it('run at an exception, which stays the one that is thrown', async () => {
    const program = await debug('calls/Orders', { exceptionFilters: ['all'] });
    await assert.rejects(run(program, 'File.ReadAllText("/no/such/file")'), /DirectoryNotFoundException/);
    assert.equal(await run(program, 'Audit.Where("/") + $exception.Message'), '"/late"');
    await program.resume();
    await program.waitForOutput('sleeping');
  });

  it('say that optimized code is why they cannot run', async () => {
    const program = await debug('calls/Calls', { breakAt: 'ready', compile: { optimize: true } });
    await assert.rejects(run(program, 'Fail()'), /Calls.dll is optimized/);
  });

  it("say that a condition's change is lost in optimized code", async () => {
    const program = await debug('calls/Calls', {
      breakAt: 'ready',
      when: 'Echo<int>(1) == 1',
      compile: { optimize: true },
    });
    assert.equal(program.marker, 'ready');
    const notices = program.events('output').filter(({ output }) => output.includes('has no effect on the program'));
    assert.equal(notices.length, 1);
  });

  it('say why they cannot run after a pause, where viewing and plain writes work', async () => {
    const program = await start('calls/Orders', { launch: { justMyCode: false } });
    await program.waitForOutput('sleeping');
    await eventually(async () => {
      await program.pause();
      return program.topFrame.name.includes('Sleep') || program.resume().then(() => false);
    });
    const frameIndex = (await program.stack()).findIndex(({ source }) => source?.name === 'Orders.cs');
    const enter = async (line: string) => (await program.evaluate(line, { context: 'repl', frameIndex })).result;
    for (const line of ['state.Next()', 'state.HasHome', 'state.Text = "new"']) {
      await assert.rejects(enter(line), /none can run now: thread \d+ was paused in a sleep/);
    }
    assert.equal(
      await program.valueOf('state.Next()', frameIndex),
      `2 (no effect: no code can run now, so the program was not changed)`,
    );
    assert.equal(await program.valueOf('state.Number.CompareTo(0)', frameIndex), '1');
    assert.deepEqual([await enter('state.Number = 5'), await enter('state.Text = state.Other')], ['5', '"other"']);
  });
});
