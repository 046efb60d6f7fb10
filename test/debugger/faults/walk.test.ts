// One round of each program, or with `npm run test:walk` as many as fit into the time.
import assert from 'node:assert/strict';
import { compile, type CompileOptions, debug } from '../../support';
import { runCleanups, takeCleanups } from '../../support/cleanup';
import { leftoversOf } from '../../support/launching';
import { undebuggedRun } from '../../support/undebugged';
import { spoiledHeap } from './spoiled-heap';
import { Dice, Walker } from './walker';

const minutes = Number(process.env.SHARPSTEP_WALK_MINUTES ?? 0);
const firstSeed = Number(process.env.SHARPSTEP_WALK_SEED ?? 0);
const [turns, rounds] = minutes > 0 ? [400, '40'] : [80, '6'];

const programs: { name: string; args?: string[]; options?: CompileOptions; justMyCode?: boolean }[] = [
  { name: 'faults/Workload', args: [rounds] },
  { name: 'faults/Workload', args: [rounds], options: { optimize: true }, justMyCode: false },
  { name: 'stepping/Awaits', args: ['Throwing'] },
  { name: 'faults/Workload', args: [rounds], justMyCode: false },
  { name: 'stepping/Awaits', args: ['WhenAll'] },
  { name: 'trace/Basket' },
];
const undebugged = new Map<object, object>();

async function round(seed: number): Promise<{ requests: number; stops: number }> {
  const chosen = programs[seed % programs.length];
  const { name, args = [], options, justMyCode = true } = chosen;
  const fixture = await compile(name, options);
  if (!undebugged.has(chosen)) undebugged.set(chosen, undebuggedRun(fixture, args));
  const program = await debug(fixture, { launch: { args, justMyCode, stopAtEntry: true }, adapter: spoiledHeap });
  const walker = new Walker(program, new Dice(seed));
  await walker.walk(turns);
  const { stdout, stderr } = program.output;
  assert.deepEqual({ stdout, stderr, exitCode: program.events('exited')[0]?.exitCode }, undebugged.get(chosen));
  assert.deepEqual(leftoversOf(program.pid), []);
  return { requests: walker.requests, stops: program.events('stopped').length };
}

describe('a random walk', function () {
  // The walker has its own limit for each answer.
  this.timeout(0);
  if (minutes === 0) {
    for (const seed of [0, 1]) {
      it(`leaves the output of ${programs[seed].name} as it is undebugged, with seed ${seed}`, async () => {
        assert.ok((await round(seed)).stops > 1);
      });
    }
    return;
  }

  it(`finds nothing in ${minutes} minutes from seed ${firstSeed}`, async () => {
    const failedSeeds: number[] = [];
    let [seed, requests, stops] = [firstSeed, 0, 0];
    for (const end = Date.now() + minutes * 60_000; Date.now() < end; seed++) {
      try {
        const counts = await round(seed).finally(() => runCleanups(takeCleanups()));
        requests += counts.requests;
        stops += counts.stops;
      } catch (error) {
        failedSeeds.push(seed);
        console.log(`Seed ${seed}: ${(error as Error).message}`);
      }
    }
    console.log(`${seed - firstSeed} rounds. Those that passed had ${requests} requests and ${stops} stops.`);
    assert.deepEqual(failedSeeds, []);
  });
});
