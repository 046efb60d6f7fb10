import assert from 'node:assert/strict';
import { debugOnce } from '../../support';
import { assertEvaluateBack, awaken } from '../display/tree';

describe('a method with a well-known name', () => {
  const program = debugOnce('calls/Namesakes', { breakAt: 'ready' });

  it('is the one that the program calls', async () => {
    await program().waitForOutput('\n');
    const given: string[] = [];
    for (const call of [
      ...['backwards', 'asSequence'].map((name) => `${name}.ElementAt(0)`),
      ...['countdown', 'ticket', 'queue', 'shifted'].map((name) => `${name}.ElementAt(1)`),
      ...['liar.Contains(1)', 'liar.ToArray().Length', 'keys.Contains("A")'],
    ]) {
      given.push(await program().valueOf(call));
    }
    assert.equal(given.join(' '), program().output.stdout.trim().toLowerCase());
  });

  it('is that of the runtime type where C# would find none', async () => {
    assert.equal(await program().valueOf('boxed.ElementAt(0)'), '3');
  });

  it('does not mislead the evaluateName of an item', async () => {
    const results = await awaken(program(), await program().variable('countdown', 'Results View'));
    const rows = [...(await program().childVariables('backwards')), ...(await program().expand(results))];
    await assertEvaluateBack(
      program(),
      rows.filter(({ name }) => name.startsWith('[')),
    );
  });

  it('has its effect, though it is named like a getter', async () => {
    assert.deepEqual(
      [await program().valueOf('ticket.get_Next()'), await program().valueOf('ticket.taken')],
      ['1', '1'],
    );
  });
});
