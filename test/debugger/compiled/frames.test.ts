// Each expression of the fixture is compiled into it, and evaluated by the debugger a few lines further on.
import assert from 'node:assert/strict';
import { quoteString } from '../../../adapter/values/text/literals';
import { debugOnce, isOn, type Program } from '../../support';

const FRAMES = ['top-level', 'static', 'instance', 'generic', 'async', 'lambda'];

interface Case {
  /** Where the program keeps its own result. */
  index: string;
  expression: string;
  /** Its static type and all its contents. */
  described: string;
}

const casesOf = (program: Program): (Case & { frame: string })[] =>
  program.output.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'))
    .map(([frame, index, expression, described]) => ({ frame, index, expression, described }));

/** The result that the program has kept has lost them. */
const withoutTupleNames = (text: string): string => text.replace(/(?<=\w) \w+(?=[,)])|(?<=\(|, )\w+: /g, '');

async function shown(program: Program, expression: string, context: string): Promise<string> {
  return program.evaluate(expression, { context }).then(({ type, result }) => `${type} ${result}`, String);
}

const runsCode = !isOn('dump');

/** A query provider has its expression tree compiled to machine code. */
const needsProgram = ({ expression }: Case): boolean => expression.includes('AsQueryable()');

/**
 * The expression may be the evaluator's to answer. In a call with a `ref` argument it is always Roslyn's, which a hover
 * interprets. A watch runs it in the program, as it counts the call.
 */
async function disagreements(program: Program, each: Case): Promise<string[]> {
  const { index, expression, described } = each;
  const [counted, description] = [
    `Report.Describe(${expression}, ref Report.Runs)`,
    `string ${quoteString(described)}`,
  ];
  const context = needsProgram(each) ? 'watch' : 'hover';
  const pairs = [
    [await shown(program, expression, context), await shown(program, `Report.Kept[${index}].Value`, 'watch')].map(
      withoutTupleNames,
    ),
  ];
  if (runsCode) pairs.push([await shown(program, counted, 'watch'), description]);
  const interpreted = await shown(program, counted, 'hover');
  if (needsProgram(each)) assert.match(interpreted, /it needs the runtime/);
  else pairs.push([interpreted, description]);
  return pairs.flatMap(([got, wanted]) => (got === wanted ? [] : `${expression}\n  C#: ${wanted}\n  debugger: ${got}`));
}

describe('an expression and the same compiled into the program', () => {
  const program = debugOnce('compiled/Frames', { breakAt: FRAMES });

  for (const frame of FRAMES) {
    it(`are worth the same, interpreted and run, in the ${frame} frame`, async () => {
      await program().continueTo(frame);
      await program().waitForOutput(new RegExp(`^${frame}\t.*\n\n`, 'm'));
      const cases = casesOf(program()).filter((each) => each.frame === frame && (runsCode || !needsProgram(each)));
      const found: string[] = [];
      const runsBefore = Number(await program().valueOf('Report.Runs'));
      for (const each of cases) found.push(...(await disagreements(program(), each)));
      assert.equal(found.length, 0, found.join('\n'));
      assert.equal(Number(await program().valueOf('Report.Runs')) - runsBefore, runsCode ? cases.length : 0);
    });
  }

  it('have been compared for at least 300 expressions', async () => {
    await program().continueTo(FRAMES[FRAMES.length - 1]);
    assert.ok(casesOf(program()).length >= 300);
  });
});
