import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { lazy } from '../../adapter/metadata/memo';
import { compile, type Program, runtimeEnvironment } from '../support';
import { crashDump, openDump } from '../support/dumps';
import { editWorkloads } from './edits';
import { heapWorkloads, queryWorkloads } from './heap';
import { launchWorkloads } from './launches';
import { type Adapter, launch, medianTime, named, nextEvent, peakMegabytes, stopAt, time } from './trial';

export interface Workload {
  name: string;
  /** Only of a rate is more better. */
  unit: 'a second' | 'ms' | 'MB';
  /** It throws if the adapter gives a wrong answer. */
  measure(adapter: Adapter): Promise<number>;
  /** A peer would take hours. */
  isBeyondPeers?: boolean;
  /** The same work with no debugger, where that means anything. */
  undebugged?(): Promise<number>;
}

type Check = (program: Program) => Promise<void>;

const work = () => compile('bench/Work');
const site = () => compile('bench/Site', { aspNet: true });
const hits = 2000;

const largeDump = lazy(async () => {
  const file = await crashDump(['dotnet', (await work()).dll, 'crash', '7000000']);
  assert.ok(statSync(file).size > 300 * 2 ** 20);
  return file;
});

function runAlone(...args: string[]): string {
  return execFileSync('dotnet', args, { encoding: 'utf8', env: { ...process.env, ...runtimeEnvironment } });
}

async function timeOfHits(adapter: Adapter, count: number, trigger: object, check: Check, keys?: object) {
  const program = await stopAt(adapter, await work(), 'before-loop', ['loop', count], keys);
  await program.setBreakpoints([{ marker: 'in-loop', ...trigger }, 'after-loop']);
  const elapsed = await time(() => Promise.all([nextEvent(program, 'stopped'), program.resume()]));
  await program.nextStop();
  await check(program);
  return elapsed;
}

/** Of hits that reach the debugger. */
const hitRate = async (adapter: Adapter, trigger: object, check: Check) =>
  (hits / (await timeOfHits(adapter, hits, trigger, check, { fastConditions: false }))) * 1000;

const isLastOf = (count: number) => async (program: Program) =>
  assert.equal(await program.valueOf('i'), `${count - 1}`);

const tenMillion = (name: string, trigger: object): Workload => ({
  name,
  unit: 'ms',
  isBeyondPeers: true,
  measure: (adapter) => timeOfHits(adapter, 1e7, trigger, isLastOf(1e7)),
});

/** It holds for the last hit alone. */
const condition = (name: string, text: string): Workload => ({
  name,
  unit: 'a second',
  measure: (adapter) => hitRate(adapter, { condition: text }, isLastOf(hits)),
});

function exceptions(name: string, mode: string, filters: string[]): Workload {
  const took = (output: string) => Number(/took ([\d.]+) ms/.exec(output)?.[1] ?? assert.fail(output));
  return {
    name,
    unit: 'ms',
    async measure(adapter) {
      const program = await launch(adapter, await work(), { args: [mode, 5000], filters });
      await nextEvent(program, 'terminated');
      return took(program.output.stdout);
    },
    undebugged: async () => took(runAlone((await work()).dll, mode, '5000')),
  };
}

/** Gives the id of the top frame. */
async function stepAndLook(program: Program): Promise<number> {
  const { client, threadId } = program;
  await Promise.all([nextEvent(program, 'stopped'), client.request('next', { threadId })]);
  const [{ id: frameId }] = await program.stack({ startFrame: 0, levels: 20 });
  const { scopes } = await client.request('scopes', { frameId });
  assert.equal(named(await program.expand(scopes[0]), 'name')?.value, '"order"');
  return frameId;
}

async function inLoop(adapter: Adapter): Promise<Program> {
  const program = await stopAt(adapter, await work(), 'in-loop', ['loop', hits]);
  await program.setBreakpoints([]);
  return program;
}

export async function memoryOverSteps(adapter: Adapter, steps: number): Promise<number> {
  const program = await inLoop(adapter);
  for (let step = 0; step < steps; step++) {
    const frameId = await stepAndLook(program);
    await program.client.request('evaluate', { expression: 'order.Total', context: 'watch', frameId });
  }
  return peakMegabytes(program);
}

/** An adapter that does not page lists is timed for the first items that it gives, or for the list's inner array. */
async function readPage(program: Program): Promise<void> {
  const page = { start: 900_000, count: 100 };
  const list = named(await program.localVariables(), 'numbers') ?? assert.fail('The list is not among the locals.');
  let rows = await program.expand(list, list.indexedVariables ? { ...page, filter: 'indexed' } : {});
  const array = named(rows, '_items');
  if (array && !rows.some(({ name }) => name.startsWith('['))) rows = await program.expand(array, page);
  const items = rows.filter(({ name }) => /^\[\d+\]/.test(name));
  assert.ok(items.length >= 25 && items.every(({ name, value }) => name.startsWith(`[${value}]`)));
}

