// Holds compiled expressions to the variables view: a row's evaluateName must give the row's value in compiled code too.
// SHARPSTEP_TEST_SEED picks other rows, and SHARPSTEP_TEST_ROWS how many of each program's.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { debug } from '../../support';
import { everyRow } from '../display/tree';

const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const count = Number(process.env.SHARPSTEP_TEST_ROWS ?? 15);

const programs = { 'display/Collections': 'small', 'display/Objects': 'look', 'display/Emitted': 'made' };

describe("a row's expression in compiled code", () => {
  for (const [fixture, breakAt] of Object.entries(programs)) {
    it(`gives what ${fixture} shows`, async function () {
      this.timeout(this.timeout() + count * 2000);
      const program = await debug(fixture, { breakAt });
      const rows = await everyRow(
        program,
        await program.localVariables(),
        2,
        (row) => (row.indexedVariables ?? 0) < 50,
      );
      // A format specifier is no part of C#, and a row that shows a failure has no value.
      const named = rows.filter(
        ({ evaluateName, value, presentationHint }) =>
          evaluateName && !/, (raw|results)$/.test(evaluateName) && !value.startsWith('<') && !presentationHint?.lazy,
      );
      const size = Math.min(count, named.length);
      const [sample] = fc.sample(fc.subarray(named, { minLength: size, maxLength: size }), { seed, numRuns: 1 });
      assert.ok(sample.length > 0);

      const wrong: string[] = [];
      for (const { evaluateName = '' } of sample) {
        const read = await program.evaluate(evaluateName, { context: 'hover' }).then(({ result }) => result, String);
        const compiled = await program.valueOf(`0 switch { _ => ${evaluateName} }`).catch(String);
        if (compiled !== read) wrong.push(`${evaluateName} is ${read}, but compiled ${compiled}`);
      }
      assert.deepEqual(wrong, []);
    });
  }
});
