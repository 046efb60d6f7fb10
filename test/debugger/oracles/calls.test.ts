// Holds func-eval to the program's own calls. SHARPSTEP_TEST_SEED picks other structs, and SHARPSTEP_TEST_STRUCTS how many.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { debug, temporaryDirectory } from '../../support';
import { structCalls } from './struct-calls';

const seed = Number(process.env.SHARPSTEP_TEST_SEED ?? 1);
const count = Number(process.env.SHARPSTEP_TEST_STRUCTS ?? 56);

describe('calls with generated structs', () => {
  it('give what the program gives', async function () {
    this.timeout(this.timeout() + count * 2000);
    const { source, calls } = structCalls(seed, count);
    const sourceDirectory = temporaryDirectory();
    fs.writeFileSync(path.join(sourceDirectory, 'StructCalls.cs'), source);
    const program = await debug('StructCalls', { breakAt: 'ready', compile: { sourceDirectory } });
    await program.waitUntil('the results', () => program.output.stdout.endsWith('end\n'));
    const printed = program.output.stdout.split('\n');

    const wrong: string[] = [];
    for (const [index, call] of calls.entries()) {
      const effects = await program.valueOf('Effects');
      const given = await program.valueOf(`${call}, nq`).catch(String);
      if (given !== printed[index]) wrong.push(`${call} gave ${given} for ${printed[index]}`);
      else assert.notEqual(await program.valueOf('Effects'), effects, `${call} did not run in the program`);
    }
    assert.deepEqual(wrong, []);
    assert.equal(await program.runToEnd(), 0);
  });
});
