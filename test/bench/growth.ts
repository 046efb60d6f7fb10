// Each kind of work at a usual size and at ten times that. Work that grows as it should takes at most ten times as long.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, type Fixture, temporaryDirectory } from '../support';
import { heapWorkloads } from './heap';
import { type Adapter, launch, nextEvent, stopAt, time } from './trial';
import { allStacks, type Workload } from './workloads';

const work = () => compile('bench/Work');

/** A program of this many methods, each on a line of its own, in files of a hundred. */
async function generated(methods: number, statementsEach: number): Promise<Fixture> {
  const sourceDirectory = temporaryDirectory();
  const write = (name: string, text: string) => fs.writeFileSync(path.join(sourceDirectory, 'Large', name), text);
  fs.mkdirSync(path.join(sourceDirectory, 'Large'));
  write('Program.cs', 'Console.WriteLine(); // @start\n');
  for (let file = 0; file < methods / 100; file++) {
    const method = (_: unknown, index: number) => {
      const local = (_: unknown, slot: number) => `var the_${file}_${index}_${slot}_${'x'.repeat(200)} = ${slot};`;
      return `static void M${index}() { ${Array.from({ length: statementsEach }, local).join(' ')} }`;
    };
    write(`Part${file}.cs`, `class Part${file} { ${Array.from({ length: 100 }, method).join('\n')} }`);
  }
  return compile('Large', { sourceDirectory });
}

function atSizes<Input>(
  name: string,
  usual: number,
  prepare: (size: number) => Promise<Input>,
  measure: (adapter: Adapter, input: Input, size: number) => Promise<number>,
): Workload[] {
  return [usual, 10 * usual].map((size) => {
    let input: Promise<Input> | undefined;
    return {
      name: name.replace('#', size.toLocaleString('en')),
      unit: 'ms',
      measure: async (adapter) => measure(adapter, await (input ??= prepare(size)), size),
    };
  });
}

export const growth: Workload[] = [
  ...atSizes('Loading # modules', 100, work, (adapter, fixture, size) =>
    time(() => stopAt(adapter, fixture, 'modules', ['modules', size])),
  ),
  ...atSizes(
    'Starting with # breakpoints',
    200,
    (size) => generated(size, 1),
    (adapter, fixture) =>
      time(async () => {
        const breakpoints = Array.from({ length: 100 }, (_, index) => ({ line: index + 1 }));
        const parts = fixture.sources.filter((file) => path.basename(file).startsWith('Part'));
        const program = await launch(adapter, fixture, {
          breakAt: ['start'],
          configure: ({ client }) =>
            Promise.all(parts.map((file) => client.request('setBreakpoints', { source: { path: file }, breakpoints }))),
        });
        await program.nextStop();
        assert.ok(
          program.events('breakpoint').filter(({ breakpoint }) => breakpoint.verified).length > 100 * parts.length,
        );
      }),
  ),
  ...atSizes('The stacks of # threads', 200, work, async (adapter, fixture, size) => {
    const program = await stopAt(adapter, fixture, 'threads', ['threads', size]);
    return time(() => allStacks(program, size));
  }),
  ...atSizes('A whole stack of # frames', 5000, work, async (adapter, fixture, size) => {
    const program = await stopAt(adapter, fixture, 'bottom', ['depth', size]);
    return time(async () => assert.ok((await program.stack()).length > size));
  }),
  ...atSizes('# lines of output', 100_000, work, (adapter, fixture, size) =>
    time(async () => {
      const program = await launch(adapter, fixture, { args: ['output', size] });
      await nextEvent(program, 'terminated');
      assert.equal(program.output.stdout.split('\n').length - 1, size);
    }),
  ),
  ...atSizes(
    'Starting with a PDB of # MB',
    5,
    (size) => generated(size * 100, 45),
    (adapter, fixture) => time(() => stopAt(adapter, fixture, 'start')),
  ),
  ...heapWorkloads(3_000_000),
  ...heapWorkloads(30_000_000),
];
