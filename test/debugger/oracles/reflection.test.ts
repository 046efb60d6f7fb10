// Holds the texts of reflection's objects to the program's own, for types of ours and some drawn from the core library.
import assert from 'node:assert/strict';
import { debug } from '../../support';

const { SHARPSTEP_TEST_TYPES: count = '4', SHARPSTEP_TEST_SEED: seed = '1' } = process.env;
const page = 50;

describe('the objects of reflection', () => {
  it('read as the program prints them, and so do expression trees', async () => {
    const program = await debug('display/Reflected', { breakAt: 'look', launch: { args: [count, seed] } });
    const subjects = await program.variable('subjects');
    const shown: string[] = [];
    for (let start = 0; start < Number(subjects.indexedVariables); start += page) {
      shown.push(
        ...(await program.expand(subjects, { filter: 'indexed', start, count: page })).map(({ value }) => value),
      );
    }
    assert.deepEqual(Object.values(await program.children('types')), [
      'typeof(System.Collections.Generic.List<T>)',
      'typeof(ref int)',
      'typeof(byte*)',
      'typeof(Sample<T>.Inner)',
    ]);
    const { Name, ReturnType, IsGenericMethodDefinition } = await program.children('generic');
    assert.deepEqual([Name, ReturnType, IsGenericMethodDefinition], ['"Enumerate"', 'typeof(void)', 'true']);
    const { result } = await program.evaluate('kinds[0].GetGenericTypeDefinition() == kinds[2]', { context: 'hover' });
    assert.equal(result, 'true');

    const chosen = Number(await program.valueOf('chosen.Length'));

    await program.runToEnd();
    const printed = program.output.stdout.trimEnd().split('\n');
    assert.ok(printed.length > 200);
    assert.equal(shown.length, printed.length);
    // Function pointers, and what a generic definition inherits, have only the name of their class.
    const isDeclined = (text: string, index: number) =>
      index >= chosen && /^\{System\.Reflection\.\w+Info\}$/.test(text);
    const wrong = shown.flatMap((text, index) =>
      text === `{${printed[index]}}` || isDeclined(text, index) ? [] : `${text} is ${printed[index]}`,
    );
    assert.deepEqual(wrong, []);
    console.log(`      ${shown.length} objects, ${shown.filter(isDeclined).length} by their class alone`);
  });
});
