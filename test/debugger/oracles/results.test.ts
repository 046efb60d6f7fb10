// Holds `$ReturnValue` to the variable that the program stores it in. SHARPSTEP_TEST_SEED picks other structs, and
// SHARPSTEP_TEST_STRUCTS how many.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, temporaryDirectory } from '../../support';
import { programWith, randomStructs } from './struct-calls';

const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const count = Number(process.env.SHARPSTEP_TEST_STRUCTS ?? 56);

/** Each ends in a call that gives a `#`, and is listed with the name of that call's row. */
const forms = [
  ['#.Make(3)', '#.Make'],
  ['Echo(#.Make(4))', 'Program.Echo'],
  ['Keep(new #(5), word)', 'Program.Keep'],
  ['word != null ? Echo(new #(6)) : #.Make(7)', 'Program.Echo'],
  ['word == null ? Echo(new #(6)) : #.Make(7)', '#.Make'],
  ['new Func<int, #>(#.Make)(8)', 'Func<int, #>.Invoke'],
  ['new Lazy<#>(#.Make(9)).Value', 'Lazy<#>.Value'],
];

describe('results that are generated structs', () => {
  it('are what the program gets', async function () {
    this.timeout(this.timeout() + count * 2000);
    const structs = randomStructs(seed, count);
    const cases = structs.map(({ type }, index) =>
      forms[(seed + index) % forms.length].map((text) => text.replaceAll('#', type.name)),
    );
    const methods = cases.map(
      ([call], index) => `static void Case${index}(string word) {\nvar result = ${call}; // @case${index}\n}\n`,
    );
    const statements = [...methods, ...cases.map((_, index) => `Case${index}(word);`)].join('');
    const sourceDirectory = temporaryDirectory();
    fs.writeFileSync(path.join(sourceDirectory, 'Results.cs'), programWith(structs, statements));
    const breakAt = cases.map((_, index) => `case${index}`);
    const program = await debug('Results', { breakAt, compile: { sourceDirectory } });

    for (const [index, [call, label]] of cases.entries()) {
      await program.continueTo(`case${index}`);
      await program.stepOver();
      const last = (await program.localVariables()).findLast(({ name }) => name.endsWith(' returned'));
      assert.deepEqual([last?.name, last?.evaluateName], [`${label} returned`, '$ReturnValue'], call);
      assert.deepEqual(await program.children(`${label} returned`), await program.children('result'), call);
    }
    assert.equal(await program.runToEnd(), 0);
  });
});
