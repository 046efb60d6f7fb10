import assert from 'node:assert/strict';
import { debugOnce } from '../../support';

describe('large values', () => {
  const shared = debugOnce('display/Large', { breakAt: 'filled' });

  it('copies a string of over a million characters exactly', async () => {
    const copy = async (text: string) => (await shared().evaluate(text, { context: 'clipboard' })).result;
    const faces = '😀'.repeat(600_000);
    assert.ok((await copy('saga')) === String.raw`"\"${faces}\\é\n\ud800"`);
    assert.ok((await copy('(object)saga,nq')) === `"${faces}\\é\n\ud800`);
  });

  it('pages a ConcurrentDictionary from both ends, in the order in which the program enumerates it', async () => {
    const order = shared().output.stdout.trim().split(' ');
    const table = await shared().variable('table');
    for (const start of [29_900, 0, 14_500, 22_000, 3000]) {
      const rows = await shared().expand(table, { filter: 'indexed', start, count: 1500 });
      assert.deepEqual(
        rows.map(({ value }) => value),
        order.slice(start, start + 1500),
      );
    }
  });
});
