// What only Sharpstep can be asked: queries that are interpreted, and what holds the memory.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { afterTest, compile, type Program, temporaryDirectory } from '../support';
import { openDump } from '../support/dumps';
import { type Adapter, peakMegabytes, stopAt, time } from './trial';
import type { Workload } from './workloads';

const live = async (adapter: Adapter, objects: number): Promise<Program> =>
  stopAt(adapter, await compile('bench/Heap'), 'full', [objects]);

async function dumped(adapter: Adapter, objects: number): Promise<Program> {
  const { client, fixture } = await live(adapter, objects);
  const file = path.join(temporaryDirectory(), 'heap.dmp');
  afterTest(() => fs.rmSync(file, { force: true }));
  await client.request('sharpstep/saveDump', { path: file });
  await client.request('disconnect', {});
  return openDump(file, fixture, {}, { adapter: adapter.options });
}

async function count({ client }: Program, objects: number): Promise<void> {
  const { types } = await client.request('sharpstep/heap', {});
  assert.equal(types.find(({ name }) => name === 'Line')?.count, objects / 3);
}

async function findPath({ client }: Program): Promise<void> {
  const { paths } = await client.request('sharpstep/roots', { type: 'Needle' });
  assert.ok(paths.some(({ text }) => /^Cache\.Entries → \[\d+\] → Order\.Lines → \[1\] → Line\.Note$/.test(text)));
}

export function heapWorkloads(objects: number): Workload[] {
  return Object.entries({ live, 'in a dump': dumped }).flatMap(([where, open]): Workload[] => {
    const heap = `${objects / 1e6} million objects, ${where}`;
    return [
      {
        name: `Counting ${heap}`,
        unit: 'ms',
        measure: (adapter) => open(adapter, objects).then((program) => time(() => count(program, objects))),
      },
      {
        name: `A path among ${heap}`,
        unit: 'ms',
        measure: (adapter) => open(adapter, objects).then((program) => time(() => findPath(program))),
      },
      {
        name: `Peak memory for both with ${heap}`,
        unit: 'MB',
        async measure(adapter) {
          const program = await open(adapter, objects);
          await count(program, objects);
          await findPath(program);
          return peakMegabytes(program);
        },
      },
    ];
  });
}

const queries = {
  'Where and Sum': ['orders.Where(order => order.Id >= 0).Sum(order => order.Lines.Count)', '200000'],
  GroupBy: ['orders.GroupBy(order => order.Customer).Count()', '1000'],
  'OrderBy and ThenBy': ['orders.OrderBy(order => order.Customer).ThenBy(order => order.Id).ToList()[0].Id', '0'],
  'Select with interpolation': ['orders.Select(order => $"{order.Id}: {order.Customer}").ToList().Count', '100000'],
};

/** A hover never runs code. The compiler has started before the clock does. */
export const queryWorkloads = Object.entries(queries).map(([name, [expression, value]]): Workload => ({
  name: `Interpreting a query over 100,000 items: ${name}`,
  unit: 'ms',
  async measure(adapter) {
    const program = await live(adapter, 600_000);
    const hover = async (text: string): Promise<string> => (await program.evaluate(text, { context: 'hover' })).result;
    assert.equal(await hover('orders.Take(2).Count(order => true)'), '2');
    return time(async () => assert.equal(await hover(expression), value));
  },
}));
