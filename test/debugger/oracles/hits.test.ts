// Holds the hits that are reported to the program's own counts, while many threads share the lines. The program's
// results must be those of an undebugged run. SHARPSTEP_TEST_SEED picks other programs, SHARPSTEP_TEST_PROGRAMS how
// many, and SHARPSTEP_TEST_HITS how many hits each has.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { compile, start, temporaryDirectory } from '../../support';
import { allStops } from '../../support/hits';
import { undebuggedRun } from '../../support/undebugged';
import { Dice } from '../faults/walker';

const firstSeed = Number(process.env.SHARPSTEP_TEST_SEED ?? 0);
const programs = Number(process.env.SHARPSTEP_TEST_PROGRAMS ?? 2);
const hits = Number(process.env.SHARPSTEP_TEST_HITS ?? 1200);

const method = (head: string, body: string) =>
  `[MethodImpl(MethodImplOptions.NoInlining)] ${head}\n{\n${body.replace(/@(\w+)/, '// @$1\n')}\n}`;

/** Each declares `Line<n>(int round)`, with a marked line that every call passes once, and adds to `Sum`. */
const shapes: ((n: number) => string)[] = [
  (n) =>
    `static int step${n} = 3; ${method(`static void Line${n}(int round)`, `var step = step${n}; @l${n} Add(step);`)}`,
  (n) => `static double rate${n} = 1.5;
    ${method(`static void Line${n}(int round)`, `var rate = rate${n} * round; @l${n} Add((long)rate);`)}`,
  (n) => `static long count${n}; static readonly object Gate${n} = new();
    ${method(`static void Line${n}(int round)`, `lock (Gate${n}) Add(Next${n}(round));`)}
    ${method(`static long Next${n}(int round)`, `var seen = count${n}; @l${n} count${n} = seen + 1; return seen;`)}`,
  (n) => `static int count${n}; static readonly object Gate${n} = new();
    ${method(`static void Line${n}(int round)`, `lock (Gate${n}) { Raise${n}(round); Add(count${n}); }`)}
    ${method(`static void Raise${n}(int round)`, `count${n}++; @l${n}`)}`,
  (n) => method(`static void Line${n}(int round)`, `Interlocked.Increment(ref Sum); @l${n}`),
  (n) => method(`static void Line${n}(int round)`, `Tick(); @l${n} Add(round);`),
  (n) => method(`static void Line${n}(int round)`, `var twice = round * 2; @l${n} Add(twice);`),
  (
    n,
  ) => `${method(`static void Line${n}(int round)`, `if (round % 2 == 0) Any${n}(round, 1.0); else Any${n}(round, "");`)}
    static string name${n} = "name";
    ${method(`static void Any${n}<T>(int round, T item)`, `var name = name${n}; @l${n} Add(name.Length);`)}`,
];

/** Which rounds each kind of breakpoint reports, and what it is given for that. Only a Debug build has `round`. */
const kinds = [
  { options: (n: number) => ({ logMessage: `l${n}` }), count: (calls: number) => calls },
  {
    options: (n: number) => ({ logMessage: `l${n}`, hitCondition: '%3' }),
    count: (calls: number) => Math.floor(calls / 3),
  },
  { options: () => ({ hitCondition: '%4' }), count: (calls: number) => Math.floor(calls / 4) },
  {
    options: (n: number) => ({ logMessage: `l${n}`, condition: 'round % 2 == 0' }),
    count: (calls: number) => calls / 2,
  },
];

function generate(dice: Dice, optimize: boolean) {
  const threads = dice.pick([4, 8, 16]);
  const lines = Array.from({ length: dice.pick([3, 4, 5]) }, (_, n) => ({
    // The first is always one that threads crowd, and that reads a static.
    code: (n === 0 ? shapes[0] : dice.pick(shapes))(n),
    kind: dice.pick(optimize ? kinds.slice(0, -1) : kinds),
  }));
  const rounds = 2 * Math.ceil(hits / threads / lines.length / 2);
  const source = `using System.Runtime.CompilerServices;
    static class Hits {
      static long Sum;
      static void Add(long amount) => Interlocked.Add(ref Sum, amount);
      ${method('static void Tick()', 'Add(1);')}
      ${lines.map(({ code }) => code).join('\n')}
      static void Main() {
        var calls = new int[${lines.length}];
        var threads = Enumerable.Range(0, ${threads}).Select(_ => new Thread(() => {
          for (var round = 0; round < ${rounds}; round++) {
            ${lines.map((_, n) => `Line${n}(round); Interlocked.Increment(ref calls[${n}]);`).join('\n')}
          }
        })).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        Console.WriteLine($"{string.Join(' ', calls)}\\n{Sum}");
      }
    }`;
  return { source, lines };
}

describe('hits on lines that many threads share', () => {
  for (let seed = firstSeed; seed < firstSeed + programs; seed++) {
    const optimize = seed % 2 === 1;
    it(`are those that the program counts, in a ${optimize ? 'Release' : 'Debug'} build with seed ${seed}`, async () => {
      const { source, lines } = generate(new Dice(seed), optimize);
      const sourceDirectory = temporaryDirectory();
      fs.writeFileSync(path.join(sourceDirectory, 'Hits.cs'), source);
      const fixture = await compile('Hits', { sourceDirectory, optimize });
      const undebugged = undebuggedRun(fixture);

      const breakAt = lines.map(({ kind }, n) => ({ marker: `l${n}`, ...kind.options(n) }));
      const program = await start(fixture, { breakAt, launch: { justMyCode: false } });
      const reports = [...(await allStops(program)), ...program.output.console.split('\n')];
      const { stdout, stderr } = program.output;
      assert.deepEqual({ stdout, stderr, exitCode: program.events('exited')[0]?.exitCode }, undebugged);
      const calls = stdout.split('\n')[0].split(' ').map(Number);
      assert.deepEqual(
        lines.map((_, n) => reports.filter((report) => report === `l${n}`).length),
        lines.map(({ kind }, n) => kind.count(calls[n])),
      );
    }).timeout(180_000 + hits * 20);
  }
});
