// Each kind of work at a usual size and at ten times that. Work that grows as it should takes at most ten times as long.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, type Fixture, type Program, temporaryDirectory } from '../support';
import { heapWorkloads } from './heap';
import { type Adapter, launch, named, nextEvent, peakMegabytes, stopAt, time } from './trial';
import { allStacks, memoryOverSteps, type Workload } from './workloads';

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

/** A program that stops before it calls a method of this many statements, the first of which is on line 3. */
async function longMethod(lines: number): Promise<Fixture> {
  const sourceDirectory = temporaryDirectory();
  const body = Array.from({ length: lines }, (_, index) => `sum += ${index};\n`).join('');
  const text = `Add(0); // @start\nstatic void Add(long sum) {\n${body}}\n`;
  fs.writeFileSync(path.join(sourceDirectory, 'Long.cs'), text);
  return compile('Long', { sourceDirectory });
}

type Measure<Input> = (adapter: Adapter, input: Input, size: number) => Promise<number>;

/** Two rows for each size: the time that `act` takes at a stop, and the adapter's peak memory by then. */
function timeAndMemory(
  name: string,
  usual: number,
  mode: string,
  act: (program: Program, size: number) => Promise<void>,
) {
  const measure =
    (figure: (program: Program, elapsed: number) => number): Measure<Fixture> =>
    async (adapter, fixture, size) => {
      const program = await stopAt(adapter, fixture, mode, [mode, size]);
      return figure(program, await time(() => act(program, size)));
    };
  return [
    ...atSizes(
      name,
      usual,
      work,
      measure((_, elapsed) => elapsed),
    ),
    ...atSizes(`${name}, peak memory`, usual, work, measure(peakMegabytes), 'MB'),
  ];
}

function atSizes<Input>(
  name: string,
  usual: number,
  prepare: (size: number) => Promise<Input>,
  measure: Measure<Input>,
  unit: Workload['unit'] = 'ms',
): Workload[] {
  return [usual, 10 * usual].map((size) => {
    let input: Promise<Input> | undefined;
    return {
      name: name.replace('#', size.toLocaleString('en')),
      unit,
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
  ...atSizes('A breakpoint on every tenth of # lines in a method', 2000, longMethod, async (adapter, fixture, size) => {
    const program = await stopAt(adapter, fixture, 'start');
    const breakpoints = Array.from({ length: size / 10 }, (_, index) => ({ line: 3 + 10 * index }));
    return time(async () => {
      const source = { path: fixture.marker('start').path };
      const answer = await program.client.request('setBreakpoints', { source, breakpoints });
      assert.deepEqual(
        answer.breakpoints.map(({ line, verified }) => verified && line),
        breakpoints.map(({ line }) => line),
      );
      await program.continue();
      assert.equal(program.line, 3);
    });
  }),
  ...timeAndMemory('The last page of a ConcurrentDictionary of #', 500_000, 'table', async (program, size) => {
    const table = named(await program.localVariables(), 'table') ?? assert.fail('The table is not among the locals.');
    const rows = await program.expand(table, { filter: 'indexed', start: size - 100, count: 100 });
    assert.equal(
      new Set(rows.filter(({ name, value }) => name === `[${-Number(value)}]`).map(({ name }) => name)).size,
      100,
    );
  }),
  ...timeAndMemory('Copying a string of # characters', 5_000_000, 'text', async (program, size) => {
    const { result } = await program.evaluate('text', { context: 'clipboard' });
    assert.ok(result === `"${'x'.repeat(size)}"`);
  }),
  ...atSizes(
    'Peak memory over # steps with viewing',
    500,
    work,
    (adapter, _, size) => memoryOverSteps(adapter, size),
    'MB',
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
