// Holds Step In to what an instrumented run of the same program notes. SHARPSTEP_TEST_SEED picks the first program, and
// SHARPSTEP_TEST_PROGRAMS how many there are.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { compile, debug, runtimeEnvironment, temporaryDirectory } from '../../support';
import { instruments, stepProgram } from './step-programs';

const firstSeed = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const count = Number(process.env.SHARPSTEP_TEST_PROGRAMS ?? 3);
const parts = 12;

const main = `
if (args.Length == 0) await Plain.Run();
else await Instrumented.Run();
Console.WriteLine(string.Join(" ", Instruments.Lines));`;

/** They take different steppers of the runtime's. The library has no statements in any of them. */
const setUps = [
  { library: { optimize: true }, launch: {} },
  { library: { optimize: false, symbols: 'none' }, launch: { enableStepFiltering: false } },
  { library: { optimize: true, symbols: 'none' }, launch: { justMyCode: false, decompile: false } },
] as const;

describe('stepping in through a generated program', () => {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    it(`visits the statements that it runs, with seed ${seed}`, async () => {
      const { library, launch } = setUps[seed % setUps.length];
      const { plain, instrumented, noted } = stepProgram(seed, parts, !('enableStepFiltering' in launch));
      const sourceDirectory = temporaryDirectory();
      fs.mkdirSync(path.join(sourceDirectory, 'Steps'));
      for (const [name, text] of Object.entries({ plain, instrumented, instruments, main }))
        fs.writeFileSync(path.join(sourceDirectory, 'Steps', `${name}.cs`), text);
      const references = [await compile('oracles/StepLibrary', { library: true, ...library })];
      const fixture = await compile('Steps', { sourceDirectory, references });
      const env = { ...process.env, ...runtimeEnvironment };
      const [sum, lines] = execFileSync('dotnet', [fixture.dll, 'instrumented'], { env, encoding: 'utf8' }).split(
        /\r?\n/,
      );

      const program = await debug(fixture, { breakAt: 'start', launch, exceptionFilters: [] });
      const source = plain.split('\n');
      const quote = (line: number): string => `${line}: ${source[line - 1]}`;
      const visited = [program.line];
      for (const expected of lines.split(' ').map(Number).slice(1)) {
        const story = (): string =>
          `Stops:\n${visited.slice(-12).map(quote).join('\n')}\nThe next statement is ${quote(expected)}`;
        do {
          await program.client.request('stepIn', { threadId: program.threadId });
          assert.ok(await program.nextStopOrEnd(), story());
          visited.push(program.line);
          assert.deepEqual([program.stopped.reason, program.topFrame.source?.name], ['step', 'plain.cs'], story());
        } while (!noted.has(program.line));
        assert.equal(program.line, expected, story());
      }
      assert.equal(program.marker, 'end');
      assert.equal(await program.runToEnd(), 0);
      assert.equal(program.output.stdout, `${sum}\n\n`);
    });
  }
});
