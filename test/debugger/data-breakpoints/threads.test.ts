import assert from 'node:assert/strict';
import { debug } from '../../support';
import { watch } from '../../support/data-breakpoints';

describe('data breakpoints among threads', () => {
  it('lose no change, and put each down to the thread and the statement that made it', async () => {
    const turns = 6;
    const program = await debug('data-breakpoints/Crowd', { breakAt: 'start', launch: { args: [String(turns)] } });
    await watch(program, 'shared.Count', 'shared.Last', 'shared.Name');
    await program.setBreakpoints([]);
    const values: Record<string, string> = { Count: '0', Last: '0', Name: '"none"' };
    const seen: string[] = [];
    for (await program.resume(); await program.nextStopOrEnd(); await program.resume()) {
      const { description = '' } = program.stopped;
      const [, field, from, to] =
        /^shared\.(\w+) changed from (\S+) to (\S+)\.$/.exec(description) ?? assert.fail(description);
      assert.equal(from, values[field]);
      values[field] = to;
      seen.push(`${field} ${to} ${await program.valueOf('id')} ${program.line}`);
    }
    const recorded = program.output.stdout.trim().split('\n');
    assert.equal(recorded.pop(), `final ${values.Last} ${values.Name.slice(1, -1)}`);
    assert.equal(seen.length, 4 * 3 * turns);
    assert.deepEqual(seen.toSorted(), recorded.toSorted());
  });
});
