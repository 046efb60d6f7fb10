import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../../adapter/errors/client';
import {
  compile,
  debug,
  eventually,
  exitCodes,
  isOn,
  isRunning,
  needsAid,
  needsToEndOverflows,
  type Program,
  type Session,
  start,
} from '../../support';
import { initializedSession, leftoversOf } from '../../support/launching';
import { spoiledHeap } from './spoiled-heap';

const before = (work: string) =>
  debug('faults/Faults', { breakAt: 'before', launch: { args: [work] }, adapter: spoiledHeap });
const call = (program: Program, expression: string) => program.evaluate(expression, { context: 'repl' });
const signal = (session: Session, name: NodeJS.Signals) => process.kill(Number(session.pid), name);

/** Passes for a response of either kind, and fails if the adapter ends without one. */
const answered = (request: Promise<unknown>): Promise<unknown> =>
  request.catch((error: Error) => assert.ok(error instanceof Refusal && !/of its own/.test(error.message), error));

function askEverything({ client, mainThreadId: threadId }: Session): Promise<unknown> {
  const requests = [
    client.request('threads', {}),
    client.request('pause', { threadId }),
    client.request('stackTrace', { threadId }),
    client.request('evaluate', { expression: 'args' }),
    client.request('setFunctionBreakpoints', { breakpoints: [{ name: 'Label' }] }),
    client.request('next', { threadId }),
    client.request('modules', {}),
  ];
  return Promise.all(requests.map(answered));
}

async function assertEndsCleanly(session: Session): Promise<void> {
  await session.client.request('disconnect', {});
  assert.deepEqual(await session.client.closed, { code: 0, signal: null });
  assert.equal(session.client.stderr, '');
  assert.equal(session.events('terminated').length, 1);
  assert.ok(!isRunning(Number(session.pid)));
  assert.deepEqual(leftoversOf(session.pid), []);
}

/** Each brings a program to one moment. `pending` is a request that is under way then. */
const moments: Record<string, () => Promise<{ session: Session; pending?: Promise<unknown> }>> = {
  async 'before it has run'() {
    const session = await initializedSession();
    await session.client.request('launch', { program: (await compile('faults/Faults')).dll, args: ['Spin'] });
    return { session };
  },
  'while it starts': async () => ({ session: await start('faults/Faults', { launch: { args: ['Spin'] } }) }),
  'at a stop': async () => ({ session: await before('Spin') }),
  async 'in a step'() {
    const session = await before('Spin');
    await session.client.request('next', { threadId: session.threadId });
    await session.waitForOutput('spinning');
    return { session };
  },
  async 'in a call'() {
    const session = await before('Spin');
    const pending = answered(call(session, 'Spin()'));
    await session.waitForOutput('spinning');
    return { session, pending };
  },
};

describe('a program that is killed', () => {
  for (const [moment, reach] of Object.entries(moments)) {
    it(`${moment} is reported, and every request is answered`, async () => {
      const { session, pending } = await reach();
      const asked = askEverything(session);
      signal(session, 'SIGKILL');
      await Promise.all([pending, asked, askEverything(session)]);
      assert.equal((await session.waitForEvent('exited')).exitCode, exitCodes.killed);
      assert.match(session.output.console, isOn('win32') ? /exited with code 1/ : /ended by SIGKILL/);
      await askEverything(session);
      await assertEndsCleanly(session);
    });
  }
});

describe('a program that is frozen', () => {
  for (const [moment, reach] of Object.entries(moments)) {
    it(`${moment} is reported, every request is answered, and it can be ended`, async function () {
      needsAid(this, 'signals');
      const { session, pending } = await reach();
      signal(session, 'SIGSTOP');
      await Promise.all([pending, askEverything(session), session.waitForOutput('frozen by a signal')]);
      await assertEndsCleanly(session);
    });
  }

  it('shows its variables, and makes the step that was asked for once it thaws', async function () {
    needsAid(this, 'signals');
    const program = await before('Collections');
    signal(program, 'SIGSTOP');
    await program.waitForOutput('frozen by a signal');
    assert.equal(await program.valueOf('args[0]'), '"Collections"');
    const { threadId } = program;
    const moves = [program.client.request('stepIn', { threadId }), program.client.request('continue', { threadId })];
    await Promise.all(moves.map((move) => assert.rejects(move, /kill -CONT/)));
    signal(program, 'SIGCONT');
    await program.waitForEvent('continued');
    await program.nextStop();
    assert.equal(program.topFrame.name, 'Faults.Collections()');
    await program.waitForOutput('no longer frozen');
  });
});

describe('a program that ends itself', () => {
  const crashes = isOn('win32')
    ? { Segfault: [0xc0000005 | 0], Abort: [3, 0xc0000409 | 0] }
    : { Segfault: [134, 139], Abort: [134] };
  const endings = { ...crashes, Exit: [3], ExitNatively: [4], Overflow: [exitCodes.overflow] };
  const ways: Record<string, (program: Program, work: string) => Promise<unknown>> = {
    step: ({ client, threadId }) => client.request('next', { threadId }),
    call: (program, work) => assert.rejects(call(program, `${work}()`), Refusal),
  };
  for (const [work, expected] of Object.entries(endings)) {
    for (const [way, begin] of Object.entries(ways)) {
      it(`by ${work} in a ${way} is reported`, async function () {
        if (work === 'Overflow') needsToEndOverflows(this);
        const program = await before(work);
        await begin(program, work);
        // A crash that the runtime knows of stops first.
        const hasEnded = async () => {
          await answered(program.client.request('continue', { threadId: program.threadId }));
          return program.events('exited').length > 0;
        };
        assert.ok(await eventually(hasEnded), 'The program did not end.');
        const [{ exitCode }] = program.events('exited');
        assert.ok(expected.includes(exitCode), program.output.console);
        await assertEndsCleanly(program);
      });
    }
  }
});

describe('a thread that ends in a step', () => {
  it('leaves a program that can be paused', async () => {
    const program = await debug('faults/Faults', {
      breakAt: 'brief',
      launch: { args: ['Brief'] },
      adapter: spoiledHeap,
    });
    const { threadId } = program;
    await program.client.request('stepOut', { threadId });
    await program.waitForEvent('thread', (event) => event.threadId === threadId && event.reason === 'exited');
    await program.waitForOutput('spinning');
    assert.equal((await program.pause()).reason, 'pause');
    await assertEndsCleanly(program);
  });
});

describe('a native call that never returns', () => {
  it('costs no request its answer, and does not hold up the end', async () => {
    const program = await start('faults/Faults', { launch: { args: ['Wedge'] } });
    await program.waitForOutput('wedging');
    await assert.rejects(async () => {
      // A pause can still come before the thread is stuck.
      for (;;) {
        await program.pause();
        await program.resume();
        await delay(200);
      }
    }, /has not answered/);
    await program.waitForOutput('has not answered');
    await askEverything(program);
    await assertEndsCleanly(program);
  });
});