export async function allStacks(program: Program, parked: number): Promise<void> {
  const { threads } = await program.client.request('threads', {});
  const stacks = await Promise.all(threads.map(({ id }) => program.stack({ threadId: id })));
  assert.equal(stacks.filter((stack) => stack.some(({ name }) => name.includes('Work.Park'))).length, parked);
}

export const workloads: Workload[] = [
  tenMillion('Ten million false conditions on a local', { condition: 'i == 9999999' }),
  tenMillion('Ten million false conditions on a property', { condition: 'order.Total == 29999997' }),
  tenMillion('Ten million hits of a hit count', { hitCondition: '10000000' }),
  condition('A false condition on a local, outside the program', `i == ${hits - 1}`),
  condition('A false condition on a property, outside the program', `order.Total == ${3 * (hits - 1)}`),
  {
    name: 'Logpoints',
    unit: 'a second',
    measure: (adapter) =>
      hitRate(adapter, { logMessage: 'hit {i}' }, async ({ marker, output }) => {
        assert.equal(marker, 'after-loop');
        assert.equal(
          Object.values(output)
            .join('')
            .match(/hit \d+/g)?.length,
          hits,
        );
      }),
  },
  exceptions('5,000 caught exceptions, filters off', 'throw', []),
  exceptions('The same, user-unhandled on', 'throw', ['user-unhandled']),
  exceptions('The same, inside a library', 'throw-in-library', ['user-unhandled']),
  {
    name: 'Step, then stack, scopes and locals',
    unit: 'ms',
    async measure(adapter) {
      const program = await inLoop(adapter);
      return medianTime(100, () => stepAndLook(program));
    },
  },
  {
    name: 'A property in a watch',
    unit: 'ms',
    async measure(adapter) {
      const program = await inLoop(adapter);
      return medianTime(100, async (round) =>
        assert.equal(await program.valueOf(`order.Total + ${round}`), `${round}`),
      );
    },
  },
  {
    name: '100 items from a list of a million',
    unit: 'ms',
    async measure(adapter) {
      const program = await stopAt(adapter, await work(), 'list', ['list', 1_000_000]);
      return medianTime(5, () => readPage(program));
    },
  },
  {
    name: 'The stacks of 200 threads',
    unit: 'ms',
    async measure(adapter) {
      const program = await stopAt(adapter, await work(), 'threads', ['threads', 200]);
      return time(() => allStacks(program, 200));
    },
  },
  {
    name: 'The top 20 of 5,000 frames',
    unit: 'ms',
    async measure(adapter) {
      const program = await stopAt(adapter, await work(), 'bottom', ['depth', 5000]);
      return time(async () => assert.match((await program.stack({ startFrame: 0, levels: 20 }))[19].name, /Descend/));
    },
  },
  {
    name: 'Start to the first stop',
    unit: 'ms',
    measure: (adapter) => work().then((fixture) => time(() => stopAt(adapter, fixture, 'start', ['loop', 0]))),
    undebugged: () => work().then(({ dll }) => time(async () => runAlone(dll, 'loop', '0'))),
  },
  {
    name: 'The same in an ASP.NET Core handler',
    unit: 'ms',
    measure: (adapter) => site().then((fixture) => time(() => stopAt(adapter, fixture, 'handler'))),
    undebugged: () => site().then(({ dll }) => time(async () => runAlone(dll))),
  },
  {
    name: 'Start to the locals in a dump of 300 MB',
    unit: 'ms',
    async measure(adapter) {
      const [fixture, file] = [await work(), await largeDump()];
      return time(async () => {
        const program = await openDump(file, fixture, {}, { adapter: adapter.options });
        assert.equal((await program.locals()).orders, '{Order[7000000]}');
      });
    },
  },
  {
    name: 'Peak memory, stepping and viewing',
    unit: 'MB',
    measure: (adapter) => memoryOverSteps(adapter, 200),
  },
  {
    name: 'Start to the recording of 2,000 calls',
    unit: 'ms',
    async measure(adapter) {
      const fixture = await compile('bench/Calls');
      return time(async () => {
        const configure = ({ client }: Program) => client.request('sharpstep/record', { maxCalls: 2000 });
        const program = await launch(adapter, fixture, { configure });
        await nextEvent(program, 'terminated');
        assert.equal((await program.client.request('sharpstep/recording', {})).callCount, 2001);
      });
    },
  },
  ...launchWorkloads,
  ...editWorkloads,
  ...queryWorkloads,
  ...heapWorkloads(3_000_000),
];
