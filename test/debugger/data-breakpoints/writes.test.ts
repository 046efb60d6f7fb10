import assert from 'node:assert/strict';
import { debug } from '../../support';
import { changes, watch } from '../../support/data-breakpoints';

const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);

describe('a data breakpoint', () => {
  for (const optimize of [false, true]) {
    it(`stops at each write that the program records, in a ${optimize ? 'Release' : 'Debug'} build`, async () => {
      const program = await debug('data-breakpoints/Writes', { breakAt: 'start', compile: { optimize } });
      const fields = ['Balance', 'Owner', 'Rate', 'Place.X'].map((name) => `account.${name}`);
      await watch(program, ...fields, 'other.Balance', 'Account.Opened', 'Cache<int>.Hits', 'captured');
      const seen = await changes(program);
      assert.ok(seen.length > 30);
      assert.deepEqual(seen.toSorted(), linesOf(program.output.stdout).toSorted());
    });
  }

  it('watches a field of every instance, also of derived classes', async () => {
    const program = await debug('data-breakpoints/Writes', { breakAt: 'start' });
    await watch(program, 'Account.Balance');
    const seen = await changes(program);
    const recorded = linesOf(program.output.stdout).flatMap((line) => {
      const [, number, object, change] = /^(\d+): (\w+)\.Balance (.*)\.$/.exec(line) ?? [];
      return change ? `${number}: Account.Balance ${change} in {${object}}.` : [];
    });
    assert.deepEqual(seen.toSorted(), recorded.toSorted());
  });
});
