import assert from 'node:assert/strict';
import { debug } from '../../support';
import { expandPatiently } from '../../support/survey';

describe('the objects of reflection', () => {
  it('read as the program prints them, and so do expression trees', async () => {
    const program = await debug('display/Reflected', { breakAt: 'look' });
    const shown = (await expandPatiently(program, await program.variable('subjects'))).map(({ value }) => value);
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

    await program.runToEnd();
    const printed = program.output.stdout.trimEnd().split('\n');
    assert.ok(printed.length > 200);
    assert.deepEqual(
      shown,
      printed.map((line) => `{${line}}`),
    );
  });
});
