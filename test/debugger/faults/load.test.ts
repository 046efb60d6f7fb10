import path from 'node:path';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { platform } from '../../../adapter/platform';
import { debug, eventually, type Program, temporaryDirectory } from '../../support';
import { descendantsOf } from '../../support/processes';
import { usageOf } from './usage';

/** Of threads and of assemblies. The fixture reads the same variable. */
const many = Number(process.env.SHARPSTEP_TEST_MANY ?? 200);

const before = (work: string) => debug('faults/Faults', { breakAt: 'before', launch: { args: [work] } });
const { isAsleep, threadIdsOf } = platform.processes;

async function stepOverWork(program: Program): Promise<void> {
  await program.stepOver();
  assert.equal(program.marker, 'after');
}

describe('a step over', () => {
  /** The fixture notes in `progress` how many bytes it has written. */
  async function beforeFlood() {
    const progress = path.join(temporaryDirectory(), 'written');
    fs.writeFileSync(progress, '');
    const launch = { args: ['Flood'], env: { PROGRESS: progress } };
    return { program: await debug('faults/Faults', { breakAt: 'before', launch }), progress };
  }

  /** Gives how many bytes the program has written by the time that it gets no further. */
  async function floodUnread(program: Program, progress: string): Promise<number> {
    program.client.adapter.stdout.pause();
    program.client.request('next', { threadId: program.threadId }).catch(() => undefined);
    const written = () => Number(fs.readFileSync(progress, 'utf8'));
    const adapter = Number(program.client.adapter.pid);
    const pids = [adapter, ...descendantsOf(adapter).map(({ pid }) => pid)];
    let seen = 0;
    let looksAtRest = 0;
    // Output that could still move would keep a thread of the program, its launcher or the adapter awake.
    const isStuck = () => {
      const before = seen;
      seen = written();
      const rests =
        seen === before && !pids.flatMap((pid) => threadIdsOf(pid).map((id) => isAsleep(pid, id))).includes(false);
      looksAtRest = rests ? looksAtRest + 1 : 0;
      return seen >= 65_536 && looksAtRest >= 3;
    };
    assert.ok(await eventually(isStuck), 'The program never comes to wait.');
    return seen;
  }

  it('a flood of output makes the program wait for a client that does not read, and loses nothing', async () => {
    const { program, progress } = await beforeFlood();
    const written = await floodUnread(program, progress);
    program.client.adapter.stdout.resume();
    assert.ok(written < 4 * 2 ** 20, `${written} bytes were taken from the program.`);
    await program.nextStop();
    const expected = { stdout: '', stderr: '' };
    for (let index = 0; index < 512; index++) {
      expected[index % 4 === 0 ? 'stderr' : 'stdout'] += String.fromCharCode(97 + (index % 26)).repeat(65_536);
    }
    const { stdout, stderr } = program.output;
    assert.ok(stdout === expected.stdout && stderr === expected.stderr);
  });

  it('a flood that nobody reads can be ended', async () => {
    const { program, progress } = await beforeFlood();
    await floodUnread(program, progress);
    const { adapter } = program.client;
    const exit = new Promise((resolve) => adapter.once('exit', resolve));
    adapter.stdin.end();
    assert.equal(await exit, 0);
    adapter.stdout.resume();
    await program.client.closed;
  });

  it('children that share its output has all that they wrote before it ends', async () => {
    const program = await before('Children');
    await stepOverWork(program);
    const ofOne = Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`).join('');
    assert.equal(program.output.stdout.length, 8 * ofOne.length);
  });

  it('many threads can stop among them, and sees each end', async () => {
    const program = await debug('faults/Faults', { breakAt: ['before', 'crowded'], launch: { args: ['Threads'] } });
    await program.stepOver();
    const listed = async () => (await program.client.request('threads', {})).threads;
    const crowd = (await listed()).filter(({ name }) => name === 'one of many').map(({ id }) => id);
    assert.equal(crowd.length, many);
    assert.notDeepEqual(await program.stack({ threadId: crowd[many >> 1] }), []);
    await program.stepOut();
    assert.equal(program.marker, 'before');
    const ended = program.events('thread').flatMap(({ reason, threadId }) => (reason === 'exited' ? threadId : []));
    assert.deepEqual(ended.filter((id) => crowd.includes(id)).sort(), crowd.sort());
    assert.ok((await listed()).every(({ id }) => !crowd.includes(id)));
    assert.equal(await program.runToEnd(), 0);
  });

  for (const work of ['Assemblies', 'Collections']) {
    it(`many ${work.toLowerCase()} ends on the next line`, async () => {
      const program = await before(work);
      await stepOverWork(program);
      assert.equal(await program.valueOf('args[0]'), `"${work}"`);
    });
  }
});

describe('many unloads', () => {
  it('among which the breakpoints and filters keep changing leave a program that can be stepped', async () => {
    const program = await debug('faults/Faults', { breakAt: 'before', launch: { args: ['Plugins'] } });
    await program.setBreakpoints('unloaded');
    await program.resume();
    for (let round = 0; program.events('stopped').length === 1 && program.events('exited').length === 0; round++) {
      await program.client.request('setExceptionBreakpoints', { filters: round % 2 === 0 ? [] : ['user-unhandled'] });
      await program.setBreakpoints(round % 2 === 0 ? 'unloaded' : ['unloaded', 'stop']);
    }
    await program.nextStop();
    await program.stepIn();
    assert.equal(program.topFrame.name, 'Faults.Label(int index)');
    assert.equal(await program.runToEnd(), 0);
  });
});

describe('many stops', () => {
  const stops = Number(process.env.SHARPSTEP_TEST_STOPS ?? 200);

  it(`leave no more memory or handles in use after ${stops} than after a fifth of them`, async function () {
    this.timeout(Math.max(this.timeout(), stops * 200));
    const program = await debug('faults/Faults', { breakAt: 'stop', launch: { args: ['Stops'] } });
    const samples = [];
    for (let stop = 1; stop <= stops; stop++) {
      await (stop % 4 === 0 ? program.continue() : program.stepOver());
      await program.stack();
      if ('order' in (await program.locals())) await program.children('order');
      if (stop % 20 === 0) await program.evaluate('Orders(index).Count', { context: 'repl' });
      if (stop % (stops / 5) !== 0) continue;
      const liveKilobytes = Number((await program.evaluate('LiveBytes() / 1024', { context: 'repl' })).result);
      samples.push({
        stop,
        adapter: usageOf(program.client.adapter.pid),
        program: usageOf(program.pid),
        liveKilobytes,
      });
    }
    if (process.env.SHARPSTEP_TEST_STOPS) console.log(samples.map((sample) => JSON.stringify(sample)).join('\n'));
    const [first, last] = [samples[0], samples[4]];
    const details = JSON.stringify([first, last]);
    // A handle that is kept would keep a list of 40 kB alive.
    assert.ok(last.liveKilobytes < first.liveKilobytes + 200, details);
    for (const process of ['adapter', 'program'] as const) {
      assert.ok(last[process].files <= first[process].files + 2, details);
      assert.ok(last[process].threads <= first[process].threads + 2, details);
      assert.ok(last[process].megabytes < first[process].megabytes + 48, details);
    }
  });
});
