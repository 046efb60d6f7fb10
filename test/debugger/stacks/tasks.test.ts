import assert from 'node:assert/strict';
import type { TaskChain, Tasks } from '../../../adapter/client/protocol';
import { debugOnce, type Program, runtimeMajor, start } from '../../support';
import { localsOf, outline } from './outline';

const tasksOf = (program: Program, signal?: AbortSignal): Promise<Tasks> =>
  program.client.request('sharpstep/tasks', {}, signal);

describe('sharpstep/tasks', () => {
  for (const optimize of [false, true]) {
    it(`groups the suspended calls of a paused ${optimize ? 'Release' : 'Debug'} build`, async () => {
      const launch = { args: ['4', '0'] };
      const program = await start('stacks/Hanging', { launch, compile: { optimize } });
      await program.waitForOutput('hanging');
      await assert.rejects(tasksOf(program), /pause it first/);
      await program.pause();

      const { chains, suspendedCalls, blockedThreads } = await tasksOf(program);

      const shown = chains.map(({ count, stackFrames }) => `${count}: ${outline(program, stackFrames).join(' < ')}`);
      assert.deepEqual(shown.slice(0, 2), ['3: pay < order < main', '2: read < main']);
      assert.deepEqual(shown.slice(2, 5).sort(), [
        '1: load < [Forks: several await this call, and each has a chain of its own]',
        '1: ping < pong < [Deadlock: these calls await each other]',
        '1: refund < first-order < main',
      ]);
      assert.match(shown[5], /^1: ChannelReader<int>\.ReadAllAsync\(/);
      assert.deepEqual(
        chains.map(({ isUserCode }) => isUserCode),
        [...Array<boolean>(5).fill(!optimize), false],
      );
      assert.deepEqual([suspendedCalls, blockedThreads], [15, []]);

      const refund = chains.flatMap(({ stackFrames }) => stackFrames).find((it) => program.markerOf(it) === 'refund');
      assert.deepEqual(await localsOf(program, refund ?? assert.fail()), { reason: '"refund 0"' });
    });
  }

  it('says what each chain waits for, after a pause that says no thread runs user code', async () => {
    const program = await start('stacks/Waits');
    await program.waitForOutput('waiting');
    // The main thread may not have left `Main` yet.
    while (!(await program.pause()).isOutsideUserCode) await program.resume();
    assert.equal(program.stopped.description, 'Paused outside your code');

    const { chains } = await tasksOf(program);
    const headOf = ({ stackFrames }: TaskChain) => stackFrames.find(({ source }) => source) ?? assert.fail();
    const own = chains.filter(({ isUserCode }) => isUserCode);
    const shown = Object.fromEntries(own.map((chain) => [/\.(\w+)/.exec(headOf(chain).name)?.[1], chain.waitsFor]));
    assert.deepEqual(shown, {
      Delay: 'a delay of 90 min',
      Endless: 'an endless delay',
      Tick: 'a timer that ticks every 1 h',
      Enter: 'a semaphore (count 0 of 2, 2 waiting)',
      EnterOrCancel: 'a semaphore (count 0, 1 waiting)',
      Read: 'an item from an empty Channel<int>',
      ReadAll: 'an item from an empty Channel<Uri>',
      Write: 'room in a full Channel<string> (capacity 1)',
      Retry: undefined,
      Complete: 'a TaskCompletionSource<int>',
      Either: shown.Either,
      All: '1 task of WhenAll (a delay of 1 h); another has failed with IOException: disk full',
      AllResults:
        '1 task of WhenAll (a TaskCompletionSource<int>); 2 others have failed, first with IOException: disk full',
      Unstarted: 'a task that nobody has started',
      Resume: 'its turn to resume: the task has failed with TimeoutException: late',
    });
    assert.match(shown.Either ?? '', /^the first of several tasks \((?=.*a delay of 2 h)(?=.*TaskCompletionSource)/);
    const delay = own.find(({ waitsFor }) => waitsFor === shown.Delay) ?? assert.fail();
    assert.deepEqual(await localsOf(program, headOf(delay)), { attempt: '3' });
  });

  describe('among a million objects', () => {
    const stopped = debugOnce('stacks/Hanging', {
      breakAt: 'hanging',
      launch: { args: ['5000', '1000000'] },
      client: { supportsProgressReporting: true },
    });
    const searches = () =>
      stopped()
        .events('progressStart')
        .filter(({ title }) => title.includes('async calls'));

    it('counts ten thousand calls, and reports its progress', async () => {
      const { chains, suspendedCalls } = await tasksOf(stopped());
      assert.deepEqual([chains[0].count, suspendedCalls], [4999, 10_007]);

      const { progressId, cancellable } = searches().at(-1) ?? assert.fail('No progress was started.');
      await stopped().waitForEvent('progressEnd', (end) => end.progressId === progressId);
      const updates = stopped()
        .events('progressUpdate')
        .filter((update) => update.progressId === progressId);
      const percentages = updates.map(({ percentage = 0 }) => percentage);
      assert.ok(cancellable && percentages.length > 3, `The percentages were ${percentages.join()}.`);
      assert.deepEqual(
        percentages,
        percentages.toSorted((a, b) => a - b),
      );
    });

    it('is cancelled by its request', async () => {
      const cancellation = new AbortController();
      const search = tasksOf(stopped(), cancellation.signal);
      cancellation.abort();
      await assert.rejects(search, /cancelled/);
      assert.equal(stopped().markerOf((await stopped().stack())[0]), 'hanging');
    });

    it('is cancelled by its progress', async () => {
      const earlier = searches().length;
      const refused = assert.rejects(tasksOf(stopped()), /cancelled/);
      await stopped().waitForEvent('progressStart', () => searches().length > earlier);
      await stopped().client.request('cancel', { progressId: searches()[earlier].progressId });
      await refused;
    });
  });
});

describe('threads that wait for a lock', () => {
  const kinds = { object: [], ...(runtimeMajor >= 9 && { 'System.Threading.Lock': ['LOCK'] }) };
  const expected = [
    'Ann (deadlock: waits for a lock held by Bob)',
    'Bob (deadlock: waits for a lock held by Ann)',
    'Bystander (waits for a lock held by Ann)',
    'Hasty (waits for a lock held by Patient)',
    'Orphan (waits for a lock that no living thread holds)',
    'Patient (waits for a lock held by Hasty)',
    'Queued (waits for a lock held by Main Thread)',
  ];

  for (const [lockType, defines] of Object.entries(kinds)) {
    it(`say who holds the ${lockType}, and call a circle a deadlock`, async () => {
      const program = await start('stacks/Locks', { compile: { defines } });
      await program.waitForOutput('started');
      const threads = async () => (await program.client.request('threads', {})).threads;
      const waiting = async () => (await threads()).map(({ name }) => name).filter((name) => name.includes('('));
      // A program cannot announce that its threads have fallen asleep, so it is paused until they have.
      await program.pause();
      for (let tries = 0; tries < 200 && (await waiting()).length < expected.length; tries++) {
        await program.resume();
        await program.pause();
      }

      assert.deepEqual((await waiting()).sort(), expected);
      const all = await threads();
      const idOf = (wanted: string) => all.find(({ name }) => name.startsWith(wanted))?.id;
      const { blockedThreads } = await tasksOf(program);
      assert.deepEqual(
        blockedThreads.filter(({ isDeadlocked }) => isDeadlocked),
        [
          ['Ann', 'Bob'],
          ['Bob', 'Ann'],
        ].map(([waiter, owner]) => ({
          threadId: idOf(waiter),
          ownerThreadId: idOf(owner),
          lockType,
          isDeadlocked: true,
          description: `deadlock: waits for a lock held by ${owner}`,
        })),
      );
    });
  }
});
