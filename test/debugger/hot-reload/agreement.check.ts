// Holds an edited program to a fresh build of the same text. SHARPSTEP_TEST_SEED picks other edits.
import assert from 'node:assert/strict';
import { compile } from '../../support';
import { applied, EditableProject } from '../../support/editing';
import { folderWith } from '../../support/launching';
import { undebuggedRun } from '../../support/undebugged';
import { ChangingProgram } from './generator';

const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const count = Number(process.env.SHARPSTEP_TEST_EDITS ?? 50);

async function printedByFreshBuild(text: string): Promise<string> {
  const fixture = await compile('Rounds', { sourceDirectory: folderWith({ 'Rounds.cs': text }) });
  return undebuggedRun(fixture, ['once']).stdout;
}

const asPrinted = (shown: string) =>
  shown.replace(/^"(.*)"$/, '$1').replace(/^(t(?=rue)|f(?=alse))/, (first) => first.toUpperCase());

describe('a program that is edited again and again', function () {
  this.timeout(count * 60_000);

  it(`agrees with a fresh build after each of ${count} edits, with seed ${seed}`, async () => {
    const source = new ChangingProgram(seed);
    const project = new EditableProject('Rounds');
    project.write('Rounds/Program.cs', source.text);
    const program = await project.start('Rounds', { breakAt: ['caller', 'callee', 'computed'] });
    await program.nextStop();

    for (let edit = 0; edit < count; edit++) {
      // The breakpoints are never set again, so they have to move with their lines.
      await program.continueTo(edit % 2 === 0 ? 'caller' : 'callee');
      await program.waitUntil('the last round', () => program.output.stdout.split('end\n').length > edit);
      const printedBefore = program.output.stdout.length;
      source.change();
      project.write('Rounds/Program.cs', source.text);
      const [expected] = await Promise.all([printedByFreshBuild(source.text), applied(program)]);
      // The last stop's line is one of the old text, so it tells nothing.
      await program.continue();
      await program.continueTo('computed');

      const shown = [];
      for (const expression of source.expressions) {
        const { result } = await program.evaluate(expression, { context: 'repl' });
        shown.push(`${expression} = ${asPrinted(result)}\n`);
      }
      const context = `Edit ${edit} made this:\n${source.text}`;
      assert.equal(`${shown.join('')}end\n`, expected, context);
      const { model, start, ...locals } = await program.locals();
      assert.match(model, /\bBase = 3\b/);
      assert.deepEqual(
        [start, ...Object.entries(locals).map(([name, value]) => `${name} = ${asPrinted(value)}`)],
        ['4', ...expected.split('\n').filter((line) => /^\w+ = /.test(line))],
        context,
      );

      await program.continue();
      await program.waitUntil('the round', () => program.output.stdout.includes('end\n', printedBefore));
      assert.equal(program.output.stdout.slice(printedBefore), expected, context);
    }
  });
});
