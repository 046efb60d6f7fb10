// Each expression of the fixture is compiled into it, and evaluated by the debugger a few lines further on.
import assert from 'node:assert/strict';
import { quoteString } from '../../../adapter/values/text/literals';
import { debugOnce, type Program } from '../../support';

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

async function shown(program: Program, expression: string): Promise<string> {
  return program.evaluate(expression).then(({ type, result }) => `${type} ${result}`, String);
}

/** The expression may be the reader's to answer. Inside a call with inferred type arguments it is always Roslyn's. */
async function disagreements(program: Program, { index, expression, described }: Case): Promise<string[]> {
  const pairs = [
    [await shown(program, expression), await shown(program, `Report.Kept[${index}].Value`)].map(withoutTupleNames),
    [await shown(program, `Report.Describe(${expression})`), `string ${quoteString(described)}`],
  ];
  return pairs.flatMap(([got, wanted]) => (got === wanted ? [] : `${expression}\n  C#: ${wanted}\n  debugger: ${got}`));
}

describe('an expression and the same compiled into the program', () => {
  const program = debugOnce('compiled/Frames', { breakAt: FRAMES });

  for (const frame of FRAMES) {
    it(`are worth the same in the ${frame} frame`, async () => {
      await program().continueTo(frame);
      await program().waitForOutput(new RegExp(`^${frame}\t.*\n\n`, 'm'));
      const cases = casesOf(program()).filter((each) => each.frame === frame);
      const found: string[] = [];
      for (const each of cases) found.push(...(await disagreements(program(), each)));
      assert.equal(found.length, 0, found.join('\n'));
    });
  }

  it('have been compared for at least 300 expressions', async () => {
    await program().continueTo(FRAMES[FRAMES.length - 1]);
    assert.ok(casesOf(program()).length >= 300);
  });
});
